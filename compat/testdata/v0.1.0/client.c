// A program written against match3 0.1.0. It calls every function of match3.h, and prints what it
// sees, apart from the wording of errors. With an argument it writes client.c.state instead.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "match3.h"

enum { BOARDS = 3, MOST_VALUES = 1 << 15 };

static int8_t observations[MOST_VALUES];
static bool masks[MOST_VALUES];
static float rewards[BOARDS];
static int32_t certain[BOARDS], scores[BOARDS], moves[BOARDS];
static uint8_t status[BOARDS];
static bool illegal[BOARDS], terminated[BOARDS], truncated[BOARDS], ended[BOARDS];

// The order of the fields is part of the ABI.
static const match3_arrays all = {observations, masks,   rewards,    certain,   scores, moves,
                                  status,       illegal, terminated, truncated, ended};

static void check(match3_status result) {
  if (result == MATCH3_OK) return;
  fprintf(stderr, "%s\n", match3_error());
  exit(1);
}

// FNV-1a.
static uint32_t hash(const void* data, size_t size) {
  uint32_t sum = 2166136261u;
  for (size_t i = 0; i < size; i++) sum = (sum ^ ((const uint8_t*)data)[i]) * 16777619u;
  return sum;
}

static void print_arrays(const char* title, match3_shape shape) {
  size_t values = (size_t)BOARDS * shape.planes * shape.rows * shape.cols;
  printf("%s: observations %08" PRIx32 ", masks %08" PRIx32, title, hash(observations, values),
         hash(masks, (size_t)BOARDS * shape.actions));
  for (int i = 0; i < BOARDS; i++) {
    printf(" | %g %d %d %d %d %d%d%d%d", rewards[i], certain[i], scores[i], moves[i], status[i],
           illegal[i], terminated[i], truncated[i], ended[i]);
  }
  printf("\n");
}

static void play_until_an_end(match3_env env, match3_shape shape, const char* agent) {
  int32_t actions[BOARDS];
  for (bool any_ended = false; !any_ended;) {
    check(match3_suggest(env, agent, actions, 0));
    check(match3_step(env, actions, 0, &all, &any_ended));
  }
  print_arrays(agent, shape);
  check(match3_read(env, MATCH3_FINAL, &all));
  print_arrays("final", shape);
  check(match3_read(env, MATCH3_CURRENT, &all));
  print_arrays("current", shape);
}

static void play_illegal_actions(match3_env env, match3_shape shape) {
  int64_t actions[BOARDS] = {0};
  for (int i = 0; i < BOARDS; i++) {
    while (masks[i * shape.actions + actions[i]]) actions[i]++;
  }
  for (int step = 0; step < 2; step++) {
    check(match3_step(env, actions, MATCH3_INT64, &all, NULL));
    print_arrays("illegal", shape);
  }
}

static void render(match3_env env) {
  match3_bytes text, image;
  check(match3_render(env, MATCH3_CURRENT, 1, MATCH3_TEXT, &text));
  check(match3_render(env, MATCH3_FINAL, 2, MATCH3_PPM, &image));
  printf("text %08" PRIx32 ", image %.2s\n", hash(text.data, text.size + 1), image.data);
  match3_free(&text);
  match3_free(&image);
}

static void play(match3_config config) {
  match3_env env;
  match3_shape shape;
  check(match3_open(&config, &env, &shape));
  printf("%d planes, %dx%d, %d colors, %d actions, plain %d, on card %d\n", shape.planes,
         shape.rows, shape.cols, shape.colors, shape.actions, shape.plain, shape.on_card);
  check(match3_reset(env, 7, UINT64_C(1) << 63, &all));
  print_arrays("reset", shape);
  play_until_an_end(env, shape, "random");
  play_until_an_end(env, shape, "greedy");
  play_until_an_end(env, shape, "lookahead");
  play_illegal_actions(env, shape);
  render(env);
  check(match3_close(env));
}

static void play_from_text(void) {
  match3_config config = {.level = "levels/pond.toml", .boards = BOARDS, .max_illegal = 2};
  match3_env env;
  match3_shape shape;
  match3_bytes level;
  check(match3_open(&config, &env, &shape));
  check(match3_level(env, &level));
  check(match3_close(env));
  config.level = NULL;
  config.level_text = level.data;
  play(config);
  match3_free(&level);
}

static const match3_config saved_config = {.level = "gauntlet", .boards = BOARDS, .max_illegal = 2};

static void save_games(void) {
  match3_env env;
  match3_shape shape;
  match3_bytes state;
  int32_t actions[BOARDS];
  check(match3_open(&saved_config, &env, &shape));
  check(match3_reset(env, 9, 4, NULL));
  check(match3_suggest(env, "greedy", actions, 0));
  check(match3_step(env, actions, 0, NULL, NULL));
  check(match3_save(env, &state));
  FILE* file = fopen("client.c.state", "wb");
  if (!file || fwrite(state.data, state.size, 1, file) != 1 || fclose(file)) exit(1);
  match3_free(&state);
  check(match3_close(env));
}

static void play_saved_games(void) {
  static char stored[1 << 16];
  FILE* file = fopen("client.c.state", "rb");
  if (!file) exit(1);
  size_t size = fread(stored, 1, sizeof stored, file);
  fclose(file);

  match3_env env;
  match3_shape shape;
  match3_bytes state;
  check(match3_open(&saved_config, &env, &shape));
  check(match3_load(env, stored, size));
  check(match3_save(env, &state));
  play_until_an_end(env, shape, "greedy");
  check(match3_load(env, state.data, state.size));
  play_until_an_end(env, shape, "greedy");
  match3_free(&state);
  check(match3_close(env));
}

static void print_failure(const char* mistake, match3_status result) {
  printf("%s: status %d, with a cause %d\n", mistake, result, strlen(match3_error()) > 0);
}

static void make_mistakes(void) {
  match3_env env;
  match3_shape shape;
  int32_t actions[BOARDS] = {0, 0, -1};
  void* memory;
  print_failure("no config", match3_open(NULL, &env, &shape));
  check(match3_open(&saved_config, &env, &shape));
  print_failure("out of range", match3_step(env, actions, 0, NULL, NULL));
  print_failure("unknown agent", match3_suggest(env, "nobody", actions, 0));
  print_failure("damaged state", match3_load(env, "junk", 4));
  print_failure("actions on no card", match3_suggest(env, "greedy", actions, MATCH3_ON_CARD));
  print_failure("memory on no card", match3_card_alloc(env, 8, &memory));
  print_failure("download from no card", match3_card_download(env, actions, actions, 4));
  check(match3_close(env));
  print_failure("closed", match3_close(env));
}

int main(int count, char** arguments) {
  (void)arguments;
  if (count > 1) {
    save_games();
    return 0;
  }
  int major, minor, patch;
  printf("ABI %d of %d\n", match3_abi_version(), MATCH3_ABI_VERSION);
  printf("%d numbers in the version\n",
         sscanf(match3_version(), "%d.%d.%d", &major, &minor, &patch));
  play((match3_config){"classic", NULL, "cpu", BOARDS, 1, 2, false});
  play((match3_config){"level99", NULL, NULL, BOARDS, 2, 2, true});
  play_from_text();
  play_saved_games();
  make_mistakes();
  return 0;
}
