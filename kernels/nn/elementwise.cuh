// The parts of networks that have no weights, as jobs for jobs.cuh. An item is a quad of results.
// They may be chained, and so read nothing through the read-only cache. gpu/elementwise.go launches
// them.
#pragma once

#include "../base/quad.cuh"
#include "../env/env.h"

namespace match3 {

M3_FN float elu(float x) { return x < 0 ? expm1f(x) : x; }
M3_FN float elu_slope(float output) { return output > 0 ? 1 : output + 1; }

M3_FN void run(const ELUArgs& args, i64 i) {
  const float4 x = read4(args.values + 4 * i);
  store4(args.values + 4 * i, {elu(x.x), elu(x.y), elu(x.z), elu(x.w)});
}

M3_FN void run(const ELUGradientArgs& args, i64 i) {
  const float4 y = read4(args.values + 4 * i);
  store4(args.grad + 4 * i, read4(args.grad + 4 * i) * make_float4(elu_slope(y.x), elu_slope(y.y),
                                                                   elu_slope(y.z), elu_slope(y.w)));
}

// Eight neighboring threads share a result, so each term's row is one 128-byte access.
M3_FN void run(const BlendArgs& args, u32 i) {
  const u32 row = 4 * i / kLanes, tile = row / u32(args.out), result = row % u32(args.out);
  const float* from = args.input + (tile * u32(args.in) * kLanes + 4 * i % kLanes);
  const int end = args.starts[result + 1];
  float4 sum = splat(0);
#pragma unroll 4
  for (int at = args.starts[result]; at < end; at++) {
    const Term term = args.terms[at];
    const float4 partner = term.partner < 0 ? splat(1) : read4(from + term.partner * kLanes);
    add_product(sum, term.weight, read4(from + term.row * kLanes) * partner);
  }
  store4(args.output + 4 * i, sum);
}

}  // namespace match3
