// 128 bits in two of x86-64's general registers. A test of these is known sooner than one of a
// vector register, so a wrong guess at a branch costs less, and they leave the vector units free.
// That suits the few sets that steer a loop.
#pragma once

#include "wide.h"

namespace match3 {

class Halves {
 public:
  Halves() = default;
  M3_FN Halves(Wide bits) : Halves(bits.low(), bits.high()) {}

  M3_FN explicit operator Wide() const { return {low_, high_}; }
  M3_FN explicit operator bool() const { return low_ | high_; }

  M3_FN Halves operator~() const { return {~low_, ~high_}; }
  M3_FN Halves operator&(Halves other) const { return {low_ & other.low_, high_ & other.high_}; }
  M3_FN Halves operator|(Halves other) const { return {low_ | other.low_, high_ | other.high_}; }
  M3_FN Halves operator^(Halves other) const { return {low_ ^ other.low_, high_ ^ other.high_}; }
  M3_FN Halves& operator&=(Halves other) { return *this = *this & other; }
  M3_FN Halves& operator|=(Halves other) { return *this = *this | other; }
  M3_FN Halves& operator^=(Halves other) { return *this = *this ^ other; }

  // The distance is from 1 to 63.
  M3_FN Halves operator<<(int distance) const {
    return {low_ << distance, high_ << distance | low_ >> (64 - distance)};
  }

  // The distance is from 1 to 64.
  M3_FN Halves operator>>(int distance) const {
    if (distance == 64) return {high_, 0};
    return {low_ >> distance | high_ << (64 - distance), high_ >> distance};
  }

 private:
  uint64_t low_, high_;

  M3_FN Halves(uint64_t low, uint64_t high) : low_(low), high_(high) {}
};

}  // namespace match3
