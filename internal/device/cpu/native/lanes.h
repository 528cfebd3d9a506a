// A word for each of several boards. It has an integer's operators, so the rule headers run on it
// as they stand. It spans more than one register because the rules are long chains of dependent
// steps, and one chain alone would leave most of a core idle.
#pragma once

#include "registers.h"

namespace match3 {
namespace {

constexpr int kRegisters = 2;

#define M3_EACH _Pragma("GCC unroll 4") for (int r = 0; r < kRegisters; r++)
#define M3_RETURN_EACH(expression)       \
  Lanes result;                          \
  M3_EACH result.part[r] = (expression); \
  return result

struct Lanes {
  static constexpr int size = kRegisters * kWords;
  Register part[kRegisters];

  M3_FN Lanes() {}
  M3_FN Lanes(u64 each) { M3_EACH part[r] = Register{} + each; }

  M3_FN static Lanes load(const u64* from) {
    M3_RETURN_EACH(*reinterpret_cast<const Unaligned*>(from + r * kWords));
  }

  M3_FN void store(u64* to) const {
    M3_EACH* reinterpret_cast<Unaligned*>(to + r * kWords) = part[r];
  }

  // Stores the lanes whose bit is set side by side. What follows them, up to `size` words, is lost.
  M3_FN void store_only(u32 kept, u64* to) const {
    M3_EACH {
      const u32 own = kept >> r * kWords & ((1 << kWords) - 1);
      *reinterpret_cast<Unaligned*>(to) = packed(part[r], own);
      to += __builtin_popcount(own);
    }
  }

  M3_FN u64 operator[](int lane) const { return part[lane / kWords][lane % kWords]; }
  M3_FN Lanes operator~() const { M3_RETURN_EACH(~part[r]); }
  M3_FN Lanes operator-() const { M3_RETURN_EACH(-part[r]); }
  M3_FN Lanes operator<<(int distance) const { M3_RETURN_EACH(part[r] << distance); }
  M3_FN Lanes operator>>(int distance) const { M3_RETURN_EACH(part[r] >> distance); }

 private:
  typedef Register Unaligned __attribute__((aligned(8)));
};

#define M3_OPERATOR(op)                                     \
  M3_FN Lanes operator op(const Lanes& a, const Lanes& b) { \
    M3_RETURN_EACH(a.part[r] op b.part[r]);                 \
  }                                                         \
  M3_FN Lanes& operator op## = (Lanes & a, const Lanes& b) { return a = a op b; }
M3_OPERATOR(&)
M3_OPERATOR(|)
M3_OPERATOR(^)
M3_OPERATOR(+)
M3_OPERATOR(-)
M3_OPERATOR(*)
#undef M3_OPERATOR

M3_FN Lanes operator<<(Lanes a, Lanes b) { M3_RETURN_EACH(shifted_left(a.part[r], b.part[r])); }
M3_FN Lanes operator>>(Lanes a, Lanes b) { M3_RETURN_EACH(shifted_right(a.part[r], b.part[r])); }
M3_FN Lanes high_product(Lanes a, Lanes b) { M3_RETURN_EACH(high_product(a.part[r], b.part[r])); }
M3_FN Lanes count(Lanes bits) { M3_RETURN_EACH(count(bits.part[r])); }

M3_FN Lanes nth_index(Lanes bits, Lanes n) { M3_RETURN_EACH(nth_index(bits.part[r], n.part[r])); }

// All ones where a < b, for numbers below 2^63.
M3_FN Lanes less(Lanes a, Lanes b) {
  M3_RETURN_EACH(Register(Signed(a.part[r]) < Signed(b.part[r])));
}

M3_FN Lanes only_if(Lanes condition, u64 value) {
  M3_RETURN_EACH(Register(condition.part[r] != 0) & value);
}

M3_FN Lanes with(Lanes plane, Lanes cells, Lanes value, int index) {
  M3_RETURN_EACH(with(plane.part[r], cells.part[r], value.part[r], index));
}

// A bit for each lane that is not 0.
M3_FN u32 occupied(Lanes bits) {
  u32 lanes = 0;
  M3_EACH lanes |= occupied(bits.part[r]) << r * kWords;
  return lanes;
}

M3_FN bool any(Lanes bits) {
  Register all = {};
  M3_EACH all |= bits.part[r];
  return any(all);
}

#undef M3_RETURN_EACH
#undef M3_EACH

// board.h's write, with a value for each board.
template <int kPlanes>
M3_FN void write(Lanes (&planes)[kPlanes], Lanes cells, Lanes value) {
  M3_UNROLL
  for (int i = 0; i < kPlanes; i++) planes[i] = with(planes[i], cells, value, i);
}

}  // namespace
}  // namespace match3
