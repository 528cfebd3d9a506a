// The step kernel, which gives exactly what Env::step gives. It may also make the random agent's
// choices before the step, and write the masks after it. Most moves end after one round and a few
// take many, so the work is arranged to keep a warp's lanes busy. gpu/env.go launches it.
#pragma once

#include "../base/work_list.cuh"
#include "env.h"

namespace match3 {

// Left alone, the compiler moves a 16-byte record field by field.
template <class Record>
M3_FN Record load_whole(const Record* from) {
  const uint4 words = __ldca(reinterpret_cast<const uint4*>(from));
  Record record;
  memcpy(&record, &words, sizeof(words));
  return record;
}

template <class Record>
M3_FN void store_whole(Record* to, Record record) {
  uint4 words;
  memcpy(&words, &record, sizeof(words));
  __stwb(reinterpret_cast<uint4*>(to), words);
}

template <class Engine, class Bits>
M3_FN void store_mask(const Engine& env, i64 i, Swaps<Bits> legal, u64* masks) {
  if constexpr (kSameType<Engine, ClassicEnv>) {
    ulonglong2 words;
    env.write_mask(0, legal, reinterpret_cast<u64*>(&words));
    store_whole(reinterpret_cast<ulonglong2*>(masks) + i, words);
  } else {
    env.write_mask(i, legal, masks);
  }
}

// The caller's action for board i, or else the random agent's.
template <class Engine, class Packed>
M3_FN i32 action_for(const Engine& env, const StepArgs& args, i64 i, const Packed& board,
                     Progress now) {
  if (!args.choices.pointer) return args.actions[i];
  const i32 action = env.suggestion(*args.series, BuiltinAgent::kRandom, board, now);
  args.choices[i] = action;
  return action;
}

// A warp copies up to 32 boards together, so that each access is 16 bytes and next to its
// neighbor's. It waits for all its lanes before and after.
template <class Packed>
M3_FN void copy_by_warp(Packed* to, const Packed* from, int count) {
  constexpr int kPieces = kWarpSize * sizeof(Packed) / sizeof(uint4);
  const int words = count * int(sizeof(Packed) / sizeof(u64));
  __syncwarp();
  M3_UNROLL
  for (int first = 0; first < kPieces; first += kWarpSize) {
    const int piece = first + lane_index();
    if (piece >= words >> 1) continue;
    reinterpret_cast<uint4*>(to)[piece] = reinterpret_cast<const uint4*>(from)[piece];
  }
  if (words > 0 && words & 1 && lane_index() == 0) {
    reinterpret_cast<u64*>(to)[words - 1] = reinterpret_cast<const u64*>(from)[words - 1];
  }
  __syncwarp();
}

// Plain levels. A thread has one board, and plays its first round. The cascades that go on, real or
// of blanks, wait in shared memory, and the block plays them together.
template <class Shape>
M3_FN void run_kernel(const Env<PlainRules<Shape>>& env, const StepArgs& args) {
  using Bits = typename Shape::Bits;
  using Packed = Board<Bits>;
  // Each thread's real cascade, and then each thread's cascade of blanks.
  __shared__ PlainCascade<Bits> cascades[2 * kItemThreads];
  __shared__ WorkList<2 * kItemThreads> unfinished;
  __shared__ __align__(16) Packed staged[kItemThreads];

  if (is_refused(args)) return;
  const PlainRules<Shape>& rules = env.rules;
  const u64 seed = args.series->seed;
  Packed* const boards = as_boards<PlainRules<Shape>>(args.boards);
  Packed* const after = as_boards<PlainRules<Shape>>(args.after);
  const i64 i = item();
  const u32 real = threadIdx.x;
  const u32 blanks = kItemThreads + threadIdx.x;

  // 1. Play round 1.
  Packed& own = staged[threadIdx.x];
  Progress now = {};
  bool moves = false;
  unfinished.clear();
  if (i < args.count) {
    const Packed board = boards[i];
    now = load_whole(args.progress + i);
    const i32 action = action_for(env, args, i, board, now);
    moves = env.allows(board, action);
    if (moves) {
      const Stream chance(seed, Purpose::kGame, now.game, now.moves + 1);
      PlainCascade<Bits> cascade = rules.begin(board, rules.swap_of(action), chance);
      rules.refill(cascade, true);
      cascades[blanks] = cascade;
      if (cascade.goes_on()) unfinished.add(blanks);
      rules.refill(cascade, false);
      cascades[real] = cascade;
      if (cascade.goes_on()) unfinished.add(real);
    } else {
      own = board;
    }
  }

  // 2. Play the other rounds.
  unfinished.drain([&](u32 number) {
    PlainCascade<Bits> cascade = cascades[number];
    rules.remove_hit(cascade);
    rules.refill(cascade, number >= kItemThreads);
    cascades[number] = cascade;
    return cascade.goes_on();
  });

  // 3. End the move.
  Outcome outcome = {};
  if (moves) {
    Packed board;
    const int certain = cascades[blanks].score;
    outcome = env.count_move(now, rules.end_move(board, cascades[real], certain, now.moves + 1));
    own = board;
  } else if (i < args.count) {
    outcome = env.refuse(own, now);
  }
  const i64 first = i - lane_index();
  const int count = first < args.count ? least<i64>(kWarpSize, args.count - first) : 0;
  copy_by_warp(after + first, &own - lane_index(), count);

  // 4. Start the next game. Games on a plain level have one length, so a warp's mostly end at once.
  if (i < args.count) {
    if (outcome.status != Status::kPlaying) {
      now = {now.game + args.count, 0, 0};
      own = rules.start(seed, now.game);
    }
    store_whole(args.outcomes + i, outcome);
    store_whole(args.progress + i, now);
    if (args.masks.pointer) store_mask(env, i, own.legal, args.masks);
  }
  copy_by_warp(boards + first, &own - lane_index(), count);
}

// What a lane does next with a full board.
enum class Stage { kTake, kBegin, kPlay, kEnd, kRefuse, kRetired };

// Full levels. A board fills a thread's registers, and is too large to hand from one thread to
// another. So a block has several boards for each thread, and a lane that ends one move takes the
// next board while its neighbors play on. Where the blanks part from the real cascade, the lane
// plays them first, and then begins the move again.
M3_FN void run_kernel(const FullEnv& env, const StepArgs& args) {
  __shared__ u32 taken;
  __shared__ WorkList<kMostStepBoards> ended;

  if (is_refused(args)) return;
  const FullRules& rules = env.rules;
  const u64 seed = args.series->seed;
  const u32 share = (u32(args.count) + gridDim.x - 1) / gridDim.x;
  const u32 first = blockIdx.x * share;
  const u32 end = least<u32>(first + share, args.count);
  FullBoard* const boards = as_boards<FullEnv>(args.boards);
  // Each lane starts with a board of its own, and takes the later ones as it comes free.
  if (threadIdx.x == 0) taken = first + kItemThreads;
  ended.clear();

  FullBoard board;
  Cascade cascade(rules, rules.level, board, Refill::kReal);
  u32 i = first + threadIdx.x;
  Stage stage = i < end ? Stage::kBegin : Stage::kRetired;
  int certain = 0;
  bool has_certain = false;
  M3_NO_UNROLL
  while (__any_sync(~0u, stage != Stage::kRetired)) {
    if (stage == Stage::kTake) {
      i = atomicAdd(&taken, 1);
      stage = i < end ? Stage::kBegin : Stage::kRetired;
      has_certain = false;
    }
    __syncwarp();

    if (stage == Stage::kBegin) {
      board = boards[i];
      const Progress now = load_whole(args.progress + i);
      const i32 action = action_for(env, args, i, board, now);
      stage = env.allows(board, action) ? Stage::kPlay : Stage::kRefuse;
      cascade.refill = Refill::kReal;
      cascade.chance = Stream(seed, Purpose::kGame, now.game, now.moves + 1);
      if (stage == Stage::kPlay) cascade.begin(rules.swap_of(action));
    }
    __syncwarp();

    if (stage == Stage::kPlay) {
      if (!has_certain && cascade.parts_from_blanks()) {
        certain = cascade.score();
        has_certain = true;
        if (cascade.blanks_are_due()) cascade.turn_to_blanks();
      }
      cascade.play_round();
      if (!cascade.is_due() || cascade.round > kMaxRounds) {
        const bool real = cascade.refill == Refill::kReal;
        if (!real || !has_certain) certain = cascade.score();
        stage = real ? Stage::kEnd : Stage::kBegin;
      }
    }

    // Once no board is left to take, the lanes may as well end their moves together.
    const bool none_left = __any_sync(~0u, stage == Stage::kRetired);
    const bool some_play = __any_sync(~0u, stage == Stage::kBegin || stage == Stage::kPlay);
    if (none_left && some_play) continue;

    if (stage == Stage::kEnd || stage == Stage::kRefuse) {
      Progress now = load_whole(args.progress + i);
      Outcome outcome;
      if (stage == Stage::kEnd) {
        outcome = env.count_move(now, rules.end_move(cascade, certain));
      } else {
        board.legal = boards[i].legal;  // so that the rounds need not keep these in registers
        outcome = env.refuse(board, now);
      }
      as_boards<FullEnv>(args.after)[i] = board;
      if (outcome.status == Status::kPlaying) {
        boards[i] = board;
        if (args.masks.pointer) store_mask(env, i, board.legal, args.masks);
      } else {
        now = {now.game + args.count, 0, 0};
        ended.add(i - first);
      }
      store_whole(args.outcomes + i, outcome);
      store_whole(args.progress + i, now);
      stage = Stage::kTake;
    }
  }

  // Games end at different moves, so their deals are gathered into as few warps as possible.
  ended.drain([&](u32 number) {
    const u32 i = first + number;
    const FullBoard dealt = rules.start(seed, args.progress[i].game);
    boards[i] = dealt;
    if (args.masks.pointer) store_mask(env, i, dealt.legal, args.masks);
    return false;
  });
}

M3_ENGINE_KERNELS(step, kItemThreads)

}  // namespace match3
