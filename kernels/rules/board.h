// Boards as bitboards. Bit r * cols + c is the cell at row r, column c.
#pragma once

#include "../base/bits.h"
#include "../gen/pieces.h"

namespace match3 {

// Bit i of a cell's code is in plane i. The code is the color plus one, or 0 for no color.
template <class Bits>
struct Colors {
  Bits plane[3];

  M3_FN Bits colored() const { return plane[0] | plane[1] | plane[2]; }

  M3_FN Bits of_color(int color) const {
    Bits cells = ~Bits(0);
    M3_UNROLL
    for (int i = 0; i < 3; i++) cells &= (color + 1) >> i & 1 ? plane[i] : ~plane[i];
    return cells;
  }

  // The cells whose color is that of the cell `distance` bits further on.
  M3_FN Bits same(int distance) const {
    Bits differs = 0;
    M3_UNROLL
    for (int i = 0; i < 3; i++) differs |= plane[i] ^ plane[i] >> distance;
    return colored() & ~differs;
  }
};

// A set of swaps, each marked on its upper or left cell.
template <class Bits>
struct Swaps {
  Bits right, down;

  M3_FN bool any() const { return (right | down) != 0; }
  M3_FN Bits toward(bool downward) const {
    return right ^ ((right ^ down) & all_if<Bits>(downward));
  }
  M3_FN Swaps operator|(Swaps other) const { return {right | other.right, down | other.down}; }
  M3_FN int size() const { return count(right) + count(down); }

  // Takes out the swap with the lowest action, and returns it as a set of one.
  M3_FN Swaps take_first() {
    const Swaps first = {lowest(right), lowest(down) & all_if<Bits>(!right)};
    right ^= first.right;
    down ^= first.down;
    return first;
  }
};

// A plain board at rest with its legal swaps: what envs and replay buffers store. Go's
// packed.Layout describes the same bytes.
template <class Bits>
struct Board {
  Colors<Bits> colors;
  Swaps<Bits> legal;
};

// What a game has left to do, and the moves it has left to do it in. No count goes below 0.
struct Remaining {
  i32 moves, score, ingredients;
  u16 collect[kMaxColors + 3];
};

// The cells where the lowest kPlanes bits of a bit-sliced number are those of kValue.
template <int kValue, int kPlanes>
M3_FN u128 equal_to(const u128* planes) {
  u128 cells = ~u128(0);
  M3_UNROLL
  for (int i = 0; i < kPlanes; i++) cells &= kValue >> i & 1 ? planes[i] : ~planes[i];
  return cells;
}

// The board of any level. Numbers are bit-sliced, with the lowest bit in the first plane.
// gen/pieces.h has the codes of kinds and obstacles.
struct FullBoard : Board<u128> {
  // New pieces are kPlain or kCountdownBomb until they get their color; blanks are kPlain.
  u128 kind[kKindBits];
  u128 pieces, locked;
  u128 obstacle[kObstacleBits];
  u128 jelly[2];  // at least one layer, and two
  u128 timer[kTimerBits];
  Remaining left;

  // Two bits tell the colored specials apart, and no colorless piece has a countdown bomb's code.
  M3_FN u128 row_striped() const { return colors.colored() & equal_to<kRowStriped, 2>(kind); }
  M3_FN u128 column_striped() const { return colors.colored() & equal_to<kColumnStriped, 2>(kind); }
  M3_FN u128 wrapped() const { return colors.colored() & equal_to<kWrapped, 2>(kind); }
  M3_FN u128 countdown_bombs() const { return equal_to<kCountdownBomb, kKindBits>(kind); }
  M3_FN u128 color_bombs() const { return colorless<kColorBomb>(); }
  M3_FN u128 swirls() const { return colorless<kSwirl>(); }
  M3_FN u128 ingredients() const { return colorless<kIngredient>(); }
  M3_FN u128 armed() const { return kind[2] & (kind[0] | kind[1]); }
  M3_FN u128 specials() const { return (colors.colored() & (kind[0] | kind[1])) | color_bombs(); }
  M3_FN u128 not_plain() const { return kind[0] | kind[1] | kind[2]; }
  M3_FN u128 loose() const { return pieces & ~locked; }
  M3_FN u128 obstacles() const { return obstacle[0] | obstacle[1] | obstacle[2]; }
  M3_FN u128 chocolate() const { return equal_to<kChocolate, kObstacleBits>(obstacle); }

  template <int kCode>
  M3_FN u128 colorless() const {
    return ~colors.colored() & equal_to<kCode, kKindBits>(kind);
  }
};

// To save instructions, the rules and search often test single bits of `kind` and `obstacle`. That
// is right only for the codes that are in use today.
static_assert(kColoredCodes == 0b11111 && kColorlessCodes == 0b11101110 &&
                  kObstacleCodes == 0b10111110,
              "a code is new: check every use of kind[] and obstacle[], and then change this");

template <class Packed>
M3_FN void copy_board(Packed& to, const Packed& from) {
#ifdef M3_HAS_AVX2
  if constexpr (sizeof(Packed) == sizeof(FullBoard)) return copy_in_vectors(to, from);
#endif
  to = from;
}

// The rest work on all the planes of a bit-sliced number at once.

template <class Bits, int kPlanes>
M3_FN void clear(Bits (&planes)[kPlanes], Bits cells) {
  M3_UNROLL
  for (int i = 0; i < kPlanes; i++) planes[i] &= ~cells;
}

// The cells must hold 0.
template <class Bits, int kPlanes>
M3_FN void write(Bits (&planes)[kPlanes], Bits cells, u32 value) {
  M3_UNROLL
  for (int i = 0; i < kPlanes; i++) planes[i] |= cells & all_if<Bits>(value >> i & 1);
}

template <class Bits, int kPlanes>
M3_FN void decrement(Bits (&planes)[kPlanes], Bits cells) {
  M3_UNROLL
  for (int i = 0; i < kPlanes; i++) cells &= planes[i] ^= cells;
}

// Exchanges each of the cells with the one `distance` bits further on.
template <class Bits, int kPlanes, class Distance>
M3_FN void exchange(Bits (&planes)[kPlanes], Bits cells, Distance distance, int used = kPlanes) {
  M3_UNROLL
  for (int i = 0; i < kPlanes; i++) {
    if (i >= used) break;
    const Bits differs = (planes[i] ^ planes[i] >> distance) & cells;
    planes[i] ^= differs | differs << distance;
  }
}

// Moves the cells' values `distance` bits further on, to cells that hold 0.
template <class Bits, int kPlanes>
M3_FN void carry(Bits (&planes)[kPlanes], Bits cells, int distance, int used = kPlanes) {
  M3_UNROLL
  for (int i = 0; i < kPlanes; i++) {
    if (i >= used) break;
    const Bits moving = planes[i] & cells;
    planes[i] = (planes[i] ^ moving) | moving << distance;
  }
}

}  // namespace match3
