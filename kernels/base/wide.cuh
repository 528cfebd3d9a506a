// 128 bits in four of a GPU's registers, with an integer's operators. nvcc's own 128-bit integer
// spends a dozen instructions on a shift by a variable distance, where four funnel shifts do.
#pragma once

#include <stdint.h>

namespace match3 {

class alignas(16) Wide {
 public:
  Wide() = default;
  M3_FN constexpr Wide(uint64_t low) : Wide(uint32_t(low), uint32_t(low >> 32), 0, 0) {}

  M3_FN explicit operator uint64_t() const { return uint64_t(b_) << 32 | a_; }
  M3_FN explicit operator bool() const { return a_ | b_ | c_ | d_; }

  M3_FN Wide operator~() const { return {~a_, ~b_, ~c_, ~d_}; }
  M3_FN Wide operator-() const { return Wide(0) - *this; }
  M3_FN Wide operator&(Wide x) const { return {a_ & x.a_, b_ & x.b_, c_ & x.c_, d_ & x.d_}; }
  M3_FN Wide operator|(Wide x) const { return {a_ | x.a_, b_ | x.b_, c_ | x.c_, d_ | x.d_}; }
  M3_FN Wide operator^(Wide x) const { return {a_ ^ x.a_, b_ ^ x.b_, c_ ^ x.c_, d_ ^ x.d_}; }
  M3_FN Wide& operator&=(Wide x) { return *this = *this & x; }
  M3_FN Wide& operator|=(Wide x) { return *this = *this | x; }
  M3_FN Wide& operator^=(Wide x) { return *this = *this ^ x; }
  M3_FN bool operator==(Wide x) const { return !(*this ^ x); }
  M3_FN bool operator!=(Wide x) const { return !(*this == x); }

  M3_FN Wide operator-(Wide x) const {
    const unsigned __int128 difference = integer() - x.integer();
    return {uint32_t(difference), uint32_t(difference >> 32), uint32_t(difference >> 64),
            uint32_t(difference >> 96)};
  }

  // The tests of the distance cost nothing where the compiler knows its range. Those for 0 and 64
  // keep idle shifts out of the assembly, which it cannot see into.
  M3_FN Wide operator<<(int distance) const {
    if (distance == 0) return *this;
    if (distance == 64) return {0, 0, a_, b_};
    Wide x = *this;
    if (distance >= 64) {
      x = {0, 0, x.a_, x.b_};
      distance -= 64;
    }
    if (distance > 32) {
      x = {0, x.a_, x.b_, x.c_};
      distance -= 32;
    }
    return {funnel_left(0, x.a_, distance), funnel_left(x.a_, x.b_, distance),
            funnel_left(x.b_, x.c_, distance), funnel_left(x.c_, x.d_, distance)};
  }

  M3_FN Wide operator>>(int distance) const {
    if (distance == 0) return *this;
    if (distance == 64) return {c_, d_, 0, 0};
    Wide x = *this;
    if (distance >= 64) {
      x = {x.c_, x.d_, 0, 0};
      distance -= 64;
    }
    if (distance > 32) {
      x = {x.b_, x.c_, x.d_, 0};
      distance -= 32;
    }
    return {funnel_right(x.a_, x.b_, distance), funnel_right(x.b_, x.c_, distance),
            funnel_right(x.c_, x.d_, distance), funnel_right(x.d_, 0, distance)};
  }

 private:
  uint32_t a_, b_, c_, d_;  // from the lowest bits to the highest

  M3_FN constexpr Wide(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
      : a_(a), b_(b), c_(c), d_(d) {}

  M3_FN unsigned __int128 integer() const {
    return (unsigned __int128)(uint64_t(d_) << 32 | c_) << 64 | uint64_t(*this);
  }

  // These shift a pair of words by up to 32 bits. CUDA's own intrinsics are volatile, which keeps
  // the compiler from dropping those that are repeated or unused.
  M3_FN static uint32_t funnel_left(uint32_t low, uint32_t high, int distance) {
    uint32_t word;
    asm("shf.l.clamp.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(distance));
    return word;
  }

  M3_FN static uint32_t funnel_right(uint32_t low, uint32_t high, int distance) {
    uint32_t word;
    asm("shf.r.clamp.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(distance));
    return word;
  }
};

}  // namespace match3
