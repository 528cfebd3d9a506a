// The general matrix product, C = A·B, which serves any layer in every direction and both
// precisions. It is the quickest for small layers, whose time goes in waiting for memory.
//
// A warp works on a 32 × 32 tile of C, in steps 16 deep. With g = lane / 4 and t = lane % 4, a lane
// loads a 4 × 4 square of A and one of B for each step, at row or column 4g and depth 4t, and sums
// rows 4g to 4g + 3 of columns 8t to 8t + 7. The loop has no block-wide barrier.
//
// Where C alone would not fill the card, a tile's depth is split among the warps of a block, and
// then among blocks. The block that ends last adds up the parts, in a fixed order, so that results
// never depend on scheduling.
//
// A Product says where the values are:
//   rows(), cols()     cols() is a multiple of 4
//   a(row), b(col)     functions from a depth to a Square, which has a row for each of four depths
//                      and is zero out of range
//   result(row, col)   the Result for four neighboring columns of C, from that row down
//
// A Core does the arithmetic:
//   take(a, b), multiply()   one step; the next one's loads start between the two
//   sums                     the lane's part of the tile
//   Holding<Product>         a copy in registers if there is room, or else a reference
//   fold()                   where in the tile a second half of each sum lies, or 0
#pragma once

#include "../base/quad.cuh"

namespace match3 {

// A warp's own shared memory. The padding spreads its rows over the banks.
constexpr int kScratchPitch = kTile + 8;
using Scratch = float[kTile][kScratchPitch];
static_assert(kJobWarps * sizeof(Scratch) <= kStagingBytes);

// What a block job is told: its block's number among the job's own, and its kStagingBytes of
// shared memory.
template <class Core>
struct Block {
  u32 index;
  uint4* shared;
};

using Sums = float4[4][2];

// Four rows of weights or four channels of activations, of which only the first `count` exist.
M3_FN Square load_square(const float* from, int count) {
  return square_of([&](int i) { return load4_if(i < count, from + i * kTile); });
}

// These divide numbers below 2³¹ by a multiplication. Real divisions would outnumber the products'
// own arithmetic.
M3_FN u32 quotient(const Divisor& by, u32 n) { return (__umulhi(n, by.magic) + n) >> by.shift; }
M3_FN u32 remainder(const Divisor& by, u32 n) { return n - quotient(by, n) * by.value; }

// Where sums go: each row of C lies kTile floats after the last. An Ending has `fetch(wanted, row)`
// for what it needs from memory, so that this can be loaded early, `finish(sum, fetched)`, and
// `moved(floats)` for other columns, which lie so much further on. Its kFetchesByRow
// tells that all columns fetch the same.
template <class Ending>
struct Result {
  float* to;
  Ending ending;

  M3_FN void store(int row, float4 sum, float4 fetched) const {
    store4(to + row * kTile, ending.finish(sum, fetched));
  }

  M3_FN Result moved(u32 floats) const { return {to + floats, ending.moved(floats)}; }
};

// Puts the sum of all blocks' parts in `sum` and returns true, if this block is the tile's last.
M3_FN bool add_up_blocks(const Split& split, u32 tile, u32 part, float4& sum) {
  const u32 count = split.blocks.value;
  float* all_parts = split.parts;
  float4* parts = reinterpret_cast<float4*>(all_parts) + tile * count * kJobThreads + threadIdx.x;
  __stcg(parts + part * kJobThreads, sum);
  __threadfence();
  __syncthreads();
  // The count wraps to 0, ready for the next launch.
  const bool last = threadIdx.x == 0 && atomicInc(split.done + tile, count - 1) == count - 1;
  if (!__syncthreads_or(last)) return false;
  __threadfence();
  sum = splat(0);
#pragma unroll 8
  for (u32 i = 0; i < count; i++) sum = sum + __ldcg(parts + i * kJobThreads);
  return true;
}

// A warp's tile, and its place among the warps and blocks that share that.
struct Share {
  u32 tile, part, member;
  int first_row, first_col;

  M3_FN Share(const Split& split, u32 block)
      : tile(quotient(split.warps, quotient(split.blocks, block) * kJobWarps + warp_index())),
        part(remainder(split.blocks, block)),
        member(remainder(split.warps, warp_index())),
        first_row(quotient(split.tile_cols, tile) * kTile),
        first_col(remainder(split.tile_cols, tile) * kTile) {}
};

// Leaves the sums over this warp's share of the depth in its scratch, and returns the Core's fold.
template <class Core, class Product>
M3_FN int sum_share(const Product& arguments, const Share share, Scratch& scratch) {
  const typename Core::template Holding<Product> product = arguments;
  const Split& split = product.split;
  const int begin = (share.part * split.warps.value + share.member) * split.warp_steps;
  const int end = min(begin + split.warp_steps, split.steps);
  // Were the three products to share `deep`, it would spill on sm_120.
  const int across = lane_index() / 4 * 4, deep = fresh(lane_index()) % 4 * 4;
  Core core(product.rows(), product.cols(), scratch);
  if (begin < end && share.first_row < product.rows()) {
    const auto a_at = product.a(share.first_row + across);
    const auto b_at = product.b(share.first_col + across);
    // Each pass loads one step, and meanwhile works on the one before.
    M3_NO_UNROLL
    for (int step = begin; step < end; step++) {
      const Square a = a_at(step * kStepDepth + deep), b = b_at(step * kStepDepth + deep);
      if (step > begin) core.multiply();
      core.take(a, b);
    }
    core.multiply();
  }
  __syncwarp();
  M3_UNROLL
  for (int i = 0; i < 8; i++) {
    store4(&scratch[across + i / 2][2 * deep + i % 2 * 4], core.sums[i / 2][i % 2]);
  }
  return core.fold();
}

template <class Core, class Product>
M3_FN void multiply(const Product& product, u32 block, Scratch* scratch) {
  // 1. Multiply. Finding the share a second time leaves the loop more registers.
  const Split& split = product.split;
  const int fold = sum_share<Core>(product, Share(split, block), scratch[warp_index()]);
  const auto [tile, part, member, first_row, first_col] = Share(split, fresh(block));

  // 2. Pool the warps' sums. From here on a thread has a quad in every `stride`-th row.
  const u32 warps = split.warps.value, first_warp = warp_index() - member;
  const int top = member * 4 + lane_index() / 8, left = lane_index() % 8 * 4, stride = warps * 4;
  const int col = first_col + left;
  const int height = col < product.cols() ? min(kTile, product.rows() - first_row) : 0;
  const auto result = product.result(first_row, col);
  float4 fetched[kJobWarps];
  M3_UNROLL
  for (int i = 0; i < kJobWarps; i++) {
    fetched[i] = result.ending.fetch(top + i * stride < height, top + i * stride);
  }
  __syncthreads();
  const auto pooled = [&](int row) {
    float4 sum = splat(0);
    M3_NO_UNROLL
    for (u32 i = 0; i < warps; i++) {
      const float* at = &scratch[first_warp + i][row][left];
      sum = sum + read4(at);
      if (fold) sum = sum + read4(at + fold);
    }
    return sum;
  };

  // 3. Store them, after pooling the blocks' sums too.
  if (split.blocks.value > 1) {
    float4 sum = top < height ? pooled(top) : splat(0);
    if (add_up_blocks(split, tile, part, sum) && top < height) {
      result.store(top, sum, fetched[0]);
    }
    return;
  }
  M3_UNROLL
  for (int i = 0; i < kJobWarps; i++) {
    const int row = top + i * stride;
    if (row >= height) break;
    result.store(row, pooled(row), fetched[i]);
  }
}

}  // namespace match3
