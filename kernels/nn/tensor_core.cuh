// The bf16 Core, on the tensor cores of sm_80 and later. gemm.cuh and staging.cuh say what a Core
// does.
//
// mma.m16n8k16 wants lane (g, t) to hold rows g and g + 8 of A and column g of B, at depths 2t,
// 2t + 1, 2t + 8 and 2t + 9. It gives that lane columns 2t and 2t + 1 of those rows of C. But a
// product does not care how its rows, columns and depths are numbered. So a lane's four depths
// stand for those four, its four rows make two A fragments, and its four columns make four B
// fragments. A Square is then ready for the tensor cores as soon as it is rounded.
#pragma once

#include "staging.cuh"

namespace match3 {

class TensorCore {
 public:
  static constexpr int kWords = 2;

  // A Square in bf16, in the order of mma's registers. Each word has two of its rows or columns.
  struct Fragment {
    uint4 words[kWords];
  };

  // Adds one step to a lane's part of a tile. With one pair, the lane has only A's first two rows.
  template <int kPairs = 2>
  M3_FN static void multiply(const Fragment& a, const Fragment& b, Sums& sums) {
    M3_UNROLL
    for (int pair = 0; pair < kPairs; pair++) {
      float4(&upper)[2] = sums[2 * pair];
      float4(&lower)[2] = sums[2 * pair + 1];
      mma(a.words[pair], b.words[0].x, b.words[0].y, upper, lower, &float4::x);
      mma(a.words[pair], b.words[0].z, b.words[0].w, upper, lower, &float4::y);
      mma(a.words[pair], b.words[1].x, b.words[1].y, upper, lower, &float4::z);
      mma(a.words[pair], b.words[1].z, b.words[1].w, upper, lower, &float4::w);
    }
  }

  // For the products of gemm.cuh, whose operands go from their loads straight to the tensor cores.

  template <class Product>
  using Holding = Product;

  Sums sums = {};

  M3_FN TensorCore(int, int, Scratch&) {}

  M3_FN int fold() const { return 0; }

  M3_FN void take(const Square& a, const Square& b) {
    a_ = a_fragment(a);
    b_ = b_fragment(b);
  }

  M3_FN void multiply() { multiply(a_, b_, sums); }

  // For the products that stage their operands in shared memory.

  M3_FN static void stage_a(const Square& square, uint4* to, int word_stride) {
    stage(a_fragment(square), to, word_stride);
  }

  M3_FN static void stage_b(const Square& square, uint4* to, int word_stride) {
    stage(b_fragment(square), to, word_stride);
  }

  M3_FN static Fragment staged(const uint4* from, int word_stride) {
    return {{from[0], from[word_stride]}};
  }

  template <class Slab>
  M3_FN static int own_a_square() {
    return own_depth_quad() * Slab::kPitch + own_quad();
  }

  template <class Slab>
  M3_FN static int own_b_square() {
    return own_a_square<Slab>();
  }

  template <class Slab, int kRowTiles>
  M3_FN static void multiply_slab(const uint4* a, const uint4* b, Sums (&sums)[kRowTiles]) {
    M3_UNROLL
    for (int first = 0; first < Slab::kDepthQuads; first += kStepQuads) {
      const int at = first * Slab::kPitch;
      const Fragment columns = staged(b + at, Slab::kWordStride);
      M3_UNROLL
      for (int tile = 0; tile < kRowTiles; tile++) {
        multiply(staged(a + at + tile * kTileQuads, Slab::kWordStride), columns, sums[tile]);
      }
    }
  }

 private:
  M3_FN static u32 to_bf16(float low, float high) {
    u32 pair;
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
    return pair;
  }

  // The first and the last two depths of one of a Square's rows of A, or columns of B.
  M3_FN static uint2 depths(const Square& square, float float4::* member) {
    return {to_bf16(square.row[0].*member, square.row[1].*member),
            to_bf16(square.row[2].*member, square.row[3].*member)};
  }

  M3_FN static Fragment a_fragment(const Square& square) {
    const uint2 x = depths(square, &float4::x), y = depths(square, &float4::y);
    const uint2 z = depths(square, &float4::z), w = depths(square, &float4::w);
    return {{{x.x, y.x, x.y, y.y}, {z.x, w.x, z.y, w.y}}};
  }

  M3_FN static Fragment b_fragment(const Square& square) {
    const uint2 x = depths(square, &float4::x), y = depths(square, &float4::y);
    const uint2 z = depths(square, &float4::z), w = depths(square, &float4::w);
    return {{{x.x, x.y, y.x, y.y}, {z.x, z.y, w.x, w.y}}};
  }

  M3_FN static void stage(const Fragment& fragment, uint4* to, int word_stride) {
    to[0] = fragment.words[0];
    to[word_stride] = fragment.words[1];
  }

  // Columns 2t and 2t + 1 of the result come from the Squares of B that lanes 8t and 8t + 4 hold.
  M3_FN static void mma(uint4 a, u32 b_first, u32 b_last, float4 (&upper)[2], float4 (&lower)[2],
                        float float4::* column) {
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(upper[0].*column), "+f"(upper[1].*column), "+f"(lower[0].*column),
          "+f"(lower[1].*column)
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b_first), "r"(b_last));
  }

  Fragment a_, b_;
};

}  // namespace match3
