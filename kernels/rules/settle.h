// Settling on a full level: pieces fall and slide, spawners fill, and ingredients leave.
//
// docs/rules.md moves a piece only once the cell below it is empty, so a gap takes a step for each
// row on its way up. But no piece slides until every fall is over, and where the falls end does not
// depend on their timing. So a whole stack drops in one step here, except while the timing decides
// which new piece is of a kind that the level keeps.
#pragma once

#include "geometry.h"
#include "moving_planes.h"

namespace match3 {

// What a cascade makes of new pieces, and how much it keeps track of.
enum class Refill {
  kReal,
  kBlanks,           // the rules' blanks
  kBlanksScoreOnly,  // likewise, with timers and the goal of collecting left alone
};

class Settling {
  using Cells = tested_u128;

 public:
  M3_FN Settling(const AnyGeometry& grid, const LevelData& level, FullBoard& board, Refill refill)
      : grid_(grid),
        level_(level),
        board_(board),
        refill_(refill),
        planes_(board, level.timer_bits, refill != Refill::kBlanksScoreOnly),
        free_(level.playable & ~board.obstacles() & ~board.locked),
        spawners_(free_ & level.spawners),
        empty_(free_ & ~board.pieces) {
    follows_[0] = free_ & ~(spawners_ >> grid.cols);
    follows_[1] = follows_[0] & follows_[0] >> grid.cols;
    follows_[2] = follows_[1] & follows_[1] >> 2 * grid.cols;
    take_stock();
  }

  // Returns the number of ingredients collected. Pieces only go down, and only so many ingredients
  // come, so this ends.
  M3_FN int run() {
    int collected = 0;
    M3_NO_UNROLL
    for (;;) {
      collected += collect_ingredients();
      if (!empty_) break;

      // A slide nearly always leads to a fall, so one turn of the loop has both.
      Cells falling = about_to_fall();
      if (!(falling | (empty_ & spawners_))) {
        const bool slid = slide();
        if (!slid) break;
        collected += collect_ingredients();
        falling = about_to_fall();
      }
      move(with_stacks(falling), grid_.cols);

      if (M3_UNLIKELY(lacking_) && empty_ & spawners_) spawn_kept_kinds(u128(empty_ & spawners_));
      empty_ &= ~spawners_;
    }
    planes_.store();
    board_.pieces = board_.locked | u128(loose());
    return collected;
  }

 private:
  const AnyGeometry& grid_;
  const LevelData& level_;
  FullBoard& board_;
  const Refill refill_;
  MovingPlanes planes_;
  const Cells free_;  // the cells that are empty or hold a loose piece
  const Cells spawners_;
  Cells empty_;
  // The cells whose piece follows one that falls 1, 2 and 4 rows below. A spawner is filled before
  // the piece above it can follow.
  Cells follows_[3];
  // How many more pieces of the kept kinds the board should hold.
  int lacking_ = 0;
  // Whether the moment at which an ingredient leaves can change what comes in its place.
  bool timed_exits_ = false;

  M3_FN Cells loose() const { return free_ & ~empty_; }
  M3_FN Cells about_to_fall() const { return loose() & empty_ >> grid_.cols; }

  // Adds to the pieces that fall now those that may as well fall with them.
  M3_FN Cells with_stacks(Cells falling) const {
    const int w = grid_.cols;
    if (M3_UNLIKELY(lacking_ || timed_exits_)) {
      if (lacking_ > 1 || timed_exits_) return falling;
      // Only the first new piece matters. All gaps rise together, until one reaches a spawner.
      Cells front = falling;
      M3_NO_UNROLL
      while (front && !((front | empty_) & spawners_)) {
        front = follows_[0] & ~empty_ & front >> w;
        falling |= front;
      }
      return falling;
    }

    // This reaches up seven rows. Any pieces above those follow in a later step.
    falling |= follows_[0] & falling >> w;
    falling |= follows_[1] & falling >> 2 * w;
    falling |= follows_[2] & (kOnGpu ? falling >> 2 * w >> 2 * w : falling >> 4 * w);
    return falling & ~empty_;
  }

  // Returns whether any piece slid.
  M3_FN bool slide() {
    const int w = grid_.cols;
    const Cells gap_down_left = empty_ >> (w - 1);
    const Cells to_left = loose() & grid_.has_left() & gap_down_left;
    const Cells to_right = loose() & grid_.has_right() & gap_down_left >> 2;
    if (!(to_left | to_right)) return false;

    if (kOnGpu) {
      // A warp would take both branches.
      const bool leftward = bool(to_left);
      move(pick(leftward, to_left, to_right), leftward ? w - 1 : w + 1);
    } else if (to_left) {
      move(to_left, w - 1);
    } else {
      move(to_right, w + 1);
    }
    return true;
  }

  M3_FN void move(Cells movers, int distance) {
    M3_ASSUME(distance < 32);
    planes_.move(u128(movers), distance);
    empty_ = (empty_ | movers) & ~(movers << distance);
  }

  M3_FN int collect_ingredients() {
    if (!M3_UNLIKELY(level_.has_ingredients)) return 0;
    planes_.store();
    const u128 leaving = board_.ingredients() & level_.exits & u128(free_);
    if (!leaving) return 0;
    clear(board_.kind, leaving);
    planes_.load();
    empty_ |= leaving;
    board_.left.ingredients -= least(board_.left.ingredients, count(leaving));
    take_stock();
    return count(leaving);
  }

  M3_FN static int lacking(int kept, u128 present) {
    return kept ? kept - least(kept, count(present)) : 0;
  }

  M3_FN int lacking_ingredients() const {
    return lacking(least(level_.keep_ingredients, board_.left.ingredients), board_.ingredients());
  }

  M3_FN int lacking_bombs() const { return lacking(level_.keep_bombs, board_.countdown_bombs()); }
  M3_FN int lacking_swirls() const { return lacking(level_.keep_swirls, board_.swirls()); }

  M3_FN void take_stock() {
    const bool real = refill_ == Refill::kReal;
    if (real) lacking_ = lacking_ingredients() + lacking_bombs() + lacking_swirls();
    if (!level_.has_ingredients) return;
    const bool more_to_come = real && board_.left.ingredients > count(board_.ingredients());
    timed_exits_ = more_to_come || bool(spawners_ & level_.exits);
  }

  M3_FN void spawn_kept_kinds(u128 fresh) {
    planes_.store();
    if (level_.keep_ingredients) {
      const u128 ingredients = take(fresh, lacking_ingredients());
      write(board_.kind, ingredients, kIngredient);
    }
    if (level_.keep_bombs) {
      const u128 bombs = take(fresh, lacking_bombs());
      write(board_.kind, bombs, kCountdownBomb);
      write(board_.timer, bombs, level_.bomb_timer + 1);
    }
    if (level_.keep_swirls) {
      const u128 swirls = take(fresh, lacking_swirls());
      write(board_.kind, swirls, kSwirl);
    }
    planes_.load();
  }

  // Takes up to so many of the first cells out of a set, for pieces that were lacking.
  M3_FN u128 take(u128& from, int wanted) {
    const u128 before = from;
    M3_NO_UNROLL
    for (; wanted > 0 && from; wanted--) {
      from &= from - 1;
      lacking_--;
    }
    return before ^ from;
  }
};

}  // namespace match3
