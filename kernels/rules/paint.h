// paint(colors, open, color_count, chance) gives a new color to each of the `open` cells, which
// have none, in scan order. A GPU and a CPU with BMI2 each have a faster way to the same colors.
#pragma once

#include "../base/chance.h"
#include "board.h"

namespace match3 {

// Takes the next digit from a fraction, and returns its color's code.
template <class Word>
M3_FN Word next_code(Word& fraction, u32 color_count) {
  fraction = (fraction & ((u64(1) << kFractionBits) - 1)) * color_count;
  return (fraction >> kFractionBits) + 1;
}

template <class Bits, class Word>
M3_FN void paint_each_cell(Colors<Bits>& colors, Bits open, u32 color_count,
                           StreamOf<Word>& chance) {
  while (any(open)) {
    Word fraction = chance.word_for(open);
    int left = kColorsPerWord;
    M3_NO_UNROLL
    do {
      const Bits cell = lowest(open);
      write(colors.plane, cell, next_code(fraction, color_count));
      open ^= cell;
    } while (any(open) && --left);
  }
}

template <class Bits, class Word>
M3_FN void paint(Colors<Bits>& colors, Bits open, u32 color_count, StreamOf<Word>& chance) {
  paint_each_cell(colors, open, color_count, chance);
}

#ifdef __CUDACC__

// A GPU works on 32 bits at a time, so each register of a set has a loop of its own.
template <class Bits>
M3_FN void paint(Colors<Bits>& colors, Bits open, u32 color_count, Stream& chance) {
  constexpr int kRegisters = sizeof(Bits) / sizeof(u32);
  u32 planes[3][kRegisters];
  u32 cells[kRegisters];
  memcpy(planes, colors.plane, sizeof planes);
  memcpy(cells, &open, sizeof cells);
  M3_NO_UNROLL
  while (any(open)) {
    u64 fraction = chance.word();
    int left = kColorsPerWord;
    M3_UNROLL
    for (int r = 0; r < kRegisters; r++) {
      M3_NO_UNROLL
      for (; cells[r] && left; left--) {
        const u32 code = next_code(fraction, color_count);
        const u32 cell = lowest(cells[r]);
        M3_UNROLL
        for (int p = 0; p < 3; p++) planes[p][r] += cell * (code >> p & 1);
        cells[r] ^= cell;
      }
    }
    memcpy(&open, cells, sizeof cells);
  }
  memcpy(colors.plane, planes, sizeof planes);
}

#elif defined(M3_HAS_AVX2)

// For each count of colors, and each number of three digits in that base: the three planes of its
// colors' codes, 16 bits apart.
struct DigitPlanes {
  u64 of[kMaxColors + 1][kMaxColors * kMaxColors * kMaxColors] = {};

  constexpr DigitPlanes() {
    for (int base = 1; base <= kMaxColors; base++) {
      for (int number = 0; number < base * base * base; number++) {
        const u64 first = planes_of(number / base / base);
        const u64 second = planes_of(number / base % base);
        const u64 third = planes_of(number % base);
        of[base][number] = first | second << 1 | third << 2;
      }
    }
  }

  static constexpr u64 planes_of(int color) {
    const u64 code = color + 1;
    return (code & 1) | (code >> 1 & 1) << 16 | (code >> 2) << 32;
  }
};

inline constexpr DigitPlanes kDigitPlanes;

// Finds all the colors of a word and deposits them, with no branch on the number of cells.
template <class Bits>
M3_FN void paint(Colors<Bits>& colors, Bits open, u32 color_count, Stream& chance) {
  if (!deposits_fast()) return paint_each_cell(colors, open, color_count, chance);
  const u64 cube = color_count * color_count * color_count;
  while (any(open)) {
    u64 fraction = chance.word() << (64 - kFractionBits);
    u64 planes = 0;
    M3_UNROLL
    for (int first = 0; first < kColorsPerWord; first += 3) {
      planes |= kDigitPlanes.of[color_count][high_product(fraction, cube)] << first;
      fraction *= cube;
    }
    const Bits cells = deposit((1 << kColorsPerWord) - 1, open);
    M3_UNROLL
    for (int p = 0; p < 3; p++) colors.plane[p] |= deposit(planes >> 16 * p, cells);
    open ^= cells;
  }
}

#endif

}  // namespace match3
