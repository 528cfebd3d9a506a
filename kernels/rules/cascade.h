// A move's rounds on a full level: damage, settling and scoring. Each feature is behind a test of
// its bitboard or of the level, so a level pays little for those that it lacks.
#pragma once

#include "blast.h"

namespace match3 {

// With kReal false, new pieces are the rules' blanks. With kTracks false, timers and the goal of
// collecting are left alone.
template <bool kReal, bool kTracks = kReal>
struct Cascade {
  const AnyGeometry& grid;
  const LevelData& level;
  FullBoard& board;
  Stream* chance;
  u128 swapped = 0;  // empty after round 1
  int round = 1, points = 0, pieces = 0;
  bool ate_chocolate = false;

  M3_FN int score() const { return level.points ? points : pieces; }

  M3_FN void begin(Swap swap) {
    const u128 first = bit<u128>(swap.cell);
    const int distance = grid.distance(swap);
    exchange(board.colors.plane, first, distance);
    exchange(board.kind, first, distance);
    if (kTracks) exchange(board.timer, first, distance, level.timer_bits);
    swapped = first | first << distance;
  }

  // Plays rounds up to the last one allowed, and returns false if that was not enough. `follower`,
  // if there is one, is a cascade of blanks from the same swap, to be played as well.
  M3_FN bool play(int last_round, Cascade<false>* follower = nullptr) {
    M3_NO_UNROLL
    for (;; round++, swapped = 0) {
      Blast blast = {grid};
      if (swapped && is_combination()) {
        blast.combine(board, swapped, level.checkers);
      } else {
        const Triples<u128> triples = grid.triples(board.colors);
        if (!(triples.row | triples.column | board.armed())) return true;
        if (round > last_round) return false;
        blast.match(board, triples, swapped, level.specials);
      }
      blast.finish(board);
      damage(blast);
      settle();
      if constexpr (kReal) {
        const u128 open = board.pieces & ~(board.colors.colored() | board.kind[0] | board.kind[1]);
        if (follower && round == 1) lead(*follower, open);
        paint(board.colors, open, grid.colors, *chance);
      }
    }
  }

 private:
  M3_FN bool is_combination() const {
    return !(swapped & ~board.specials()) ||
           (swapped & board.color_bombs() && swapped & board.colors.colored());
  }

  // Until the first new pieces have their colors, they are as good as blanks. So the follower can
  // skip round 1, unless some of them may be swirls or ingredients.
  M3_FN void lead(Cascade<false>& follower, u128 open) const {
    if (!level.keep_swirls && !level.keep_ingredients) {
      follower.board = board;
      follower.board.kind[2] &= ~open;
      follower.swapped = 0;
      follower.round = 2, follower.points = points, follower.pieces = pieces;
    }
    follower.play(kMaxRounds);
  }

  // Gives each hit cell its one hit, and puts the earned and armed pieces in place.
  M3_FN void damage(const Blast& blast) {
    const u128 locks = blast.hit & board.locked, obstacles = blast.hit & board.obstacles();
    const u128 reached = blast.hit & ~locks & ~obstacles & ~board.ingredients();
    const u128 swirls = reached & board.swirls(), scraped = reached & ~swirls;
    const u128 colored = reached & board.colors.colored(),
               bombs = reached & board.countdown_bombs();

    pieces += count(colored);
    points += (blast.group_points + 1000 * count(scraped & board.jelly[0])) * round +
              60 * count(colored & ~blast.grouped) + 20 * count(locks | obstacles | swirls) +
              3000 * count(bombs);
    if (kTracks && level.collect_goal) collect(colored);

    board.locked ^= locks;
    if (obstacles) {
      const u128 chocolate = obstacles & board.chocolate();
      ate_chocolate |= chocolate != 0;
      clear(board.obstacle, chocolate);
      decrement(board.obstacle, obstacles ^ chocolate);
    }
    board.jelly[0] &= ~scraped | board.jelly[1];
    board.jelly[1] &= ~scraped;

    // An earned special that has a color has that of the piece that it replaces.
    clear(board.colors.plane, reached & ~blast.left_colored);
    if (kTracks && bombs) clear(board.timer, bombs);
    M3_UNROLL
    for (int i = 0; i < 3; i++) board.kind[i] = (board.kind[i] & ~reached) | blast.left_kind[i];
    board.pieces = (board.pieces & ~reached) | blast.left_colored | blast.left_colorless;
  }

  M3_FN void collect(u128 removed) {
    M3_UNROLL
    for (int color = 0; color < kMaxColors; color++) {
      u16& left = board.left.collect[color];
      left -= least<int>(left, count(removed & board.colors.of_color(color)));
    }
  }

  // Pieces only go down, and only so many ingredients come, so this ends.
  M3_FN void settle() {
    const u128 space = level.playable & ~board.obstacles();
    const int w = grid.cols;
    M3_NO_UNROLL
    for (;;) {
      if (level.has_ingredients) collect_ingredients();
      const u128 loose = board.loose(), empty = space & ~board.pieces;
      u128 movers = loose & empty >> w;
      int distance = w;
      if (!(movers | (empty & level.spawners))) {
        movers = loose & grid.has_left() & empty >> (distance = (w - 1) & 31);
        if (!movers) movers = loose & grid.has_right() & empty >> (distance = w + 1);
        if (!movers) break;
      }
      carry(board.colors.plane, movers, distance);
      if (movers & (board.kind[0] | board.kind[1] | board.kind[2])) {
        if (kTracks && movers & board.countdown_bombs()) {
          carry(board.timer, movers, distance, level.timer_bits);
        }
        carry(board.kind, movers, distance);
      }
      board.pieces ^= movers | movers << distance;
      if (distance == w) spawn(level.spawners & space & ~board.pieces);
    }
  }

  M3_FN void collect_ingredients() {
    const u128 leaving = board.ingredients() & level.exits & ~board.locked;
    if (!leaving) return;
    clear(board.kind, leaving);
    board.pieces ^= leaving;
    points += 10000 * count(leaving);
    board.left.ingredients -= least(board.left.ingredients, count(leaving));
  }

  M3_FN void spawn(u128 fresh) {
    board.pieces |= fresh;
    if (!kReal || !fresh) return;
    if (const int wanted = least(level.keep_ingredients, board.left.ingredients)) {
      write(board.kind, take(fresh, wanted - count(board.ingredients())), kIngredient);
    }
    if (level.keep_bombs) {
      if (const u128 bombs = take(fresh, level.keep_bombs - count(board.countdown_bombs()))) {
        write(board.kind, bombs, kCountdownBomb);
        write(board.timer, bombs, level.bomb_timer + 1);
      }
    }
    if (level.keep_swirls) {
      write(board.kind, take(fresh, level.keep_swirls - count(board.swirls())), kSwirl);
    }
  }

  // Takes up to so many of the first cells out of a set.
  M3_FN static u128 take(u128& from, int wanted) {
    const u128 before = from;
    M3_NO_UNROLL
    for (; wanted > 0 && from; wanted--) from &= from - 1;
    return before ^ from;
  }
};

}  // namespace match3
