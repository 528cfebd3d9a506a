// The batch env's operations on Classic boards, a chunk at a time. Each gives exactly what env.h's
// gives, and calls that for the boards that the vector rules leave.
#pragma once

#include "task.h"
#include "vectorrules.h"

namespace match3 {
namespace {

class VectorEnv {
 public:
  M3_FN VectorEnv(const LevelData& level, Series series)
      : level_(level), series_(series), scalar_(level), chunk_(level, series.seed) {}

  template <class Args>
  M3_FN void run_chunks(const Args& args, Range boards) {
    for (i64 first = boards.begin; first < boards.end; first += kChunk) {
      run(args, first, least<i64>(kChunk, boards.end - first));
    }
  }

 private:
  using Packed = ClassicEnv::Packed;

  const LevelData& level_;
  const Series series_;
  const ClassicEnv scalar_;
  Chunk chunk_;

  // The last vector is filled with copies of the last board.
  M3_FN int fill_up(int count) {
    if (count % Lanes::size == 0) return count;
    Column(&plane)[3] = chunk_.colors.plane;
    Column* const columns[] = {plane,        plane + 1,    plane + 2,    &chunk_.right,
                               &chunk_.down, &chunk_.game, &chunk_.move, &chunk_.action};
    for (Column* column : columns) column->put(count, column->words[count - 1]);
    return count - count % Lanes::size + Lanes::size;
  }

  __attribute__((noinline)) void step_alone(const StepArgs& args, i64 i) const {
    scalar_.step(series_, i, args.count, as_boards<ClassicEnv>(args.boards), args.progress,
                 args.actions, args.outcomes, as_boards<ClassicEnv>(args.after));
  }

  // Deals the chunk's games.
  __attribute__((noinline)) void deal(int count) {
    chunk_.deal(fill_up(count));
    for (int i = 0; i < count; i++) {
      if (chunk_.dealt(i)) continue;
      chunk_.set_board(i, scalar_.rules.start(series_.seed, chunk_.game.words[i]));
    }
  }

  M3_FN void run(const StepArgs& args, i64 first, int count) {
    Packed* const boards = as_boards<ClassicEnv>(args.boards) + first;
    Packed* const after = as_boards<ClassicEnv>(args.after) + first;
    Progress* const progress = args.progress + first;
    Outcome* const outcomes = args.outcomes + first;
    const i32* const actions = args.actions + first;
    for (int i = 0; i < count; i++) {
      chunk_.set_board(i, boards[i]);
      chunk_.game.words[i] = progress[i].game;
      chunk_.move.words[i] = progress[i].moves + 1;
      chunk_.action.words[i] = u32(actions[i]);
    }
    chunk_.play<true>(fill_up(count));

    u16 ended[kChunk];
    int endings = 0;
    const int last_move = level_.moves;
    for (int i = 0; i < count; i++) {
      if (!chunk_.played(i)) {
        step_alone(args, first + i);
        continue;
      }
      const i32 score = chunk_.score.words[i], certain = chunk_.certain.words[i];
      Progress now = {progress[i].game, progress[i].moves + 1,
                      add_scores(progress[i].score, score)};
      outcomes[i] = {score, certain, now.score, u16(now.moves), Status::kPlaying, 0};
      chunk_.copy_board(i, after[i], boards[i]);
      if (now.moves == last_move) {
        outcomes[i].status = Status::kOutOfMoves;
        outcomes[i].flags = kTruncated;
        now = {now.game + args.count, 0, 0};
        chunk_.game.words[endings] = now.game;
        ended[endings++] = i;
      }
      progress[i] = now;
    }
    if (endings) deal(endings);
    for (int i = 0; i < endings; i++) chunk_.copy_board(i, boards[ended[i]]);
  }

  M3_FN void choose_at_random(int size) {
    for (int i = 0; i < size; i += Lanes::size) {
      chunk_.action.put(i, random_action(chunk_.rules, {chunk_.right.at(i), chunk_.down.at(i)},
                                         chunk_.seed, chunk_.game.at(i), chunk_.move.at(i)));
    }
  }

  M3_FN void load_swaps(const Packed* boards, int count) {
    for (int i = 0; i < count; i++) {
      chunk_.right.words[i] = boards[i].legal.right;
      chunk_.down.words[i] = boards[i].legal.down;
    }
  }

  // Only for the random agent.
  M3_FN void run(const SuggestArgs& args, i64 first, int count) {
    load_swaps(as_boards<ClassicEnv>(args.boards) + first, count);
    for (int i = 0; i < count; i++) {
      chunk_.game.words[i] = args.progress[first + i].game;
      chunk_.move.words[i] = args.progress[first + i].moves + 1;
    }
    choose_at_random(count);
    for (int i = 0; i < count; i++) args.actions[first + i] = chunk_.action.words[i];
  }

  M3_FN void run(const MaskArgs& args, i64 first, int count) {
    load_swaps(as_boards<ClassicEnv>(args.boards) + first, count);
    for (int i = 0; i < count; i += Lanes::size) {
      const Lanes down = chunk_.down.at(i);
      const int sideways = chunk_.rules.sideways_actions();
      chunk_.right.put(i, chunk_.rules.close_up(chunk_.right.at(i)) | down << sideways);
      chunk_.down.put(i, down >> (64 - sideways));
    }
    u64* const masks = args.masks + 2 * first;
    for (int i = 0; i < count; i++) {
      masks[2 * i] = chunk_.right.words[i], masks[2 * i + 1] = chunk_.down.words[i];
    }
  }

  M3_FN void choose_all(const PlayArgs& args, int count, int move) {
    for (int i = 0; i < count; i += Lanes::size) chunk_.move.put(i, move);
    if (args.agent == BuiltinAgent::kRandom) return choose_at_random(count);
    for (int i = 0; i < count; i++) {
      const Packed board = chunk_.board(i);
      if (!board.legal.any()) continue;
      chunk_.action.words[i] = scalar_.rules.action_of(
          choose(scalar_.rules, board, args.agent, chunk_.seed, chunk_.game.words[i], move));
    }
  }

  // The games move in step. One that gets stuck keeps its lane, and is no longer looked at.
  M3_FN void run(const PlayArgs& args, i64 first, int count) {
    Outcome* const ends = args.outcomes + first;
    for (int i = 0; i < count; i++) chunk_.game.words[i] = series_.first_game + first + i;
    deal(count);
    for (int i = 0; i < count; i++) {
      ends[i] = {0, 0, 0, 0, chunk_.board(i).legal.any() ? Status::kPlaying : Status::kStuck, 0};
    }
    for (int move = 1; move <= level_.moves; move++) {
      choose_all(args, count, move);
      const ColorColumns before = chunk_.colors;
      chunk_.play<false>(fill_up(count));
      const Status usual = move == level_.moves ? Status::kOutOfMoves : Status::kPlaying;
      for (int i = 0; i < count; i++) {
        if (ends[i].status != Status::kPlaying) continue;
        MoveResult result = {int(chunk_.score.words[i]), 0, usual};
        if (!chunk_.played(i)) result = play_alone(i, before.of(i));
        ends[i].game_score = add_scores(ends[i].game_score, result.score);
        ends[i].game_moves = move;
        ends[i].status = result.status;
      }
    }
  }

  __attribute__((noinline)) MoveResult play_alone(int i, Colors<u64> colors) {
    Packed board = {colors, {}};
    const MoveResult result =
        scalar_.rules.play<false>(board, scalar_.rules.swap_of(chunk_.action.words[i]), chunk_.seed,
                                  chunk_.game.words[i], chunk_.move.words[i]);
    chunk_.set_board(i, board);
    return result;
  }
};

// Returns false for a task that has no vector form.
bool run_vectors(const Task& task) {
  if (task.engine != EngineKind::kClassic) return false;
  switch (task.kernel) {
    case KernelKind::kStep: {
      const auto& args = *static_cast<const StepArgs*>(task.args);
      VectorEnv(*args.level, *args.series).run_chunks(args, task.boards);
      return true;
    }
    case KernelKind::kSuggest: {
      const auto& args = *static_cast<const SuggestArgs*>(task.args);
      if (args.agent != BuiltinAgent::kRandom) return false;
      VectorEnv(*args.level, *args.series).run_chunks(args, task.boards);
      return true;
    }
    case KernelKind::kPlay: {
      const auto& args = *static_cast<const PlayArgs*>(task.args);
      VectorEnv(*args.level, *args.series).run_chunks(args, task.boards);
      return true;
    }
    case KernelKind::kMask: {
      const auto& args = *static_cast<const MaskArgs*>(task.args);
      VectorEnv(*args.level, Series{}).run_chunks(args, task.boards);
      return true;
    }
    default:
      return false;
  }
}

}  // namespace
}  // namespace match3
