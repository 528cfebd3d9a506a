// The inputs of the general value, which are counts over a Scene. internal/device/abi/general.go
// says what each one means, and internal/plan/search/census.go is the twin.
#pragma once

#include "general_bombs.h"

namespace match3 {

// No linear input is larger, so that the network's sums keep within 32 bits.
constexpr int kLargestLinear = 12000;

class Census {
 public:
  M3_FN Census(const SceneGrid& grid, const Scene& scene, ValueInputs& inputs)
      : grid_(grid), scene_(scene), in_(inputs), w_(grid.cols) {}

  M3_FN void run() {
    count_room();
    count_matches();
    count_paired_pieces();
    count_aims();
    count_obstacles();
    if (scene_.routes) count_routes();
    count_collect_goals();
    count_specials();
    count_later_room();
    count_surroundings();
    if (scene_.bombs) BombCensus(grid_, scene_, on_, in_).run();
    add_up_work();
    scale_linear_inputs();
  }

 private:
  // Finds where runs have room, whatever the colors.
  M3_FN void count_room() {
    const Triples<u128> room = grid_.room_in(scene_.matchable);
    in_columns_ = grid_.in_columns(room);
    on_.active = grid_.in_rows(room) | in_columns_;
    on_.easy = grid_.crossings(room);
    reached_ = grid_.grown(on_.active);

    in_.moves = scene_.left.moves;
    in_.no_moves = !in_.moves;
    in_.last_moves = greatest(4 - in_.moves, 0);
    in_.active_cells = count(on_.active & scene_.movable);
    in_.easy_cells = count(on_.easy & scene_.movable);
    in_.room_for_fives = count(room.row & room.row >> 2 & room.row >> 1) +
                         count(room.column & room.column >> w_ & room.column >> 2 * w_);
    in_.blanks = count(scene_.blanks);
    in_.easy_blanks = count(scene_.blanks & on_.easy);
    in_.empty_cells = count(scene_.empty);
  }

  // Finds what one more swap could match, from the pieces that are known.
  M3_FN void count_matches() {
    const u128 movable = scene_.movable;
    // The cells that a piece can be swapped into, from each side.
    const u128 open_right = movable & movable >> 1 & grid_.has_right() & ~scene_.right_walls;
    const u128 open_below = movable & movable >> w_ & ~scene_.bottom_walls;
    const u128 open_left = open_right << 1;
    const u128 open_above = open_below << w_;

    u128 lefts = 0, rights = 0, ups = 0, downs = 0, landings = 0, near_threes = 0;
    u128 fours = 0, crosses = 0, fives = 0, near_fours = 0, near_crosses = 0, near_fives = 0;
    on_.hot = 0;
    M3_NO_UNROLL
    for (int color = 0; color < grid_.colors; color++) {
      const u128 own = scene_.colors.of_color(color);
      // The cells that have one piece of this color, or two, on each side.
      const u128 left1 = own << 1 & grid_.has_left(), left2 = left1 & left1 << 1;
      const u128 right1 = own >> 1 & grid_.has_right(), right2 = right1 & right1 >> 1;
      const u128 up1 = own << w_, up2 = up1 & up1 << w_;
      const u128 down1 = own >> w_, down2 = down1 & down1 >> w_;
      const u128 from_left = left1 & open_left, from_right = right1 & open_right;
      const u128 from_above = up1 & open_above, from_below = down1 & open_below;
      const u128 sideways = from_left | from_right, upright = from_above | from_below;

      const u128 row = left2 | right2 | (left1 & right1), column = up2 | down2 | (up1 & down1);
      const u128 row4 = left1 & right1 & (left2 | right2), column4 = up1 & down1 & (up2 | down2);
      const u128 row5 = left2 & right2, column5 = up2 & down2;
      const u128 in_line = (left2 & from_right) | (right2 & from_left);
      const u128 in_file = (up2 & from_below) | (down2 & from_above);
      const u128 landing = (row & upright) | (column & sideways) | in_line | in_file;

      landings |= landing;
      on_.hot |= own & grid_.adjacent(landing);
      lefts |= left2 & landing;
      rights |= right2 & landing;
      ups |= up2 & landing;
      downs |= down2 & landing;
      fours |= (row4 & upright) | (column4 & sideways);
      crosses |= (in_line & column) | (in_file & row);
      fives |= (row5 & upright) | (column5 & sideways);
      near_threes |= row | column;
      near_fours |= row4 | column4;
      near_crosses |= row & column;
      near_fives |= row5 | column5;
    }
    on_.hot |= lefts >> 2 | rights << 2 | ups >> 2 * w_ | downs << 2 * w_;
    on_.struck = on_.hot | landings;
    on_.stirred = grid_.upward_from(on_.struck);
    on_.earning = fours | crosses;
    landings_ = landings;

    in_.matches = count(landings);
    in_.fours = count(fours & ~fives);
    in_.crosses = count(crosses & ~fives);
    in_.fives = count(fives);
    in_.near_fours = count(near_fours & ~fours & movable);
    in_.near_crosses = count(near_crosses & ~crosses & movable);
    in_.near_fives = count(near_fives & ~fives & movable);
    in_.chance_matches = count(near_threes & scene_.blanks);
    in_.chance_specials = count((near_fours | near_crosses) & scene_.blanks);
  }

  M3_FN void count_paired_pieces() {
    const Colors<u128>& colors = scene_.colors;
    const u128 across = colors.same(1) & grid_.has_right();
    const u128 along = colors.same(w_);
    const u128 across_a_gap = colors.same(2) & grid_.has_right() & grid_.has_right() >> 1;
    const u128 along_a_gap = colors.same(2 * w_);
    const u128 touching = across | across << 1 | along | along << w_;
    on_.paired = touching | across_a_gap | across_a_gap << 2 | along_a_gap | along_a_gap << 2 * w_;
    in_.paired_pieces = count(touching);
  }

  // The number of hits that each cell still needs, up to 7.
  M3_FN static Layers sum(const Layers& a, const Layers& b) {
    Layers total;
    u128 carry = 0;
    M3_UNROLL
    for (int i = 0; i < kLayerBits; i++) {
      total.plane[i] = a.plane[i] ^ b.plane[i] ^ carry;
      carry = (a.plane[i] & b.plane[i]) | (carry & (a.plane[i] ^ b.plane[i]));
    }
    M3_UNROLL
    for (u128& plane : total.plane) plane |= carry;
    return total;
  }

  // The aims are the cells where a goal needs a hit, for what is wanted or for what lies over that.
  M3_FN void count_aims() {
    obstacles_ = sum(scene_.blocks, scene_.covers);
    const u128 floors = scene_.wanted_floors.cells();
    const u128 others = scene_.wanted_tiles | scene_.wanted_others;
    const u128 blocked = obstacles_.cells();
    hits_ = sum(scene_.wanted_floors, only_on(obstacles_, floors | others | scene_.routes));
    hits_.plane[0] |= others & ~hits_.cells();
    aims_ = hits_.cells();
    splashed_ = on_.struck | (grid_.adjacent(on_.struck) & scene_.blocks.cells());
    remote_ = aims_ & ~(on_.active | (reached_ & blocked & ~(scene_.tough | scene_.chests)));
    if (!aims_) return;

    const u128 near = grid_.grown(aims_);
    in_.aims = count(aims_);
    in_.deep_aims = count(hits_.plane[1] | hits_.plane[2]);
    in_.deeper_aims = count(hits_.plane[2]);
    in_.hits = hits_.total(aims_);
    in_.easy_hits = hits_.total(on_.easy);
    in_.awkward_hits = hits_.total(on_.active & ~on_.easy);
    in_.remote_hits = hits_.total(remote_);
    in_.distant_hits = hits_.total(~grid_.grown(reached_));
    in_.stranded_hits = hits_.total(remote_ & ~blocked);
    in_.hidden_hits =
        hits_.total(remote_ & ~(grid_.rows_of(on_.easy) | grid_.columns_of(on_.easy)));
    in_.locked_hits = hits_.total(scene_.chests | scene_.tough);
    in_.cramped_hits = hits_.total(on_.active & ~(scene_.matchable >> w_));
    in_.floor_layers = scene_.wanted_floors.total(floors);
    in_.lone_aims = count(aims_ & ~grid_.adjacent(aims_));
    in_.aim_rows = count(grid_.rows_of(aims_) & grid_.first_column);
    in_.aim_columns = count(grid_.columns_of(aims_)) / grid_.rows;
    in_.hot_aims = count(aims_ & splashed_);
    in_.paired_aims = count(aims_ & on_.paired);
    in_.blanks_near_aims = count(scene_.blanks & near);
    in_.layers_near_aims = obstacles_.total(near & ~aims_);
    in_.earning_near_aims = count(on_.earning & near);
  }

  M3_FN void count_obstacles() {
    const u128 blocks = scene_.blocks.cells();
    if (!obstacles_.cells() && !scene_.explosive && !scene_.makers) return;
    const u128 thin = ~(obstacles_.plane[1] | obstacles_.plane[2]);
    in_.blocks = count(blocks);
    in_.block_layers = scene_.blocks.total(blocks);
    in_.cover_layers = scene_.covers.total(grid_.cells);
    in_.thin_frontier = count(obstacles_.cells() & reached_ & thin);
    in_.hot_obstacles = count(obstacles_.cells() & splashed_);
    in_.falling_blocks = count(scene_.falling);
    in_.dam_layers = obstacles_.total(scene_.empty >> w_);
    if (scene_.explosive) {
      in_.explosives = count(scene_.explosive);
      in_.explosive_layers = obstacles_.total(scene_.explosive);
      in_.primed_explosives = count(scene_.explosive & thin & reached_);
    }
    if (scene_.spreading | scene_.makers) {
      in_.spreading_tiles = count(scene_.spreading);
      in_.makers = count(scene_.makers);
      in_.threatened = count(grid_.adjacent(scene_.spreading | scene_.makers) & scene_.matchable);
    }
    if (scene_.chests) {
      in_.chest_layers = scene_.covers.total(scene_.chests);
      in_.keys = count(scene_.keys);
      in_.hot_keys = count(scene_.keys & on_.hot);
    }
  }

  M3_FN void count_routes() {
    const u128 routes = scene_.routes;
    in_.route_cells = count(routes);
    in_.route_layers = obstacles_.total(routes);
    in_.hot_route = count(routes & splashed_);
    in_.awkward_route = count(routes & ~in_columns_);
    in_.remote_route = count(routes & ~reached_);
  }

  M3_FN void count_collect_goals() {
    in_.ingredients_left = scene_.left.ingredients;
    M3_NO_UNROLL
    for (int color = 0; color < grid_.colors; color++) {
      const int left = scene_.left.collect[color];
      if (!left) continue;
      const u128 own = scene_.colors.of_color(color);
      in_.collect_left += left;
      in_.most_of_one_color = greatest(in_.most_of_one_color, left);
      in_.collect_to_come += greatest(left - count(own), 0);
      in_.hot_collect += least(left, count(own & on_.hot));
    }
  }

  M3_FN void count_specials() {
    const u128 bare = ~scene_.covers.cells();
    const u128 all_striped = scene_.row_striped | scene_.column_striped;
    const u128 all = all_striped | scene_.wrapped | scene_.fish | scene_.color_bombs;
    on_.blasted = 0;
    on_.in_range = 0;
    if (!all) return;

    // A special that no run has room for must wait for another's blast.
    const u128 idle = all & ~(bare & (on_.active | scene_.color_bombs));
    const u128 specials = all & ~idle;
    const u128 striped = all_striped & specials;
    const u128 wrapped = scene_.wrapped & specials;
    const u128 color_bombs = scene_.color_bombs & specials;
    in_.striped = count(striped);
    in_.wrapped = count(wrapped);
    in_.fish = count(scene_.fish & specials);
    in_.color_bombs = count(color_bombs);
    in_.covered_specials = count(idle & ~bare);
    in_.idle_specials = count(idle & bare);
    if (!specials) return;

    const u128 targets = aims_ | scene_.routes;
    on_.in_range = chain_of(specials, all & bare);
    const u128 ready = specials & on_.hot;
    in_.targets_in_range = count(on_.in_range & targets);
    in_.remote_in_range = count(on_.in_range & remote_);
    in_.obstacles_in_range = count(on_.in_range & obstacles_.cells());
    in_.earning_near_specials = count(on_.earning & grid_.adjacent(specials));
    if (ready) {
      on_.blasted = chain_of(ready, all & bare);
      in_.ready_specials = count(ready);
      in_.ready_targets = count(on_.blasted & targets);
    }
    if (color_bombs) count_color_blasts(color_bombs, targets);
    if (specials & (specials - 1)) count_pairs(specials, striped, wrapped, color_bombs, targets);
  }

  // The cells that some striped and wrapped pieces would blast from where they are.
  M3_FN u128 blast_of(u128 specials) const {
    return grid_.rows_of(specials & scene_.row_striped) |
           grid_.columns_of(specials & scene_.column_striped) |
           grid_.around(specials & scene_.wrapped);
  }

  // The same, with the blasts of those others that they would set off.
  M3_FN u128 chain_of(u128 specials, u128 others) const {
    const u128 area = blast_of(specials);
    const u128 set_off = area & others & ~specials;
    return set_off ? area | blast_of(set_off) : area;
  }

  M3_FN void count_color_blasts(u128 color_bombs, u128 targets) {
    const u128 partners = grid_.adjacent(color_bombs) & scene_.movable;
    M3_NO_UNROLL
    for (int color = 0; color < grid_.colors; color++) {
      const u128 own = scene_.colors.of_color(color);
      if (!(own & partners)) continue;
      in_.color_targets = greatest(in_.color_targets, count(own & targets));
      on_.blasted |= own;
    }
  }

  M3_FN void count_pairs(u128 specials, u128 striped, u128 wrapped, u128 color_bombs,
                         u128 targets) {
    const u128 paired = specials & grid_.adjacent(specials);
    const u128 sides = grid_.beside(specials);
    const u128 two_apart = (specials >> 2 & grid_.has_right() & grid_.has_right() >> 1) |
                           specials >> 2 * w_ | grid_.above_or_below(sides);
    in_.close_specials = count(specials & two_apart & ~paired);
    if (!paired) return;

    const u128 by_wrapped = grid_.adjacent(wrapped);
    const u128 by_color_bomb = grid_.adjacent(color_bombs);
    in_.paired_specials = count(paired);
    in_.striped_by_wrapped = any(striped & by_wrapped);
    in_.wrapped_by_wrapped = any(wrapped & by_wrapped);
    in_.striped_by_color_bomb = any(striped & by_color_bomb);
    in_.wrapped_by_color_bomb = any(wrapped & by_color_bomb);
    in_.two_color_bombs = any(color_bombs & by_color_bomb);
    const u128 area = grid_.rows_of(paired) | grid_.columns_of(paired) | grid_.around(paired);
    in_.pair_targets = count(area & targets);
    on_.blasted |= area;
  }

  // Finds where runs will have room once the obstacles are gone.
  M3_FN void count_later_room() {
    const u128 open = scene_.matchable | scene_.movable | scene_.empty | obstacles_.cells();
    const Triples<u128> room = grid_.room_in(open);
    const u128 in_rows = grid_.in_rows(room);
    const u128 in_columns = grid_.in_columns(room);
    in_.cells_to_open = count((in_rows | in_columns) & ~on_.active);
    in_.frontier_layers = obstacles_.total(reached_);
    in_.isolated_hits = hits_.total(~(in_rows | in_columns));
    in_.one_way_hits = hits_.total(in_rows ^ in_columns);
    in_.central_hits = hits_.total(grid_.crossings(room));
  }

  // Counts what the next refill, match or blast may set off.
  M3_FN void count_surroundings() {
    const u128 targets = aims_ | scene_.routes;
    in_.matches_near_targets = count(landings_ & grid_.grown(targets));
    in_.stirred_cells = count(on_.stirred & on_.active);
    in_.stirred_targets = count(on_.stirred & targets);

    const u128 blanks = scene_.blanks;
    const u128 by_blanks = grid_.grown(blanks);
    in_.blank_pairs =
        count(blanks & blanks >> 1 & grid_.has_right()) + count(blanks & blanks >> w_);
    in_.layers_by_blanks = obstacles_.total(by_blanks);
    M3_NO_UNROLL
    for (int color = 0; color < grid_.colors; color++) {
      const int pieces = count(scene_.colors.of_color(color) & on_.active);
      in_.color_clumping += pieces * pieces;
    }
    in_.color_clumping /= 8;

    in_.blasted_targets = count(on_.blasted & targets);
    const u128 specials = scene_.blasting_specials();
    if (!specials) return;
    const u128 near_beams = grid_.rows_of(grid_.grown(scene_.row_striped & on_.active)) |
                            grid_.columns_of(grid_.grown(scene_.column_striped & on_.active));
    in_.specials_by_blanks = count(specials & by_blanks);
    in_.specials_with_friends = count(specials & on_.paired);
    in_.targets_near_beams = count(near_beams & targets);
    in_.hits_in_range = hits_.total(on_.in_range);
  }

  // A rough total over all goals, in quarters of a hit.
  M3_FN void add_up_work() {
    const int hits = greatest(in_.hits - in_.spare_tiles, any(aims_));
    in_.work = 4 * hits + 4 * in_.remote_hits + 8 * in_.tiles_to_come + in_.score_left / 2 +
               2 * in_.collect_left + 6 * (in_.exit_distances + in_.distances_to_come) +
               4 * (in_.piece_work + in_.piece_work_lacking);
  }

  // A logarithm hides how much each further piece or layer is worth, so the network also gets some
  // counts in proportion. Each step makes an ordinary count a few times 2^kActivationBits.
  M3_FN void scale_linear_inputs() {
    const auto scaled = [](int number, int step) {
      return least(least(number, kLargestLinear) * step, kLargestLinear);
    };
    in_.linear_moves = scaled(in_.moves, 160);
    in_.linear_work = scaled(in_.work, 4);
    in_.linear_aims = scaled(in_.aims, 100);
    in_.linear_hits = scaled(in_.hits, 32);
    in_.linear_layers = scaled(in_.block_layers + in_.cover_layers + in_.wall_layers, 40);
    in_.linear_distances = scaled(in_.exit_distances + in_.distances_to_come, 100);
    in_.linear_collect = scaled(in_.collect_left, 32);
    in_.linear_blanks = scaled(in_.blanks, 128);
    in_.linear_easy_blanks = scaled(in_.easy_blanks, 160);
    in_.linear_pairs = scaled(in_.paired_pieces, 128);
    in_.linear_matches = scaled(in_.matches, 256);
    in_.linear_earning = scaled(in_.fours + 2 * in_.crosses + 4 * in_.fives, 300);
    in_.linear_specials = scaled(in_.striped + 2 * in_.wrapped + 4 * in_.color_bombs, 300);
    in_.linear_in_range = scaled(in_.targets_in_range, 200);
    in_.linear_blasted = scaled(in_.blasted_targets, 160);
    in_.linear_urgency = scaled(in_.cold_urgency, 128);
  }

  const SceneGrid& grid_;
  const Scene& scene_;
  ValueInputs& in_;
  const int w_;

  Prospects on_;
  // Reached cells are active, or beside one that is.
  u128 in_columns_, reached_;
  // A match's landing is the cell that its swap fills. It splashes the blocks beside what it
  // strikes.
  u128 landings_, splashed_;
  Layers obstacles_, hits_;
  // No match can hit a remote aim as the board is now.
  u128 aims_, remote_;
};

}  // namespace match3
