// A level as the kernels see it.
#pragma once

#include "board.h"

namespace match3 {

// Mirrored by packed.Level in Go.
struct LevelData {
  FullBoard start;  // before the deal; its `left` holds the goals
  u128 cells;       // the whole rectangle
  u128 first_column, playable, spawners, exits;
  u128 checkers;  // the cells whose row + column is even
  u128 open;      // the pieces that are dealt a color
  i32 rows, cols, colors, moves;
  i32 specials, points, has_goals, jelly_goal, collect_goal, has_ingredients;
  i32 keep_ingredients, keep_bombs, keep_swirls;
  i32 bomb_timer, timer_bits;  // timer_bits is 0 on a level with no countdown bombs
  i32 unused;
};

// Classic's geometry as constants, so that every shift and mask folds into the code.
struct ClassicShape {
  using Bits = u64;
  static constexpr int rows = 8, cols = 8, colors = 5;
  static constexpr Bits cells = ~Bits(0), first_column = 0x0101010101010101;

  M3_FN explicit ClassicShape(const LevelData&) {}
};

// Any other geometry, read at run time.
struct AnyShape {
  using Bits = u128;
  int rows, cols, colors;
  Bits cells, first_column;

  // The mask tells the compiler that a shift by a row or two never crosses a whole word.
  M3_FN explicit AnyShape(const LevelData& level)
      : rows(level.rows),
        cols(level.cols & 31),
        colors(level.colors),
        cells(level.cells),
        first_column(level.first_column) {}
};

}  // namespace match3
