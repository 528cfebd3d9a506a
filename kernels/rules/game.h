// What plain and full rules share: the limits, a move's result, and the deal.
//
// A set of rules is a Geometry with a Packed board and these, which env.h builds on:
//   start(seed, game)                      deals a game
//   play<kCertain>(board, swap, ...)       plays a legal swap, with or without the certain score
//   rate(board, swap, first_round_only)    the pieces of the first round, or else the certain score
//   foresee(board, swap)                   leaves the afterstate, with stale legal swaps
//   legal(board)                           the legal swaps of a board at rest
#pragma once

#include "geometry.h"
#include "paint.h"

namespace match3 {

constexpr int kMaxRounds = 200;
constexpr int kMaxDealPasses = 1000;

struct MoveResult {
  int score, certain;
  Status status;
  bool shuffled;
  // The game ran out of moves, and its observation does not show them.
  bool truncated;
};

// Colors the `open` cells until there is no run and a legal swap; leaves no swap if that fails.
template <class Rules, class Bits>
M3_FN void deal(const Rules& rules, typename Rules::Packed& board, Bits open, Stream& chance) {
  Bits redraw = open;
  M3_NO_UNROLL
  for (int pass = 0; pass < kMaxDealPasses; pass++) {
    clear(board.colors.plane, redraw);
    paint(board.colors, redraw, rules.colors, chance);
    redraw = rules.runs(board.colors) & open;
    if (redraw) continue;
    board.legal = rules.legal(board);
    if (board.legal.any() || !open) return;
    redraw = open;
  }
}

}  // namespace match3
