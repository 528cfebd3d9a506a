// The general value: one small network for all levels with goals, over the inputs of
// general_inputs.h. It is all whole numbers, so every device agrees. docs/value.md describes it,
// and internal/plan/search/general.go is the twin.
#pragma once

#include "general_inputs.h"

namespace match3 {

// A learned value is in these units: of the chance of winning, and of the sum behind that chance,
// in which kDoubling more makes a small chance twice as large.
constexpr i64 kSureWin = 1 << 30, kDoubling = 1 << 20;

constexpr int kLargestInput = 1 << 20, kMostDoublings = 28;

static_assert(sizeof(ValueInputs) == kValueInputCount * sizeof(i32));

M3_FN bool has_general_tag(const i32* weights) { return weights && weights[0] == kGeneralTag; }

// About log₂(1 + count). A float's bits are its logarithm in straight pieces, and a parabola bends
// those.
M3_FN int16_t compressed(i32 count) {
  const float number = least(count, kLargestInput) + 1;
  i32 bits;
  memcpy(&bits, &number, sizeof bits);
  constexpr int kOne = 1 << kActivationBits;
  const int straight = (bits >> (23 - kActivationBits)) - 127 * kOne;
  const int fraction = straight & (kOne - 1);
  return straight + (fraction * (kOne - fraction) * 355 >> 20);
}

// 1 / (1 + 2^−log_odds), with a parabola for the powers between whole ones.
M3_FN i64 logistic(i64 log_odds) {
  const i64 distance = least(log_odds < 0 ? -log_odds : log_odds, kMostDoublings * kDoubling);
  const i64 fraction = distance % kDoubling;
  const i64 power = kSureWin - fraction * (688 * kDoubling - 176 * fraction) / kDoubling;
  const i64 odds = power >> (distance / kDoubling);
  const i64 tail = odds * kSureWin / (kSureWin + odds);
  return log_odds < 0 ? tail : kSureWin - tail;
}

// Both forms of dense_layer end with a ReLU. About half of the inputs are 0, so they skip each pair
// of those.
#ifdef M3_HAS_AVX2
M3_FN __m256i vector_at(const void* from) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(from));
}

// Has a bit for each pair of some inputs, whose number is a multiple of 16.
M3_FN u64 nonzero_pairs(const int16_t* in, int inputs) {
  u64 pairs = 0;
  M3_UNROLL
  for (int i = 0; i < inputs / 16; i++) {
    const __m256i zeros = _mm256_cmpeq_epi32(vector_at(in + 16 * i), _mm256_setzero_si256());
    pairs |= u64(_mm256_movemask_ps(_mm256_castsi256_ps(zeros)) ^ 0xff) << 8 * i;
  }
  return pairs;
}

template <int kIn, int kOut>
M3_FN void dense_layer(const int16_t (&in)[kIn], const i32 (&biases)[kOut], const int16_t* weights,
                       int16_t (&out)[kOut]) {
  __m256i sums[kOut / 8];
  M3_UNROLL
  for (int i = 0; i < kOut / 8; i++) sums[i] = vector_at(biases + 8 * i);

  constexpr int kInputsInAWord = 128;
  M3_UNROLL
  for (int start = 0; start < kIn; start += kInputsInAWord) {
    const u64 pairs = nonzero_pairs(in + start, least(kIn - start, kInputsInAWord));
    for (u64 rest = pairs; rest; rest &= rest - 1) {
      const int first = start + 2 * lowest_index(rest);
      i32 pair;
      memcpy(&pair, in + first, sizeof pair);
      M3_UNROLL
      for (int i = 0; i < kOut / 8; i++) {
        const __m256i some = vector_at(weights + first * kOut + 16 * i);
        sums[i] = _mm256_add_epi32(sums[i], _mm256_madd_epi16(some, _mm256_set1_epi32(pair)));
      }
    }
  }

  M3_UNROLL
  for (int i = 0; i < kOut / 16; i++) {
    // Packing works on each half of a vector, which leaves the middle quarters exchanged.
    const __m256i packed = _mm256_packs_epi32(_mm256_srai_epi32(sums[2 * i], kWeightBits),
                                              _mm256_srai_epi32(sums[2 * i + 1], kWeightBits));
    const __m256i ordered = _mm256_permute4x64_epi64(packed, 0b11011000);
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out + 16 * i),
                        _mm256_max_epi16(ordered, _mm256_setzero_si256()));
  }
}
#else
template <int kIn, int kOut>
M3_FN void dense_layer(const int16_t (&in)[kIn], const i32 (&biases)[kOut], const int16_t* weights,
                       int16_t (&out)[kOut]) {
  // The sums are unsigned, so that they wrap around on any weights as a vector's do.
  u32 sums[kOut];
  M3_UNROLL
  for (int o = 0; o < kOut; o++) sums[o] = biases[o];
  M3_NO_UNROLL
  for (int i = 0; i < kIn; i += 2, weights += 2 * kOut) {
    const int first = in[i];
    const int second = in[i + 1];
    if (!(first | second)) continue;
    M3_UNROLL
    for (int o = 0; o < kOut; o++) sums[o] += first * weights[2 * o] + second * weights[2 * o + 1];
  }
  M3_UNROLL
  for (int o = 0; o < kOut; o++) {
    out[o] = least(greatest(i32(sums[o]) >> kWeightBits, 0), INT16_MAX);
  }
}
#endif

// An afterstate as the network sees it.
using NetworkInputs = int16_t[kValueInputCount];

namespace general {
M3_OWN_NAMESPACE(own) {

// These two know no engine, and so are built once for all of them.

M3_OUTLINED void complete(const AnyGeometry grid, const Scene& __restrict scene,
                          ValueInputs& __restrict inputs, NetworkInputs& seen) {
  const SceneGrid scene_grid(grid);
  Census(scene_grid, scene, inputs).run();
  i32 counts[kValueInputCount];
  memcpy(counts, &inputs, sizeof counts);
  M3_NO_UNROLL
  for (int i = 0; i < kLogInputCount; i++) seen[i] = compressed(counts[i]);
  M3_NO_UNROLL
  for (int i = kLogInputCount; i < kValueInputCount; i++) seen[i] = counts[i];
}

M3_OUTLINED i64 chance_of_winning(const i32* words, const NetworkInputs& seen) {
  const GeneralWeights& weights = *reinterpret_cast<const GeneralWeights*>(words);
  int16_t first[kFirstHidden];
  int16_t second[kSecondHidden];
  dense_layer(seen, weights.first_biases, weights.first, first);
  dense_layer(first, weights.second_biases, weights.second, second);
  u32 sum = weights.output_bias;
  for (int i = 0; i < kSecondHidden; i++) sum += second[i] * weights.output[i];
  return logistic(i32(sum) / ((1 << (kActivationBits + kWeightBits)) / kDoubling));
}

template <class Rules>
M3_FN void observe(const Rules& rules, const typename Rules::Packed& afterstate,
                   NetworkInputs& seen) {
  Scene scene = {};
  ValueInputs inputs = {};
  describe(rules, afterstate, scene, inputs);
  complete(rules, scene, inputs, seen);
}

}  // M3_OWN_NAMESPACE(own)
}  // namespace general
}  // namespace match3
