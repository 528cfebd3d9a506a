// The float32 Core for gemm.cuh. A warp's lanes trade their operands through its shared memory.
#pragma once

#include "gemm.cuh"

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
        const float4 column = read4(a);
        M3_UNROLL
        for (int side = 0; side < 2; side++) {
          const float4 row = read4(b + 4 * side);
          add_product(sums[0][side], column.x, row);
          add_product(sums[1][side], column.y, row);
          add_product(sums[2][side], column.z, row);
          add_product(sums[3][side], column.w, row);
        }
      }
    }
  }

 private:
  // The bit that is set in the lanes of a tile's lower half, and in those of its right half.
  static constexpr int kLowerLanes = 16, kRightLanes = 2;

  Scratch& scratch_;
  const int spare_lanes_;
};

}  // namespace match3
