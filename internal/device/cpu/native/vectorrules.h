// Deals and moves on a chunk of Classic boards, several to a vector. These follow the common course
// of PlainRules, with its own parts. A board that leaves that course, for a shuffle or a very long
// cascade, is marked irregular, and the scalar rules then play it from the start.
#pragma once

#include "../../../../kernels/env/agents.h"
#include "../../../../kernels/rules/plain.h"
#include "queue.h"

namespace match3 {
namespace {

struct ClassicLanes : ClassicShape {
  using Bits = Lanes;

  M3_FN explicit ClassicLanes(const LevelData& level) : ClassicShape(level) {}
};

using LaneRules = PlainRules<ClassicLanes>;
using LaneStream = StreamOf<Lanes>;

// Few moves and deals take more than these.
constexpr int kVectorRounds = 8, kVectorDealPasses = 12;

M3_FN Lanes lane_numbers(int first) {
  static constexpr u64 kNumbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return Lanes::load(kNumbers) + first;
}

// The random policy's action, or 0 where none is legal.
M3_FN Lanes random_action(const LaneRules& rules, Swaps<Lanes> legal, u64 seed, Lanes game,
                          Lanes move) {
  const Lanes sideways = count(legal.right), all = sideways + count(legal.down);
  const Lanes n = LaneStream(seed, Purpose::kAgent, game, move).below(all);
  const Lanes right = less(n, sideways);
  const Lanes cell =
      nth_index((legal.right & right) | (legal.down & ~right), n - (sideways & ~right));
  const Lanes action = cell - (cell >> 3 & right) + (rules.sideways_actions() & ~right);
  return action & less(u64(0), all);
}

// The state of a chunk's boards, a column for each word. Its methods work on the first `size`,
// which is a whole number of vectors.
struct Chunk {
  const LaneRules rules;
  const u64 seed;
  ColorColumns colors;
  Column right, down, game, move, action, score, certain;
  bool irregular[kChunk];

  M3_FN Chunk(const LevelData& level, u64 seed) : rules(level), seed(seed) {}

  M3_FN Board<u64> board(int i) const { return {colors.of(i), {right.words[i], down.words[i]}}; }

  // Word by word: a copy of board(i) would go through the stack, and stall there.
  template <class... Boards>
  M3_FN void copy_board(int i, Boards&... to) const {
    const Board<u64> from = board(i);
    M3_UNROLL
    for (int p = 0; p < 3; p++) ((to.colors.plane[p] = from.colors.plane[p]), ...);
    ((to.legal.right = from.legal.right, to.legal.down = from.legal.down), ...);
  }

  M3_FN void set_board(int i, const Board<u64>& board) {
    M3_UNROLL
    for (int p = 0; p < 3; p++) colors.plane[p].words[i] = board.colors.plane[p];
    right.words[i] = board.legal.right, down.words[i] = board.legal.down;
  }

  // Deals each `game`.
  M3_FN void deal(int size) {
    const u128(&fixed)[3] = rules.level.start.colors.plane;
    for (int i = 0; i < size; i += Lanes::size) {
      const Colors<Lanes> start = {{u64(fixed[0]), u64(fixed[1]), u64(fixed[2])}};
      const Lanes chance = LaneStream(seed, Purpose::kGame, game.at(i), u64(0)).state();
      real_.push({start, u64(rules.level.open), chance, u64(0), lane_numbers(i)}, kAllLanes);
    }
    __builtin_memset(irregular, 0, sizeof irregular);
    real_.drain(kVectorDealPasses, DealPass{*this, u64(rules.level.open)}, irregular);
    find_swaps(size);
  }

  // Plays each `action` as move number `move`. One that is not legal is irregular.
  template <bool kCertain>
  M3_FN void play(int size) {
    __builtin_memset(irregular, 0, sizeof irregular);
    for (int i = 0; i < size; i += Lanes::size) {
      Waiting boards = {colors.at(i), {}, {}, u64(0), lane_numbers(i)};
      swap(i, boards.colors);
      boards.score = rules.remove(boards.colors, rules.runs(boards.colors));
      score.put(i, boards.score);
      if (kCertain) {
        certain.put(i, boards.score);
        boards.hit = rules.runs(boards.colors);
        blanks_.push(boards, occupied(boards.hit));
      }
      boards.chance = LaneStream(seed, Purpose::kGame, game.at(i), move.at(i)).state();
      refill(boards);
      colors.put(i, boards.colors);
      real_.push(boards, occupied(boards.hit));
    }
    real_.drain(kVectorRounds, Round{*this}, irregular);
    if (kCertain) blanks_.drain(kVectorRounds, RoundOfBlanks{*this}, irregular);
    find_swaps(size);
  }

  // Whether board i's deal or move is complete.
  M3_FN bool dealt(int i) const { return !irregular[i] && (right.words[i] | down.words[i]); }
  M3_FN bool played(int i) const { return dealt(i) && swapped_.words[i]; }

 private:
  static constexpr u32 kAllLanes = (1 << Lanes::size) - 1;

  Column swapped_;  // empty after an illegal action
  Queue real_, blanks_;

  M3_FN void swap(int i, Colors<Lanes>& board) {
    const Lanes number = action.at(i), sideways = less(number, rules.sideways_actions());
    // For numbers this small, · 37 / 256 is / 7.
    const Lanes row = ((number << 5) + (number << 2) + number) >> 8;
    const Lanes cell = number + (row & sideways) - (rules.sideways_actions() & ~sideways);
    const Lanes legal = (right.at(i) & sideways) | (down.at(i) & ~sideways);
    swapped_.put(i, Lanes(1) << cell & legal);
    exchange(board.plane, swapped_.at(i), rules.cols - (sideways & (rules.cols - 1)));
  }

  M3_FN void paint_cells(Waiting& boards, Lanes open) const {
    LaneStream chance(boards.chance);
    paint(boards.colors, open, rules.colors, chance);
    boards.chance = chance.state();
    boards.hit = rules.runs(boards.colors);
  }

  M3_FN void refill(Waiting& boards) const { paint_cells(boards, ~boards.colors.colored()); }

  M3_FN void find_swaps(int size) {
    for (int i = 0; i < size; i += Lanes::size) {
      const Swaps<Lanes> legal = rules.matching(colors.at(i));
      right.put(i, legal.right);
      down.put(i, legal.down);
    }
  }

  struct DealPass {
    Chunk& chunk;
    u64 open;

    M3_FN void round(Waiting& boards, const u64* indexes) const {
      clear(boards.colors.plane, boards.hit);
      chunk.paint_cells(boards, boards.hit);
      boards.hit &= open;
      chunk.colors.scatter(indexes, boards.colors);
    }
  };

  struct Round {
    Chunk& chunk;

    M3_FN void round(Waiting& boards, const u64* indexes) const {
      boards.score += chunk.rules.remove(boards.colors, boards.hit);
      chunk.refill(boards);
      chunk.colors.scatter(indexes, boards.colors);
      chunk.score.scatter(indexes, boards.score);
    }
  };

  struct RoundOfBlanks {
    Chunk& chunk;

    M3_FN void round(Waiting& boards, const u64* indexes) const {
      boards.score += chunk.rules.remove(boards.colors, boards.hit);
      boards.hit = chunk.rules.runs(boards.colors);
      chunk.certain.scatter(indexes, boards.score);
    }
  };
};

}  // namespace
}  // namespace match3
