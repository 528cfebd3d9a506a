// 128 bits in an SSE2 register, with an integer's operators. A full board has some twenty such
// planes, which as pairs of x86-64's general registers would spend most of their time on the stack.
#pragma once

#include <immintrin.h>
#include <stdint.h>

namespace match3 {

class Wide {
 public:
  Wide() = default;
  M3_FN constexpr Wide(uint64_t low) : halves_{low, 0} {}
  M3_FN constexpr Wide(uint64_t low, uint64_t high) : halves_{low, high} {}

  M3_FN static Wide of_raw(__m128i raw) { return Vector(raw); }

  M3_FN __m128i raw() const { return __m128i(halves_); }
  M3_FN uint64_t low() const { return halves_[0]; }
  M3_FN uint64_t high() const { return halves_[1]; }

  M3_FN explicit operator uint64_t() const { return halves_[0]; }
  M3_FN explicit operator bool() const {
#ifdef M3_HAS_AVX2
    return !_mm_testz_si128(__m128i(halves_), __m128i(halves_));
#else
    return _mm_movemask_epi8(_mm_cmpeq_epi8(__m128i(halves_), __m128i{})) != 0xffff;
#endif
  }

  M3_FN Wide operator~() const { return ~halves_; }
  M3_FN Wide operator-() const { return ~(*this - 1); }
  M3_FN Wide operator&(Wide other) const { return halves_ & other.halves_; }
  M3_FN Wide operator|(Wide other) const { return halves_ | other.halves_; }
  M3_FN Wide operator^(Wide other) const { return halves_ ^ other.halves_; }
  M3_FN Wide& operator&=(Wide other) { return *this = *this & other; }
  M3_FN Wide& operator|=(Wide other) { return *this = *this | other; }
  M3_FN Wide& operator^=(Wide other) { return *this = *this ^ other; }
  M3_FN bool operator==(Wide other) const { return !(*this ^ other); }
  M3_FN bool operator!=(Wide other) const { return !(*this == other); }

  M3_FN Wide operator-(Wide other) const {
    const Vector difference = halves_ - other.halves_;
    const Vector borrows =
        ((~halves_ & other.halves_) | (~(halves_ ^ other.halves_) & difference)) >> 63;
    return difference - Vector(_mm_slli_si128(__m128i(borrows), 8));
  }

  M3_FN Wide operator<<(int distance) const {
    const __m128i own = __m128i(halves_), crossing = _mm_slli_si128(own, 8);
    if (is_known(distance, 8)) return Vector(_mm_slli_si128(own, 1));
    if (is_known(distance, 16)) return Vector(_mm_slli_si128(own, 2));
    if (distance >= 64) return Vector(_mm_slli_epi64(crossing, distance - 64));
    return Vector(_mm_slli_epi64(own, distance) | _mm_srli_epi64(crossing, 64 - distance));
  }

  M3_FN Wide operator>>(int distance) const {
    const __m128i own = __m128i(halves_), crossing = _mm_srli_si128(own, 8);
    if (is_known(distance, 8)) return Vector(_mm_srli_si128(own, 1));
    if (is_known(distance, 16)) return Vector(_mm_srli_si128(own, 2));
    if (distance >= 64) return Vector(_mm_srli_epi64(crossing, distance - 64));
    return Vector(_mm_srli_epi64(own, distance) | _mm_slli_epi64(crossing, 64 - distance));
  }

 private:
  using Vector = uint64_t __attribute__((vector_size(16)));

  M3_FN Wide(Vector halves) : halves_(halves) {}

  // A shift by whole bytes is one instruction, if the compiler knows the distance.
  M3_FN static bool is_known(int distance, int value) {
    return __builtin_constant_p(distance) && distance == value;
  }

  Vector halves_;
};

}  // namespace match3
