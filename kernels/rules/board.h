// Boards as bitboards. Bit r * cols + c is the cell at row r, column c.
#pragma once

#include "../base/bits.h"

namespace match3 {

constexpr int kMaxColors = 7;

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

// The board of any level. Numbers are bit-sliced, with the lowest bit in the first plane.
struct FullBoard : Board<u128> {
  // For a piece with a color: 0 plain, 1 row-striped, 2 column-striped, 3 wrapped, 4 countdown
  // bomb. With none: 1 color bomb, 2 swirl, 3 ingredient, 5 to 7 armed with 3×3, 5×5 or a color.
  // New pieces are 0 or 4 until they get their color; blanks are 0.
  u128 kind[3];
  u128 pieces, locked;
  u128 obstacle[3];  // 1 to 5 layers of frosting, or 7 for chocolate
  u128 jelly[2];     // at least one layer, and two
  u128 timer[7];
  Remaining left;

  M3_FN u128 row_striped() const { return colors.colored() & kind[0] & ~kind[1]; }
  M3_FN u128 column_striped() const { return colors.colored() & ~kind[0] & kind[1]; }
  M3_FN u128 wrapped() const { return colors.colored() & kind[0] & kind[1]; }
  M3_FN u128 countdown_bombs() const { return kind[2] & ~kind[0] & ~kind[1]; }
  M3_FN u128 color_bombs() const { return ~colors.colored() & kind[0] & ~kind[1] & ~kind[2]; }
  M3_FN u128 swirls() const { return ~colors.colored() & ~kind[0] & kind[1] & ~kind[2]; }
  M3_FN u128 ingredients() const { return ~colors.colored() & kind[0] & kind[1] & ~kind[2]; }
  M3_FN u128 armed() const { return kind[2] & (kind[0] | kind[1]); }
  M3_FN u128 specials() const { return (colors.colored() & (kind[0] | kind[1])) | color_bombs(); }
  M3_FN u128 loose() const { return pieces & ~locked; }
  M3_FN u128 obstacles() const { return obstacle[0] | obstacle[1] | obstacle[2]; }
  M3_FN u128 chocolate() const { return obstacle[0] & obstacle[1] & obstacle[2]; }
};

// The codes in FullBoard::kind.
constexpr int kRowStriped = 1, kColumnStriped = 2, kWrapped = 3, kCountdownBomb = 4;
constexpr int kColorBomb = 1, kSwirl = 2, kIngredient = 3;
constexpr int kArmedSmall = 5, kArmedLarge = 6, kArmedColor = 7;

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
