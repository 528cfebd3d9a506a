// One feature for what no window of one color can show: a line that a swap would complete, with
// pieces above it that would match as they fall. It reads patterns, and plays no move.
#pragma once

#include "../rules/geometry.h"

namespace match3 {

constexpr int kPrimedKinds = 4 * 16 * 2 * 8;

// Joins the best line's count of such matches, its row and its direction, and how many lines have
// any.
template <class Grid, class Bits>
M3_FN int primed_kind(const Grid& grid, const Colors<Bits>& colors) {
  const int w = grid.cols;
  Bits row_lines = 0, column_lines = 0;  // marked on their first cells
  // Pieces that would match by falling one row and meeting those to one side, or by falling three.
  Bits meet_right = 0, meet_left = 0, meet_lower = 0;
  Bits close_one = 0, close_three = 0;  // the first cells of gaps that would close on a match
  M3_NO_UNROLL
  for (int color = 0; color < grid.colors; color++) {
    // Each of these holds the cells that have the color in that direction.
    const Bits here = colors.of_color(color), up = here << w, down = here >> w;
    const Bits right = here >> 1 & grid.has_right(), right2 = right >> 1 & grid.has_right();
    const Bits left = here << 1 & grid.has_left(), left2 = left << 1 & grid.has_left();
    const Bits right3 = right2 >> 1 & grid.has_right(), down2 = down >> w, down3 = down2 >> w;
    const Bits upright = (up & grid.cells) | down, beside = left | right;
    row_lines |= (here & right & (upright >> 2 | right3)) | (right & right2 & (upright | left)) |
                 (here & right2 & upright >> 1);
    column_lines |= (here & down & (beside >> 2 * w | down3)) | (down & down2 & (beside | up)) |
                    (here & down2 & beside >> w);
    meet_right |= here & right >> w & (left | right2 >> w);
    meet_left |= here & left >> w & (right | left2 >> w);
    meet_lower |= here & ((left & (left2 | right)) | (right & right2)) >> 3 * w;
    close_one |= up & down & (up << w | down2);
    close_three |= up & down3 & (up << w | down3 >> w);
  }
  row_lines &= grid.has_right() & grid.has_right() >> 1;

  int best = 0, primed = 0;
  M3_NO_UNROLL
  for (int upright = 0; upright < 2; upright++) {
    for (Bits lines = upright ? column_lines : row_lines; any(lines); lines &= lines - 1) {
      const Bits first = lowest(lines);
      const int cell = lowest_index(lines), row = cell / w;
      const Bits above = grid.first_column << (cell - row * w) & (first - 1);
      const int matches = count(upright ? (meet_lower & above) | (close_three & first)
                                        : (meet_left & above) | (meet_right & above << 2) |
                                              (close_one & (first | first << 1 | first << 2)));
      const int kind = matches ? (least(matches, 3) * 16 + row) * 2 + upright : 0;
      best = kind > best ? kind : best;
      primed += matches > 0;
    }
  }
  return best * 8 + least(primed, 7);
}

}  // namespace match3
