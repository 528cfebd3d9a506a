// What the products that stage their operands in shared memory have in common.
//
// They keep Squares there, as their Core packs them: Core::kWords words of 16 bytes each. A warp
// sums tiles of 32 × 32, which are eight quads of rows by eight quads of columns. A lane has the
// rows of own_quad(), in the columns of own_column_quad(0) and own_column_quad(1).
//
// For these products a Core has:
//   stage_a(square, to, word_stride)   packs a Square of A into shared memory; stage_b one of B
//   own_a_square(), own_b_square()     a lane's first Squares in a slab of dense.cuh
//   multiply_slab(a, b, sums)          adds that slab to the lane's sums, from those Squares on
#pragma once

#include "gemm.cuh"

namespace match3 {

constexpr int kTileQuads = kTile / 4, kStepQuads = kStepDepth / 4;

// Each group of four lanes has a quad, in the order 0, 4, 1, 5, 2, 6, 3, 7. The tensor cores then
// leave neighboring columns of the result in neighboring lanes, which store whole sectors.
M3_FN int own_quad() {
  const int group = lane_index() / 4;
  return group / 2 + group % 2 * (kTileQuads / 2);
}

M3_FN int own_column_quad(int side) { return lane_index() % 4 + side * (kTileQuads / 2); }

// Which of a step's four quads of depth a lane hands to the tensor cores.
M3_FN int own_depth_quad() { return lane_index() % 4; }

// A lane's four rows of a result, of which only those within `height` exist.
template <class Ending>
class ResultRows {
 public:
  M3_FN ResultRows(const Result<Ending>& result, int height) : result_(result), height_(height) {
    if (Ending::kFetchesByRow) fetch(result_);
  }

  // Finishes one side of the sums, and stores it in the columns that lie `floats` further on.
  M3_FN void store(const Sums& sums, int side, u32 floats) {
    const Result<Ending> columns = result_.moved(floats);
    if (!Ending::kFetchesByRow) fetch(columns);
    M3_UNROLL
    for (int i = 0; i < 4; i++) {
      if (i < height_) columns.store(i, sums[i][side], fetched_[i]);
    }
  }

 private:
  M3_FN void fetch(const Result<Ending>& columns) {
    M3_UNROLL
    for (int i = 0; i < 4; i++) fetched_[i] = columns.ending.fetch(i < height_, i);
  }

  const Result<Ending> result_;
  const int height_;
  float4 fetched_[4];
};

// Where blocks share the depth, each leaves its sums in a part: a plain matrix, row after row.
template <class Product>
M3_FN float* part_at(const Product& product, u32 part, int row, int col) {
  float* const parts = product.parts.values;
  return parts + ((part * product.rows() + row) * product.cols() + col);
}

template <class Product>
M3_FN void store_part(const Product& product, u32 part, const Sums& sums, int side, int row,
                      int col, int height) {
  float* to = part_at(product, part, row, col);
  const u32 pitch = product.cols();
  M3_UNROLL
  for (int i = 0; i < 4; i++, to += pitch) {
    if (i < height) store4(to, sums[i][side]);
  }
}

// Adds up the parts that an earlier launch left, in a fixed order, and finishes the result. A lane
// has a quad of it. Where the parts are many, several warps share them out.
template <class Product>
M3_FN void add_parts(const Product& product, u32 block, uint4* shared) {
  const Parts& parts = product.parts;
  const u32 count = parts.count;
  const u32 sharers = parts.warps.value;
  const u32 member = remainder(parts.warps, warp_index());
  const u32 quad =
      quotient(parts.warps, block * kJobWarps + warp_index()) * kWarpSize + lane_index();
  const int row = quotient(parts.row_quads, quad);
  const int col = remainder(parts.row_quads, quad) * 4;
  const bool exists = row < product.rows();

  const float* from = part_at(product, member, row, col);
  const u32 stride = sharers * product.rows() * product.cols();
  float4 sum = splat(0);
  M3_NO_UNROLL
  for (u32 part = exists ? member : count; part < count;) {
    float4 loaded[kPartsAtOnce];
    M3_UNROLL
    for (int i = 0; i < kPartsAtOnce; i++, part += sharers, from += stride) {
      loaded[i] = load4_if(part < count, from);
    }
    M3_UNROLL
    for (const float4 values : loaded) sum = sum + values;
  }

  float4* const pool = reinterpret_cast<float4*>(shared) + threadIdx.x;
  *pool = sum;
  __syncthreads();
  if (!exists || member > 0) return;
  M3_NO_UNROLL
  for (u32 other = 1; other < sharers; other++) sum = sum + pool[other * kWarpSize];
  const auto result = product.result(row, col);
  result.store(0, sum, result.ending.fetch(true, 0));
}

}  // namespace match3
