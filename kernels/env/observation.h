// What an agent sees of a board: a stack of planes, each with a small number for every cell.
// internal/env/planes lists them, and internal/env/packed has the reference for what they hold.
#pragma once

#include "../gen/planes.h"
#include "../rules/full.h"
#include "../rules/plain.h"

namespace match3 {

// A cell shows `base` plus the number whose bit i is in slice i, or -1 if it is one of the holes.
// No bit may be set in both `base` and that number.
template <class Bits, int kMaxDepth>
struct Plane {
  Bits slice[kMaxDepth];
  int depth;  // the slices in use
  int base = 0;
  Bits holes = 0;
  float scale = 1;  // what a network multiplies the number by

  // The values of eight cells from `first` on, a byte each.
  M3_FN u64 eight(int first) const {
    u64 bytes = kMaxDepth > 1 ? spread(u64(holes >> first)) * 0xff | base * kEachByte : 0;
    M3_UNROLL
    for (int i = 0; i < kMaxDepth; i++) {
      if (i < depth) bytes |= spread(u64(slice[i] >> first)) << i;
    }
    return bytes;
  }

  M3_FN float scaled(int8_t value) const { return kMaxDepth > 1 && value < 0 ? -1 : value * scale; }

 private:
  static constexpr u64 kEachByte = 0x0101010101010101;

  // Moves bit i to the bottom of byte i.
  M3_FN static u64 spread(u8 bits) {
    const u64 own_bits = bits * kEachByte & 0x8040201008040201;
    return (own_bits + 0x7f7f7f7f7f7f7f7f) >> 7 & kEachByte;
  }
};

// Plain levels.

template <class Shape>
M3_FN int plane_count(const PlainRules<Shape>& rules) {
  return rules.colors + kPlainPlanes;
}

template <class Shape, class Bits>
M3_FN Plane<Bits, 1> plane_at(const PlainRules<Shape>& rules, const Board<Bits>& board, int index) {
  return {{index < rules.colors ? board.colors.of_color(index) : rules.cells_of(board.legal)}, 1};
}

template <class Shape>
M3_FN constexpr int compact_plane_count(const PlainRules<Shape>&) {
  return 1;
}

template <class Shape, class Bits>
M3_FN Plane<Bits, 3> compact_plane_at(const PlainRules<Shape>&, const Board<Bits>& board, int) {
  return {{board.colors.plane[0], board.colors.plane[1], board.colors.plane[2]}, 3};
}

// Full levels.

constexpr int kValueBits = 7;
static_assert(kMaxPlaneValue < 1 << kValueBits && kTimerBits <= kValueBits);

using FullPlane = Plane<u128, kValueBits>;

M3_FN FullPlane one_on(u128 cells) { return {{cells}, 1}; }
M3_FN FullPlane everywhere(int value) { return {{}, 0, value}; }

// Rounded up, so that only a goal that is met shows 0.
M3_FN int percent_left(i64 left, i64 goal) { return left ? int((100 * left - 1) / goal) + 1 : 0; }

M3_FN FullPlane frosting_layers(const FullBoard& board) {
  static_assert(kFrosting == 1, "its code serves as its layers");
  FullPlane plane = {{}, kObstacleBits};
  M3_UNROLL
  for (int i = 0; i < kObstacleBits; i++) plane.slice[i] = board.obstacle[i] & ~board.chocolate();
  return plane;
}

M3_FN FullPlane bomb_timers(const LevelData& level, const FullBoard& board) {
  FullPlane plane = {{}, level.timer_bits};
  M3_UNROLL
  for (int i = 0; i < kTimerBits; i++) plane.slice[i] = board.timer[i];
  return plane;
}

M3_FN FullPlane left_to_collect(const LevelData& level, const FullBoard& board) {
  FullPlane plane = {{}, level.collect_goal ? kValueBits : 0};
  M3_UNROLL
  for (int color = 0; color < kMaxColors; color++) {
    const int goal = level.start.left.collect[color];
    if (!goal) continue;
    write(plane.slice, board.colors.of_color(color), percent_left(board.left.collect[color], goal));
  }
  return plane;
}

// A row of the table that has no case here fails the host's build.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wswitch"

// A plane's values, without its holes and its scale.
M3_FN FullPlane values_of(const FullRules& rules, const FullBoard& board, PlaneName name) {
  const Remaining& left = board.left;
  const Remaining& goals = rules.level.start.left;
  switch (name) {
    case PlaneName::kSwaps:
      return one_on(rules.cells_of(board.legal));
    case PlaneName::kRowStriped:
      return one_on(board.row_striped());
    case PlaneName::kColumnStriped:
      return one_on(board.column_striped());
    case PlaneName::kWrapped:
      return one_on(board.wrapped());
    case PlaneName::kCountdownBomb:
      return one_on(board.countdown_bombs());
    case PlaneName::kColorBomb:
      return one_on(board.color_bombs());
    case PlaneName::kSwirl:
      return one_on(board.swirls());
    case PlaneName::kIngredient:
      return one_on(board.ingredients());
    case PlaneName::kLock:
      return one_on(board.locked);
    case PlaneName::kChocolate:
      return one_on(board.chocolate());
    case PlaneName::kExit:
      return one_on(rules.level.exits);
    case PlaneName::kFrosting:
      return frosting_layers(board);
    case PlaneName::kJelly:
      return {{board.jelly[0] ^ board.jelly[1], board.jelly[1]}, 2};
    case PlaneName::kTimer:
      return bomb_timers(rules.level, board);
    case PlaneName::kMoves:
      return everywhere(least(left.moves, kMaxPlaneValue));
    case PlaneName::kScoreGoal:
      return everywhere(percent_left(left.score, goals.score));
    case PlaneName::kIngredientGoal:
      return everywhere(percent_left(left.ingredients, goals.ingredients));
    case PlaneName::kCollectGoal:
      return left_to_collect(rules.level, board);
  }
  return {};
}

#pragma GCC diagnostic pop

M3_FN FullPlane with_holes(const FullRules& rules, FullPlane plane) {
  plane.holes = rules.cells & ~rules.level.playable;
  return plane;
}

M3_FN FullPlane color_plane(const FullRules& rules, const FullBoard& board, int color) {
  return with_holes(rules, one_on(board.colors.of_color(color)));
}

M3_FN FullPlane named_plane(const FullRules& rules, const FullBoard& board, PlaneName name) {
  FullPlane plane = with_holes(rules, values_of(rules, board, name));
  plane.scale = scale_of(name);
  return plane;
}

M3_FN int plane_count(const FullRules& rules) { return rules.colors + kFullPlanes; }

M3_FN FullPlane plane_at(const FullRules& rules, const FullBoard& board, int index) {
  if (index < rules.colors) return color_plane(rules, board, index);
  return named_plane(rules, board, PlaneName(index - rules.colors));
}

M3_FN constexpr int compact_plane_count(const FullRules&) { return kCompactPlanes; }

M3_FN FullPlane compact_kinds(const FullRules& rules, const FullBoard& board) {
  constexpr int kDepth = 3;
  static_assert(kCompactKinds < 1 << kDepth);
  FullPlane plane = {{}, kDepth};
  M3_UNROLL
  for (int value = 1; value <= kCompactKinds; value++) {
    write(plane.slice, values_of(rules, board, folded_plane(value)).slice[0], value);
  }
  return plane;
}

M3_FN FullPlane compact_plane_at(const FullRules& rules, const FullBoard& board, int index) {
  const u128(&colors)[3] = board.colors.plane;
  if (index == 0) return with_holes(rules, {{colors[0], colors[1], colors[2]}, 3});
  if (index < kFirstKeptPlane) return with_holes(rules, compact_kinds(rules, board));
  return named_plane(rules, board, kept_plane(index));
}

}  // namespace match3
