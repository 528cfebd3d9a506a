// The tensor cores' product, after "Matrix Fragments for mma.m16n8k16 with floating point type" in
// the PTX manual.
#include "kernel.h"
#include "scheduler.h"
#include "settings.h"

namespace standin {
namespace {

// Element i of a fragment. A register holds two, the first in its low half.
STANDIN_INLINE f64 element(const u32* registers, u32 i) {
  return bits<f32>(registers[i / 2] >> i % 2 * 16 << 16);
}

// The manual leaves the sum's order and rounding open. Rounding toward zero is the less exact
// choice, so nothing that passes here can count on the nearest value.
STANDIN_INLINE f32 toward_zero(f64 exact) {
  f32 nearest = exact;
  return bits<f32>(bits<u32>(nearest) - (__builtin_fabs(nearest) > __builtin_fabs(exact)));
}

void multiply_fragments(void* const* lanes) {
  using Half [[gnu::vector_size(4 * sizeof(f64)), gnu::may_alias]] = f64;
  alignas(Half) f64 a[16][16], b[16][8], sum[16][8];
  for (u32 lane = 0; lane < kWarpSize; lane++) {
    const auto& mine = *static_cast<const Fragments*>(lanes[lane]);
    u32 group = lane / 4, pair = lane % 4 * 2;
#pragma GCC unroll 8
    for (u32 i = 0; i < 8; i++)
      a[group + i / 2 % 2 * 8][pair + i % 2 + i / 4 * 8] = element(mine.a, i);
#pragma GCC unroll 4
    for (u32 i = 0; i < 4; i++) b[pair + i % 2 + i / 2 * 8][group] = element(mine.b, i);
#pragma GCC unroll 4
    for (u32 i = 0; i < 4; i++) sum[group + i / 2 * 8][pair + i % 2] = mine.sum[i];
  }
  u32 depth = settings().faulty_tensor_cores ? 15 : 16;
  for (u32 row = 0; row < 16; row++) {
    Half left = {}, right = {};
    for (u32 k = 0; k < depth; k++) {
      left += a[row][k] * reinterpret_cast<Half*>(b[k])[0];
      right += a[row][k] * reinterpret_cast<Half*>(b[k])[1];
    }
    reinterpret_cast<Half*>(sum[row])[0] += left;
    reinterpret_cast<Half*>(sum[row])[1] += right;
  }
  for (u32 lane = 0; lane < kWarpSize; lane++) {
    auto& mine = *static_cast<Fragments*>(lanes[lane]);
#pragma GCC unroll 4
    for (u32 i = 0; i < 4; i++)
      mine.sum[i] = toward_zero(sum[lane / 4 + i / 2 * 8][lane % 4 * 2 + i % 2]);
  }
  work_done.tensor_products++;
}

}  // namespace

void mma_m16n8k16_bf16(Fragments& mine, u32 line) {
  as_whole_warp("mma.sync.aligned", &mine, multiply_fragments, line);
}

}  // namespace standin
