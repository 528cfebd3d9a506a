// What PTX's arithmetic means, where C++ has no operator for it or gives it another meaning.
// Standard headers are left out to keep the translated code quick to compile.
#pragma once

#include "types.h"

namespace standin {

template <class T>
constexpr u32 kWidth = 8 * sizeof(T);
template <class T>
constexpr bool kSigned = T(-1) < T(0);
template <class T>
constexpr u64 kAllBits = ~u64(0) >> (64 - kWidth<T>);
template <class T>
constexpr T kLargest = T(kAllBits<T> >> kSigned<T>);
template <class T>
constexpr T kSmallest = T(~kLargest<T>);

// Integers.

template <class T>
STANDIN_INLINE u64 mul_wide(T a, T b) {
  return u64(a) * u64(b);
}

template <class T>
STANDIN_INLINE T mul_hi(T a, T b) {
  using u128 = unsigned __int128;
  if constexpr (sizeof(T) == 8) return u128(a) * u128(b) >> 64;
  return mul_wide(a, b) >> kWidth<T> % 64;
}

// Division by zero does not trap on a GPU; its result is unspecified.
template <class T>
STANDIN_INLINE T quotient(T a, T b) {
  if (b == 0) return poison<T>;
  return kSigned<T> && b == T(-1) ? -a : a / b;
}

template <class T>
STANDIN_INLINE T remainder(T a, T b) {
  if (b == 0) return poison<T>;
  return kSigned<T> && b == T(-1) ? 0 : a % b;
}

template <class T>
STANDIN_INLINE T add_carrying(T a, T b, bool carry_in, bool& carry_out) {
  __int128 sum = carry_in;
  sum += u64(a) & kAllBits<T>;
  sum += u64(b) & kAllBits<T>;
  carry_out = sum >> kWidth<T>;
  return sum;
}

template <class To>
To clamp_to(__int128 value) {
  return value < kSmallest<To> ? kSmallest<To> : value > kLargest<To> ? kLargest<To> : To(value);
}

// Bits. A shift by the width or more moves every bit out, where x86 would wrap the count.

template <class T>
STANDIN_INLINE T shl(T a, u32 count) {
  return count < kWidth<T> ? a << count : 0;
}

template <class T>
STANDIN_INLINE T shr(T a, u32 count) {
  return count < kWidth<T> ? a >> count : a < 0 ? -1 : 0;
}

STANDIN_INLINE u64 join(u32 low, u32 high) { return u64(high) << 32 | low; }

STANDIN_INLINE u64 low_bits(u32 count) { return shl(u64(1), count) - 1; }

template <class T>
STANDIN_INLINE u32 clz(T a) {
  return a ? __builtin_clzl(a) - (64 - kWidth<T>) : kWidth<T>;
}

// The place of the highest bit that is not a sign bit, or all ones.
template <class T>
STANDIN_INLINE u32 bfind(T a) {
  return 63 - clz(u64(a < 0 ? ~a : a));
}

template <class T>
STANDIN_INLINE u32 bfind_shiftamt(T a) {
  u32 place = bfind(a);
  return place == ~0u ? place : kWidth<T> - 1 - place;
}

template <class T>
T brev(T a) {
  u64 x = __builtin_bswap64(a);
  x = (x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f);
  x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
  x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
  return x >> (64 - kWidth<T>);
}

template <class T>
STANDIN_INLINE T bfe(T a, u32 start, u32 length) {
  start &= 0xff;
  length &= 0xff;
  u64 field = u64(shr(a, start)) & low_bits(length);
  bool negative = kSigned<T> && length > 0 && (shr(a, start + length - 1) & 1);
  return negative ? field | ~low_bits(length) : field;
}

template <class T>
STANDIN_INLINE T bfi(T field, T into, u32 start, u32 length) {
  T mask = shl(T(low_bits(length & 0xff)), start & 0xff);
  return (into & ~mask) | (shl(field, start & 0xff) & mask);
}

// Each nibble of the selector picks a byte; its top bit asks for that byte's sign instead.
inline u32 prmt(u32 a, u32 b, u32 selector) {
  u32 result = 0;
  for (u32 i = 0; i < 4; i++, selector >>= 4) {
    s8 byte = join(a, b) >> 8 * (selector & 7);
    result |= u32(u8(selector & 8 ? byte >> 7 : byte)) << 8 * i;
  }
  return result;
}

inline u32 lop3(u32 a, u32 b, u32 c, u32 truth_table) {
  u32 result = 0;
  for (u32 row = 0; row < 8; row++) {
    if (truth_table >> row & 1)
      result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  }
  return result;
}

// Floating point.

STANDIN_INLINE f32 fma(f32 a, f32 b, f32 c) { return __builtin_fmaf(a, b, c); }
STANDIN_INLINE f64 fma(f64 a, f64 b, f64 c) { return __builtin_fma(a, b, c); }
STANDIN_INLINE f32 sqrt(f32 a) { return __builtin_sqrtf(a); }
STANDIN_INLINE f64 sqrt(f64 a) { return __builtin_sqrt(a); }

template <class T>
STANDIN_INLINE T round_even(T a) {
  return __builtin_nearbyint(a);
}

template <class T>
STANDIN_INLINE T round_down(T a) {
  return __builtin_floor(a);
}

template <class T>
STANDIN_INLINE T round_up(T a) {
  return __builtin_ceil(a);
}

// A NaN loses to a number, and -0 is below +0.
template <class T>
T float_min(T a, T b) {
  return a < b || b != b || (a == b && __builtin_signbit(a)) ? a : b;
}

template <class T>
T float_max(T a, T b) {
  return a > b || b != b || (a == b && !__builtin_signbit(a)) ? a : b;
}

// .ftz: a subnormal becomes a zero of its sign.
template <class T>
T flush(T a) {
  constexpr T smallest_normal = sizeof(T) == 4 ? __FLT_MIN__ : __DBL_MIN__;
  return a > -smallest_normal && a < smallest_normal ? __builtin_copysign(0, a) : a;
}

// .sat: clamps to [+0, 1], and a NaN becomes +0.
template <class T>
T saturate(T a) {
  return a > 1 ? 1 : a > 0 ? a : 0;
}

// Truncates and clamps. A NaN gives zero, or the top bit alone if either type has 64 bits.
template <class To, class From>
To to_integer(From a) {
  if (a != a) return sizeof(From) == 8 || sizeof(To) == 8 ? To(u64(1) << (kWidth<To> - 1)) : 0;
  return a <= From(kSmallest<To>) ? kSmallest<To> : a >= From(kLargest<To>) ? kLargest<To> : To(a);
}

// Rounds to the nearest bf16, and a tie to the even one.
STANDIN_INLINE u32 to_bf16(f32 a) {
  u32 raw = bits<u32>(a);
  return a != a ? 0x7fff : (raw + 0x7fff + (raw >> 16 & 1)) >> 16;
}

// Directed rounding sets the x86 control register around one operation. Passing its sources and
// result through opaque keeps the compiler from folding the operation or moving it out.

enum Rounding : u32 { kNearest, kDownward, kUpward, kTowardZero };

template <class T>
STANDIN_INLINE T opaque(T value) {
  asm volatile("" : "+m"(value));
  return value;
}

STANDIN_INLINE void begin_rounding(Rounding mode) {
  u32 control = 0x1f80 | mode << 13;  // with every exception masked
  asm volatile("ldmxcsr %0" : : "m"(control));
}

template <class T>
STANDIN_INLINE T end_rounding(T result) {
  result = opaque(result);
  begin_rounding(kNearest);
  return result;
}

// Which lane a shuffle reads. `bounds` holds a clamp in bits 0-4 and a segment mask in bits 8-12.

struct ShuffleSource {
  u32 lane;
  bool in_range;
};

inline s32 shuffle_limit(u32 lane, u32 bounds) {
  u32 segment = bounds >> 8 & 31;
  return (lane & segment) | (bounds & 31 & ~segment);
}

inline ShuffleSource shuffle_within_limit(u32 lane, s32 source, u32 bounds) {
  bool in_range = source <= shuffle_limit(lane, bounds);
  return {in_range ? source : lane, in_range};
}

inline ShuffleSource shfl_up(u32 lane, u32 distance, u32 bounds) {
  s32 source = lane - (distance & 31);
  bool in_range = source >= shuffle_limit(lane, bounds);
  return {in_range ? source : lane, in_range};
}

inline ShuffleSource shfl_down(u32 lane, u32 distance, u32 bounds) {
  return shuffle_within_limit(lane, lane + (distance & 31), bounds);
}

inline ShuffleSource shfl_bfly(u32 lane, u32 flip, u32 bounds) {
  return shuffle_within_limit(lane, lane ^ (flip & 31), bounds);
}

inline ShuffleSource shfl_idx(u32 lane, u32 index, u32 bounds) {
  u32 segment = bounds >> 8 & 31;
  return shuffle_within_limit(lane, (lane & segment) | (index & 31 & ~segment), bounds);
}

}  // namespace standin
