// The bf16 Core for gemm.cuh, on the tensor cores of sm_80 and later.
//
// mma.m16n8k16 wants lane (g, t) to hold rows g and g + 8 of A and column g of B, at depths 2t,
// 2t + 1, 2t + 8 and 2t + 9. It gives that lane columns 2t and 2t + 1 of those rows of C. But a
// product does not care how its rows, columns and depths are numbered. So a lane's four depths
// stand for those four, its four rows make two A fragments, and its four columns make four B
// fragments. Operands then go from 16-byte loads straight to the tensor cores, with no shared
// memory between.
#pragma once

#include "gemm.cuh"

namespace match3 {

class TensorCore {
 public:
  template <class Product>
  using Holding = Product;

  Sums sums = {};

  M3_FN TensorCore(int, int, Scratch&) {}

  M3_FN int fold() const { return 0; }

  M3_FN void take(const Square& a, const Square& b) {
    const Square rows = a.transposed(), cols = b.transposed();
    M3_UNROLL
    for (int i = 0; i < 4; i++) {
      a_[i] = {to_bf16(rows.row[i].x, rows.row[i].y), to_bf16(rows.row[i].z, rows.row[i].w)};
      b_[i] = {to_bf16(cols.row[i].x, cols.row[i].y), to_bf16(cols.row[i].z, cols.row[i].w)};
    }
  }

  M3_FN void multiply() {
    M3_UNROLL
    for (int row = 0; row < 4; row += 2) {
      mma(row, 0, &float4::x);
      mma(row, 1, &float4::y);
      mma(row, 2, &float4::z);
      mma(row, 3, &float4::w);
    }
  }

 private:
  M3_FN static u32 to_bf16(float low, float high) {
    u32 pair;
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
    return pair;
  }

  // Columns 2t and 2t + 1 of B's fragment `col` are the tile's 8t + col and 8t + 4 + col.
  M3_FN void mma(int row, int col, float float4::* column) {
    float4(&upper)[2] = sums[row], (&lower)[2] = sums[row + 1];
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(upper[0].*column), "+f"(upper[1].*column), "+f"(lower[0].*column),
          "+f"(lower[1].*column)
        : "r"(a_[row].x), "r"(a_[row + 1].x), "r"(a_[row].y), "r"(a_[row + 1].y), "r"(b_[col].x),
          "r"(b_[col].y));
  }

  uint2 a_[4], b_[4];
};

}  // namespace match3
