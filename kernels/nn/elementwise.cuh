// The parts of networks that have no weights, as jobs for jobs.cuh. An item is a quad of results.
// They may be chained, and so read nothing through the read-only cache.
#pragma once

#include "../base/quad.cuh"
#include "../env/env.h"

namespace match3 {

struct Elu {
  Global<float> values;

  M3_FN void run(i64 i) const {
    const float4 x = read4(values + 4 * i);
    store4(values + 4 * i, {of(x.x), of(x.y), of(x.z), of(x.w)});
  }

  M3_FN static float of(float x) { return x < 0 ? expm1f(x) : x; }
};

struct EluGradient {
  Global<const float> values;
  Global<float> grad;

  M3_FN void run(i64 i) const {
    const float4 y = read4(values + 4 * i);
    store4(grad + 4 * i,
           read4(grad + 4 * i) * make_float4(slope(y.x), slope(y.y), slope(y.z), slope(y.w)));
  }

  M3_FN static float slope(float output) { return output > 0 ? 1 : output + 1; }
};

// Mirrored by device.Term in Go.
struct alignas(16) Term {
  i32 last, row, partner;
  float weight;
};

// Eight neighboring threads share a result, so each term's row is one 128-byte access.
struct Blend {
  i64 in, out;
  // Result r has the terms from starts[r] up to starts[r + 1].
  Global<const i32> starts;
  Global<const Term> terms;
  Global<const float> input;
  Global<float> output;

  M3_FN void run(u32 i) const {
    const u32 row = 4 * i / kLanes, tile = row / u32(out), result = row % u32(out);
    const float* from = input + (tile * u32(in) * kLanes + 4 * i % kLanes);
    const int end = starts[result + 1];
    float4 sum = splat(0);
#pragma unroll 4
    for (int at = starts[result]; at < end; at++) {
      const Term term = terms[at];
      const float4 partner = term.partner < 0 ? splat(1) : read4(from + term.partner * kLanes);
      add_product(sum, term.weight, read4(from + term.row * kLanes) * partner);
    }
    store4(output + 4 * i, sum);
  }
};

}  // namespace match3
