// The rules of plain levels, such as Classic: nothing but colors, which fall straight down.
#pragma once

#include "game.h"

namespace match3 {

template <class Shape>
struct PlainRules : Geometry<Shape> {
  using Bits = typename Shape::Bits;
  using Packed = Board<Bits>;
  using Geometry<Shape>::cells;
  using Geometry<Shape>::runs;

  const LevelData& level;

  M3_FN explicit PlainRules(const LevelData& level) : Geometry<Shape>(level), level(level) {}

  // A game that is stuck from the start has no legal swap.
  M3_FN Packed start(u64 seed, u64 game) const {
    const u128(&fixed)[3] = level.start.colors.plane;
    Packed board = {{{Bits(fixed[0]), Bits(fixed[1]), Bits(fixed[2])}}, {}};
    Stream chance(seed, Purpose::kGame, game, 0);
    deal(*this, board, Bits(level.open), chance);
    return board;
  }

  // Moves are counted from 1.
  template <bool kCertain>
  M3_FN MoveResult play(Packed& board, Swap swap, u64 seed, u64 game, int move) const {
    Stream chance(seed, Purpose::kGame, game, move);
    Colors<Bits>& colors = board.colors;
    MoveResult result = {};

    // 1. The first round is the same whatever the refill, so both scores share it.
    exchange(colors.plane, bit<Bits>(swap.cell), this->distance(swap));
    result.score = remove(colors, runs(colors));
    if (kCertain) result.certain = result.score + cascade_without_refill(colors);

    // 2. Refill and remove until no run is left.
    for (int round = 1;; round++) {
      paint(colors, cells & ~colors.colored(), Shape::colors, chance);
      const Bits hit = runs(colors);
      if (!hit) break;
      if (round == kMaxRounds) {
        board.legal = {};
        result.status = Status::kStuck;
        return result;
      }
      result.score += remove(colors, hit);
    }

    // 3. End the move. The last board keeps its swaps, for learners that bootstrap from it.
    board.legal = legal(board);
    if (move == level.moves) {
      result.status = Status::kOutOfMoves;
      result.truncated = true;
    } else if (!board.legal.any()) {
      result.shuffled = true;
      deal(*this, board, cells, chance);
      if (!board.legal.any()) result.status = Status::kStuck;
    }
    return result;
  }

  M3_FN int rate(const Packed& board, Swap swap, bool first_round_only) const {
    Colors<Bits> colors = board.colors;
    exchange(colors.plane, bit<Bits>(swap.cell), this->distance(swap));
    return first_round_only ? count(runs(colors)) : cascade_without_refill(colors);
  }

  M3_FN MoveResult foresee(Packed& board, Swap swap) const {
    exchange(board.colors.plane, bit<Bits>(swap.cell), this->distance(swap));
    int score = 0;
    while (const Bits hit = runs(board.colors)) score += remove(board.colors, hit);
    return {score, score, Status::kPlaying, false, false};
  }

  M3_FN Swaps<Bits> legal(const Packed& board) const { return this->matching(board.colors); }

  // Returns the number of pieces removed.
  M3_FN auto remove(Colors<Bits>& colors, Bits hit) const {
    clear(colors.plane, hit);
    this->fall(colors);
    return count(hit);
  }

 private:
  // Cells with no color match nothing, so they serve as the rules' blanks.
  M3_FN int cascade_without_refill(Colors<Bits> colors) const {
    int score = 0;
    while (const Bits hit = runs(colors)) score += remove(colors, hit);
    return score;
  }
};

}  // namespace match3
