// The ways in which the general value's inputs grow a set of cells. internal/plan/search/cells.go
// is the twin.
#pragma once

#include "../rules/geometry.h"

namespace match3 {

struct SceneGrid : AnyGeometry {
  M3_FN explicit SceneGrid(const AnyGeometry& grid) : AnyGeometry(grid) {}

  M3_FN u128 grown(u128 set) const { return set | adjacent(set); }

  // The whole rows that have a cell of a set. A borrow runs along each of them.
  M3_FN u128 rows_of(u128 set) const {
    const u128 last_column = first_column << (cols - 1);
    const u128 ends = (~(last_column - (set & has_right())) | set) & last_column;
    return ends | (ends - (ends >> (cols - 1)));
  }

  M3_FN u128 columns_of(u128 set) const {
    M3_UNROLL
    for (int span = 1; span < 16; span *= 2) {
      if (span < rows) set |= set >> span * cols | set << span * cols;
    }
    return set & cells;
  }

  // A set, and all the cells above it.
  M3_FN u128 upward_from(u128 set) const {
    M3_UNROLL
    for (int span = 1; span < 16; span *= 2) {
      if (span < rows) set |= set >> span * cols;
    }
    return set;
  }

  // Where runs of three have room within a set, whatever the colors.
  M3_FN Triples<u128> room_in(u128 set) const {
    const u128 across = set & set >> 1 & has_right();
    const u128 along = set & set >> cols;
    return {across & across >> 1, along & along >> cols};
  }

  // The cells that are in the middle of room for two runs that cross.
  M3_FN u128 crossings(Triples<u128> room) const { return room.row << 1 & room.column << cols; }
};

}  // namespace match3
