// PTX's types under their own names, and the value that marks what was never written.
#pragma once

#define STANDIN_INLINE [[gnu::always_inline]] inline

namespace standin {

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long;
using s8 = signed char;
using s16 = short;
using s32 = int;
using s64 = long;
using b8 = u8;
using b16 = u16;
using b32 = u32;
using b64 = u64;
using f32 = float;
using f64 = double;
using pred = bool;

template <class To, class From>
STANDIN_INLINE constexpr To bits(From value) {
  return __builtin_bit_cast(To, value);
}

// A NaN as a float of either size, and far out of range as an index.
constexpr u64 kPoison = 0x7ffda5a57ffda5a5;

template <class T>
constexpr T poison = T(kPoison);
template <>
constexpr f32 poison<f32> = bits<f32>(u32(kPoison));
template <>
constexpr f64 poison<f64> = bits<f64>(kPoison);

}  // namespace standin
