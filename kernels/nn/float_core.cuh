// The float32 Core, as gemm.cuh and staging.cuh describe one. For gemm.cuh, a warp's lanes trade
// their operands through its shared memory.
#pragma once

#include "staging.cuh"

namespace match3 {

class FloatCore {
 public:
  template <class Product>
  using Holding = const Product&;

  Sums sums = {};

  // Where C has few rows or columns, half of the lanes would be idle. Those take over the second
  // half of each step instead.
  M3_FN FloatCore(int rows, int cols, Scratch& scratch)
      : scratch_(scratch),
        spare_lanes_(rows <= kTile / 2   ? kLowerLanes
                     : cols <= kTile / 2 ? kRightLanes
                                         : 0) {}

  M3_FN int fold() const {
    return spare_lanes_ == kLowerLanes ? kTile / 2 * kScratchPitch : spare_lanes_ ? kTile / 2 : 0;
  }

  // A and B reorder their depths alike, which keeps these stores free of bank conflicts.
  M3_FN void take(const Square& a, const Square& b) {
    const int across = lane_index() / 4 * 4;
    __syncwarp();
    M3_UNROLL
    for (int i = 0; i < 4; i++) {
      store4(&scratch_[4 * i + lane_index() % 4][across], a.row[i]);
      store4(&scratch_[kStepDepth + 4 * i + lane_index() % 4][across], b.row[i]);
    }
    __syncwarp();
  }

  M3_FN void multiply() {
    constexpr int kHalf = kStepDepth / 2, kUnrolled = 8;
    const int twin = lane_index() & ~spare_lanes_, first = lane_index() & spare_lanes_ ? kHalf : 0;
    const float* a = &scratch_[first][twin / 4 * 4];
    const float* b = &scratch_[kStepDepth + first][twin % 4 * 8];
    M3_NO_UNROLL
    for (int left = spare_lanes_ ? kHalf : kStepDepth; left > 0; left -= kUnrolled) {
      M3_UNROLL
      for (int k = 0; k < kUnrolled; k++, a += kScratchPitch, b += kScratchPitch) {
        add_depth(read4(a), {read4(b), read4(b + 4)}, sums);
      }
    }
  }

  // For the products that stage their operands in shared memory, where a word is one depth.

  static constexpr int kWords = 4;

  M3_FN static void stage_a(const Square& square, uint4* to, int word_stride) {
    M3_UNROLL
    for (int i = 0; i < kWords; i++) reinterpret_cast<float4*>(to)[i * word_stride] = square.row[i];
  }

  M3_FN static void stage_b(const Square& square, uint4* to, int word_stride) {
    stage_a(square, to, word_stride);
  }

  template <class Slab>
  M3_FN static int own_a_square() {
    return own_quad();
  }

  template <class Slab>
  M3_FN static int own_b_square() {
    return own_column_quad(0);
  }

  template <class Slab, int kRowTiles>
  M3_FN static void multiply_slab(const uint4* a, const uint4* b, Sums (&sums)[kRowTiles]) {
    const float4* rows = reinterpret_cast<const float4*>(a);
    const float4* cols = reinterpret_cast<const float4*>(b);
    // The order of the depths does not matter, and unrolling would spill.
    M3_NO_UNROLL
    for (int at = 0; at < kWords * Slab::kWordStride; at += Slab::kPitch) {
      const float4 row[2] = {cols[at], cols[at + kTileQuads / 2]};
      M3_UNROLL
      for (int tile = 0; tile < kRowTiles; tile++) {
        add_depth(rows[at + tile * kTileQuads], row, sums[tile]);
      }
    }
  }

 private:
  // Adds one depth: the product of a column of A and a row of B.
  M3_FN static void add_depth(float4 column, const float4 (&row)[2], Sums& sums) {
    M3_UNROLL
    for (int side = 0; side < 2; side++) {
      add_product(sums[0][side], column.x, row[side]);
      add_product(sums[1][side], column.y, row[side]);
      add_product(sums[2][side], column.z, row[side]);
      add_product(sums[3][side], column.w, row[side]);
    }
  }

  // The bit that is set in the lanes of a tile's lower half, and in those of its right half.
  static constexpr int kLowerLanes = 16, kRightLanes = 2;

  Scratch& scratch_;
  const int spare_lanes_;
};

}  // namespace match3
