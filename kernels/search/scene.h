// A board as the general value sees it: by what its things do, whatever their names and whichever
// engine holds them. internal/plan/search/scene.go is the twin.
#pragma once

#include "../gen/records.h"
#include "heuristic.h"

namespace match3 {

// Rates of supply are for this many moves.
constexpr int kSupplySpan = 16;

// Counts beyond this tell the value nothing more, and could overflow its sums.
constexpr int kMostWanted = 50000;

struct Scene {
  // The colors that count for matches.
  Colors<u128> colors;
  // Matchable cells hold a piece that can be part of a run, or a blank.
  u128 matchable, movable, blanks, empty;
  u128 row_striped, column_striped, wrapped, fish, color_bombs, bombs, keys;
  u128 timer[kTimerBits];

  // These leave out the tiles that nothing can remove.
  Layers blocks, covers;
  u128 right_walls, bottom_walls;
  // Tough blocks yield only to blasts, and chests only to keys. Explosive tiles have an effect.
  u128 falling, tough, chests, explosive, spreading, makers;

  // What the goals ask to have hit. A cell that a floor must still spread to counts as one layer.
  Layers wanted_floors;
  // The others are the cells of walls, bombs and keys. The routes are those of ingredients.
  u128 wanted_tiles, wanted_others, routes;
  Remaining left;

  // All but the color bombs, which no match sets off.
  M3_FN u128 blasting_specials() const { return row_striped | column_striped | wrapped | fish; }
};

M3_FN Layers only_on(const Layers& layers, u128 cells) {
  return {{layers.plane[0] & cells, layers.plane[1] & cells, layers.plane[2] & cells}};
}

// Notes an ingredient that is on the board and that the goal needs.
M3_FN void note_ingredient(int distance, u128 route, Scene& scene, ValueInputs& in) {
  in.nearest_exit = in.ingredients_present ? least(in.nearest_exit, distance) : distance;
  in.farthest_exit = greatest(in.farthest_exit, distance);
  in.ingredients_present++;
  in.exit_distances += distance;
  in.detours += greatest(distance + 1 - count(route), 0);
  scene.routes |= route;
}

M3_FN void note_timers(const u128 (&timer)[kTimerBits], Scene& scene) {
  M3_UNROLL
  for (int i = 0; i < kTimerBits; i++) scene.timer[i] = timer[i];
}

template <class Level>
M3_FN int pieces_to_score(const Level& level, int score) {
  return least<i64>((score_worth(level, score) + kPieceWorth - 1) / kPieceWorth, kMostWanted);
}

M3_FN int missing_ingredients(const Scene& scene, const ValueInputs& in) {
  return least(greatest(scene.left.ingredients - in.ingredients_present, 0), kMostWanted);
}

M3_FN int color_input(int quarters_of_colors) { return greatest(quarters_of_colors, 14) - 12; }

// A step sideways needs a swap, so it counts this much more than a fall, as it does on a terrain.
constexpr int kSidewaysDetour = 3;

// How many columns to the right is the nearest that has an exit no higher than a cell. It is
// negative if that is to the left, and 0 if there is none.
M3_FN int columns_to_exit(const FullRules& rules, int cell) {
  const auto leads_out = [&](int top) {
    return any(rules.first_column << top & rules.level.exits);
  };
  const int col = cell % rules.cols;
  M3_NO_UNROLL
  for (int away = 0; away < rules.cols; away++) {
    if (away <= col && leads_out(cell - away)) return -away;
    if (col + away < rules.cols && leads_out(cell + away)) return away;
  }
  return 0;
}

// Fills a scene, and those inputs that need more than the scene. Both start as 0. extended_scene.h
// has the same for extended levels.
M3_FN void describe(const FullRules& rules, const FullBoard& board, Scene& scene, ValueInputs& in) {
  const LevelData& level = rules.level;
  const u128 swirls = board.swirls();
  const u128 chocolate = board.chocolate();
  scene.colors = board.colors;
  scene.blanks = board.pieces & ~(board.colors.colored() | board.not_plain());
  scene.matchable = board.pieces & ~(swirls | board.ingredients());
  scene.movable = board.loose();
  scene.empty = level.playable & ~(board.pieces | board.obstacles());
  scene.row_striped = board.row_striped();
  scene.column_striped = board.column_striped();
  scene.wrapped = board.wrapped();
  scene.color_bombs = board.color_bombs();
  scene.bombs = board.countdown_bombs();
  note_timers(board.timer, scene);
  scene.blocks = {
      {board.obstacle[0] | swirls, board.obstacle[1] & ~chocolate, board.obstacle[2] & ~chocolate}};
  scene.covers.plane[0] = board.locked;
  scene.falling = swirls;
  scene.spreading = chocolate;
  if (level.jelly_goal)
    scene.wanted_floors = {{board.jelly[0] ^ board.jelly[1], board.jelly[1], 0}};
  scene.left = board.left;

  in.colors = color_input(4 * level.colors);
  in.earns_specials = level.specials;
  in.block_supply = kSupplySpan * level.keep_swirls;
  in.bomb_supply = kSupplySpan * level.keep_bombs;
  in.new_timer = level.keep_bombs ? level.bomb_timer : 0;
  // Without this test, ptxas 12.9 crashes on full_imagine for sm_100.
  if (board.left.score) in.score_left = pieces_to_score(level, board.left.score);
  if (!board.left.ingredients) return;

  // These levels have no table of routes, so an ingredient is taken to go along its row to the
  // nearest column with an exit, and to fall from there.
  M3_NO_UNROLL
  for (u128 rest = board.ingredients(); rest; rest &= rest - 1) {
    const int cell = lowest_index(rest);
    const int turn = cell + columns_to_exit(rules, cell);
    const int sideways = greatest(turn - cell, cell - turn);
    const u128 along_row = u128((u64(2) << sideways) - 1) << least(cell, turn);
    const u128 route = (along_row | rules.first_column << turn) & level.playable;
    note_ingredient(count(route) - 1 + kSidewaysDetour * sideways, route, scene, in);
  }
  in.distances_to_come = missing_ingredients(scene, in) * rules.rows;
}

}  // namespace match3
