// The rules of plain levels, such as Classic: nothing but colors, which fall straight down.
#pragma once

#include "game.h"

namespace match3 {

// A move's rounds, between one and the next.
template <class Bits>
struct alignas(16) PlainCascade {
  Colors<Bits> colors;
  Bits hit;  // what the next round removes
  Stream chance;
  int score;
  int rounds;  // played so far

  M3_FN bool goes_on() const { return any(hit) & (rounds < kMaxRounds); }
};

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
    PlainCascade<Bits> cascade = begin(board, swap, Stream(seed, Purpose::kGame, game, move));
    const int certain = kCertain ? cascade.score + cascade_without_refill(cascade.colors) : 0;
    for (;;) {
      refill(cascade);
      if (!cascade.goes_on()) break;
      remove_hit(cascade);
    }
    return end_move(board, cascade, certain, move);
  }

  // Plays round 1 up to its refill. So far the real cascade and that of blanks are the same.
  M3_FN PlainCascade<Bits> begin(const Packed& board, Swap swap, Stream chance) const {
    PlainCascade<Bits> cascade = {board.colors, 0, chance, 0, 0};
    exchange(cascade.colors.plane, bit<Bits>(swap.cell), this->distance(swap));
    cascade.hit = runs(cascade.colors);
    remove_hit(cascade);
    return cascade;
  }

  M3_FN void remove_hit(PlainCascade<Bits>& cascade) const {
    cascade.score += remove(cascade.colors, cascade.hit);
    cascade.rounds++;
  }

  // Ends a round. Cells that are left with no color match nothing, and serve as the rules' blanks.
  M3_FN void refill(PlainCascade<Bits>& cascade, bool with_blanks = false) const {
    if (!with_blanks) {
      paint(cascade.colors, cells & ~cascade.colors.colored(), Shape::colors, cascade.chance);
    }
    cascade.hit = runs(cascade.colors);
  }

  M3_FN MoveResult end_move(Packed& board, PlainCascade<Bits> cascade, int certain,
                            int move) const {
    MoveResult result = {cascade.score, certain};
    board.colors = cascade.colors;
    board.legal = legal(board);
    if (M3_UNLIKELY(cascade.hit)) {
      board.legal = {};
      result.status = Status::kStuck;
    } else if (move == level.moves) {
      // The last board keeps its swaps, for learners that bootstrap from it.
      result.status = Status::kOutOfMoves;
      result.truncated = true;
    } else if (!board.legal.any()) {
      result.shuffled = true;
      deal(*this, board, cells, cascade.chance);
      if (!board.legal.any()) result.status = Status::kStuck;
    }
    return result;
  }

  M3_FN int rate(const Packed& board, Swap swap, bool first_round_only) const {
    Colors<Bits> colors = board.colors;
    exchange(colors.plane, bit<Bits>(swap.cell), this->distance(swap));
    return first_round_only ? count(runs(colors)) : cascade_without_refill(colors);
  }

  // Calls visit(one swap, its certain score) for each of a set, in the order of their actions. One
  // loop plays all their rounds, so that a warp's lanes do not wait for each other at every swap.
  template <class Visit>
  M3_FN void rate_each(const Packed& board, Swaps<Bits> left, Visit visit) const {
    Swaps<Bits> one = {};
    Colors<Bits> colors = {};
    Bits hit = 0;
    int score = 0;
    M3_NO_UNROLL
    while (any(hit | left.right | left.down)) {
      if (!hit) {
        one = left.take_first();
        colors = board.colors;
        exchange(colors.plane, one.right | one.down, any(one.right) ? 1 : Shape::cols);
        hit = runs(colors);
        score = 0;
      }
      score += remove(colors, hit);
      hit = runs(colors);
      if (!hit) visit(one, score);
    }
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
  M3_FN int cascade_without_refill(Colors<Bits> colors) const {
    int score = 0;
    while (const Bits hit = runs(colors)) score += remove(colors, hit);
    return score;
  }
};

}  // namespace match3
