// What differs between AVX2 and AVX-512, for registers of M3_WORDS words of 64 bits:
//   occupied(bits)                      a bit for each word that is not 0
//   packed(words, kept)                 the words whose bit is set, moved to the front
//   with(plane, cells, value, index)    the plane, and the cells where that bit of the value is set
#pragma once

#include <immintrin.h>

#include "../../../../kernels/base/bits.h"

namespace match3 {
namespace {

constexpr int kWords = M3_WORDS;
using Register = u64 __attribute__((vector_size(8 * kWords)));

#if M3_WORDS == 8

using Signed = __m512i;
#define M3_INTRINSIC(name, a, b) Register(_mm512_##name(Signed(a), Signed(b)))

M3_FN u32 occupied(Register bits) { return _mm512_test_epi64_mask(Signed(bits), Signed(bits)); }
M3_FN bool any(Register bits) { return occupied(bits); }

M3_FN Register packed(Register words, u32 kept) {
  return Register(_mm512_mask_compress_epi64(Signed(words), kept, Signed(words)));
}

M3_FN Register with(Register plane, Register cells, Register value, int index) {
  const __mmask8 set = _mm512_test_epi64_mask(Signed(value), _mm512_set1_epi64(1 << index));
  return Register(_mm512_mask_or_epi64(Signed(plane), set, Signed(plane), Signed(cells)));
}

#else

using Signed = __m256i;
#define M3_INTRINSIC(name, a, b) Register(_mm256_##name(Signed(a), Signed(b)))

M3_FN u32 occupied(Register bits) { return _mm256_movemask_pd(__m256d(bits == 0)) ^ 15; }
M3_FN bool any(Register bits) { return !_mm256_testz_si256(Signed(bits), Signed(bits)); }

// For each set of words, the indexes of their 32-bit halves.
#define M3_WORD(i) (2 * i | u64(2 * i + 1) << 32)
constexpr u64 k0 = M3_WORD(0), k1 = M3_WORD(1), k2 = M3_WORD(2), k3 = M3_WORD(3);
#undef M3_WORD
constexpr Register kPackOrders[16] = {
    {},   {k0},     {k1},     {k0, k1},     {k2},     {k0, k2},     {k1, k2},     {k0, k1, k2},
    {k3}, {k0, k3}, {k1, k3}, {k0, k1, k3}, {k2, k3}, {k0, k2, k3}, {k1, k2, k3}, {k0, k1, k2, k3}};

M3_FN Register packed(Register words, u32 kept) {
  return M3_INTRINSIC(permutevar8x32_epi32, words, kPackOrders[kept]);
}

M3_FN Register with(Register plane, Register cells, Register value, int index) {
  return Register(
      _mm256_blendv_pd(__m256d(plane), __m256d(plane | cells), __m256d(value << (63 - index))));
}

#endif

// A distance of 64 or more leaves 0.
M3_FN Register shifted_left(Register a, Register b) { return M3_INTRINSIC(sllv_epi64, a, b); }
M3_FN Register shifted_right(Register a, Register b) { return M3_INTRINSIC(srlv_epi64, a, b); }

// The limit must be below 2^32.
M3_FN Register high_product(Register word, Register limit) {
  const Register low = M3_INTRINSIC(mul_epu32, word, limit);
  return (M3_INTRINSIC(mul_epu32, word >> 32, limit) + (low >> 32)) >> 32;
}

constexpr u64 kEachByte = 0x0101010101010101;

M3_FN Register sum_of_bytes(Register bytes) { return M3_INTRINSIC(sad_epu8, bytes, Register{}); }

// Looks up each half byte.
M3_FN Register counts_of_bytes(Register bits) {
  Register table = {};
  for (int i = 0; i < kWords; i++) table[i] = 0x0302020102010100 + i % 2 * kEachByte;
  return M3_INTRINSIC(shuffle_epi8, table, bits & 15 * kEachByte) +
         M3_INTRINSIC(shuffle_epi8, table, bits >> 4 & 15 * kEachByte);
}

M3_FN Register count(Register bits) { return sum_of_bytes(counts_of_bytes(bits)); }

// Copies each word's lowest byte into all eight.
M3_FN Register spread(Register words) {
  Register order = {};
  for (int i = 0; i < kWords; i++) order[i] = i % 2 * 8 * kEachByte;
  return M3_INTRINSIC(shuffle_epi8, words, order);
}

// bits.h's nth_index. The byte that holds the bit comes after those whose running count is at most
// n, and the bit is found within it in the same way.
M3_FN Register nth_index(Register bits, Register n) {
  using Bytes = signed char __attribute__((vector_size(sizeof(Register))));
  const Register counts = counts_of_bytes(bits);
  Register running = counts + (counts << 8);
  running += running << 16;
  running += running << 32;
  const Register later = Register(Bytes(running) > Bytes(spread(n)));
  const Register skipped = sum_of_bytes(~later & 8 * kEachByte);
  running = counts_of_bytes(spread(shifted_right(bits, skipped)) & 0xff7f3f1f0f070301);
  const Bytes left = Bytes(spread(n - sum_of_bytes(~later & counts)));
  return skipped + sum_of_bytes(~Register(Bytes(running) > left) & kEachByte);
}

#undef M3_INTRINSIC

}  // namespace
}  // namespace match3
