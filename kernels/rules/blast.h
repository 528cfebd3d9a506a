// A round's hit set on a full level: its match or combination, its blast and its splash.
#pragma once

#include "game.h"

namespace match3 {

struct Blast {
  const AnyGeometry& grid;
  u128 hit = 0, grouped = 0;
  u128 cleared = 0;  // the pieces that were hit by clearing their color
  u128 spent = 0;    // the specials that have fired, or must not
  // What is left in place of some removed pieces, earned or armed, with its FullBoard::kind.
  u128 left_colored = 0, left_colorless = 0, left_kind[3] = {0, 0, 0};
  int group_points = 0;          // as in round 1
  bool wants_commonest = false;  // an armed piece is about to clear a color

  M3_FN explicit Blast(const AnyGeometry& grid) : grid(grid) {}

  // Starts from the groups and the armed pieces. `swapped` is empty after round 1.
  M3_FN void match(const FullBoard& board, Triples<u128> triples, u128 swapped, bool specials) {
    const u128 in_rows = grid.in_rows(triples), in_columns = grid.in_columns(triples);
    const int w = grid.cols;
    hit = grouped = in_rows | in_columns;

    // Only a group with four in a line, or with a crossing, needs a closer look.
    const Triples<u128> fours = {triples.row & triples.row >> 1,
                                 triples.column & triples.column >> w};
    const u128 crossings = in_rows & in_columns;
    u128 lone = grouped;
    while (const u128 notable = (fours.row | fours.column | crossings) & lone) {
      const u128 group = linked(lowest(notable), triples);
      lone &= ~group;
      const bool five =
          any(group & ((fours.row & fours.row >> 1) | (fours.column & fours.column >> w)));
      const bool crossed = any(group & crossings);
      group_points += !specials ? 60 : five || crossed ? 200 : 120;
      const u128 sites = specials ? group & ~board.locked & ~board.wrapped() : 0;
      if (!sites) continue;
      const u128 preferred = sites & pick(any(sites & swapped), swapped, crossings);
      const u128 site = highest(pick(any(preferred), preferred, sites));
      write(left_kind, site,
            five              ? kColorBomb
            : crossed         ? kWrapped
            : group & in_rows ? kColumnStriped
                              : kRowStriped);
      left_colorless |= five ? site : 0;
      left_colored |= five ? 0 : site;
    }
    group_points += count(lone) / 3 * 60;

    if (const u128 armed = board.armed()) {
      const u128 large = armed & ~board.kind[0], small = armed & ~board.kind[1];
      hit |= armed | grid.around(small | grid.around(large));
      wants_commonest = any(armed & ~large & ~small);
    }
  }

  // Starts from two swapped pieces.
  M3_FN void combine(FullBoard& board, u128 swapped, u128 checkers) {
    const u128 bombs = board.color_bombs() & swapped, wrapped = board.wrapped() & swapped;
    const u128 pivot = swapped ^ lowest(swapped);
    hit = spent = swapped;
    if (bombs == swapped) {
      hit = spent = grid.cells;
    } else if (bombs) {
      const u128 partner = swapped ^ bombs;
      cleared = board.colors.colored();
      M3_UNROLL
      for (const u128 plane : board.colors.plane) cleared &= plane & partner ? plane : ~plane;
      hit |= cleared;
      if (wrapped) {
        arm(bombs, kArmedColor);
      } else if (partner & board.specials()) {
        const u128 plain =
            cleared & ~board.locked & ~(board.kind[0] | board.kind[1] | board.kind[2]);
        board.kind[0] |= plain & checkers;
        board.kind[1] |= plain & ~checkers;
        spent = bombs;
      }
    } else if (wrapped == swapped) {
      hit |= grid.around(grid.around(swapped));
      arm(swapped, kArmedLarge);
    } else {
      const u128 sources = wrapped ? grid.around(pivot) : pivot;
      beams(sources, sources, wrapped ? 0 : board.swirls());
    }
  }

  // Fires each loose special in the hit set once, and then adds the splash.
  M3_FN void finish(const FullBoard& board) {
    if (hit & (board.kind[0] | board.kind[1])) fire(board);
    const u128 splashable = board.obstacles() | (board.swirls() & ~board.locked);
    if (splashable) hit |= grid.adjacent((grouped | cleared) & ~board.locked) & splashable;
  }

 private:
  M3_FN void fire(const FullBoard& board) {
    const u128 specials = board.specials() & ~board.locked;
    for (;;) {
      const u128 firing = hit & specials & ~spent;
      if (!firing && !wants_commonest) return;
      spent |= firing;
      beams(firing & board.row_striped(), firing & board.column_striped(), board.swirls());
      if (const u128 wrapped = firing & board.wrapped()) {
        hit |= grid.around(wrapped);
        arm(wrapped, kArmedSmall);
      }
      if (wants_commonest || firing & ~board.colors.colored()) {
        cleared |= commonest(board.colors);
        hit |= cleared;
        wants_commonest = false;
      }
    }
  }

  // Grows a set along the runs that it touches, until it is a whole group.
  M3_FN u128 linked(u128 group, Triples<u128> triples) const {
    const int w = grid.cols;
    const u128 to_right = triples.row | triples.row << 1,
               to_below = triples.column | triples.column << w;
    for (u128 before = 0; group != before;) {
      before = group;
      group |= (group & to_right) << 1 | (group >> 1 & to_right);
      group |= (group & to_below) << w | (group >> w & to_below);
    }
    return group;
  }

  M3_FN void arm(u128 cells, int kind) {
    left_colorless |= cells;
    write(left_kind, cells, kind);
  }

  // Sends beams both ways along rows and columns, a cell at a time, up to the first stop.
  M3_FN void beams(u128 along_rows, u128 along_columns, u128 stops) {
    u128 east = along_rows, west = along_rows, south = along_columns, north = along_columns;
    while (const u128 fronts = east | west | south | north) {
      hit |= fronts;
      east = (east & ~stops) << 1 & grid.has_left();
      west = (west & ~stops) >> 1 & grid.has_right();
      south = (south & ~stops) << grid.cols & grid.cells;
      north = (north & ~stops) >> grid.cols;
    }
  }

  M3_FN u128 commonest(const Colors<u128>& colors) const {
    u128 most = 0;
    M3_NO_UNROLL
    for (int color = 0; color < grid.colors; color++) {
      const u128 pieces = colors.of_color(color);
      if (count(pieces) > count(most)) most = pieces;
    }
    return most;
  }
};

}  // namespace match3
