// The rules of every level that is not plain: the deal, and the end of a move.
#pragma once

#include "cascade.h"

namespace match3 {

struct FullRules : AnyGeometry {
  using Packed = FullBoard;

  const LevelData& level;

  M3_FN explicit FullRules(const LevelData& level) : AnyGeometry(level), level(level) {}

  M3_FN Packed start(u64 seed, u64 game) const {
    Packed board = level.start;
    Stream chance(seed, Purpose::kGame, game, 0);
    deal(*this, board, level.open, chance);
    return board;
  }

  template <bool kCertain>
  M3_FN MoveResult play(Packed& board, Swap swap, u64 seed, u64 game, int move) const {
    Stream chance(seed, Purpose::kGame, game, move);
    MoveResult result = {};
    Cascade<true> cascade = {*this, level, board, &chance};
    cascade.begin(swap);
    Packed trial = board;
    Cascade<false> certain = {*this, level, trial, nullptr, cascade.swapped};
    const bool settled = cascade.play(kMaxRounds, kCertain ? &certain : nullptr);
    result.score = cascade.score();
    result.certain = certain.score();
    board.left.score -= least(board.left.score, result.score);
    board.left.moves--;
    board.legal = {};
    result.status = settled ? judge(board) : Status::kStuck;
    if (result.status != Status::kPlaying) return result;

    if (!cascade.ate_chocolate) spread_chocolate(board, chance);
    board.legal = legal(board);
    if (!board.legal.any()) {
      result.shuffled = true;
      deal(*this, board, board.loose() & ~(board.kind[0] | board.kind[1] | board.kind[2]), chance);
      if (!board.legal.any()) result.status = Status::kStuck;
    }
    return result;
  }

  M3_FN int rate(Packed board, Swap swap, bool first_round_only) const {
    Cascade<false> cascade = {*this, level, board, nullptr};
    cascade.begin(swap);
    cascade.play(first_round_only ? 1 : kMaxRounds);
    return first_round_only ? cascade.pieces : cascade.score();
  }

  M3_FN MoveResult foresee(Packed& board, Swap swap) const {
    Cascade<false, true> cascade = {*this, level, board, nullptr};
    cascade.begin(swap);
    cascade.play(kMaxRounds);
    board.left.score -= least(board.left.score, cascade.score());
    board.left.moves--;
    return {cascade.score(), cascade.score(), judge(board), false, false};
  }

  M3_FN Swaps<u128> legal(const Packed& board) const {
    const Swaps<u128> runs = matching(board.colors);
    return {allowed(board, runs.right, 1) & has_right(), allowed(board, runs.down, cols)};
  }

 private:
  // Adds the combinations to the swaps that make a run, and keeps those of two loose pieces.
  M3_FN static u128 allowed(const Packed& board, u128 matching, int distance) {
    const u128 specials = board.specials(), bombs = board.color_bombs();
    const u128 colored = board.colors.colored(), loose = board.loose();
    return loose & loose >> distance &
           (matching | (specials & specials >> distance) | (bombs & colored >> distance) |
            (colored & bombs >> distance));
  }

  // Counts the bombs down, and tells whether the game has ended.
  M3_FN Status judge(Packed& board) const {
    u128 exploded = board.countdown_bombs();
    if (exploded) {
      decrement(board.timer, exploded);
      M3_UNROLL
      for (const u128 plane : board.timer) exploded &= ~plane;
    }
    int to_do = board.left.score | board.left.ingredients | (level.jelly_goal && board.jelly[0]);
    M3_UNROLL
    for (int color = 0; color < kMaxColors; color++) to_do |= board.left.collect[color];
    if (level.has_goals && !to_do) return Status::kWon;
    if (exploded) return Status::kBomb;
    return board.left.moves ? Status::kPlaying : Status::kOutOfMoves;
  }

  M3_FN void spread_chocolate(Packed& board, Stream& chance) const {
    const u128 candidates = adjacent(board.chocolate()) & ~board.locked &
                            (board.colors.colored() | board.color_bombs());
    if (!candidates) return;
    const u128 taken = bit<u128>(nth_index(candidates, int(chance.below(count(candidates)))));
    clear(board.colors.plane, taken);
    clear(board.kind, taken);
    clear(board.timer, taken);
    board.pieces ^= taken;
    write(board.obstacle, taken, kChocolate);
  }
};

}  // namespace match3
