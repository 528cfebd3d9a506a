// The products of a large dense layer, tiled through shared memory.
//
// A block has 128 × 128 of the result, and each of its warps 64 × 32. The block goes down the depth
// in slabs of 32. Every thread loads one Square of each operand, and those of the next slab are on
// their way while the warps multiply this one.
//
// Beside what gemm.cuh asks of it, a Product gives its operands as a_panels() and b_panels().
#pragma once

#include "staging.cuh"

namespace match3 {

constexpr int kBlockQuads = kDenseBlockSide / 4, kSlabQuads = kDenseSlabDepth / 4;
constexpr int kWarpRowTiles = 2;
static_assert(kBlockQuads * kSlabQuads == kJobThreads && kDenseSlabDepth == kTile);

// Every operand of a dense layer is a matrix that is stored in panels of 32 columns, `stride`
// floats apart. Its rows are the depths of the product, or with kDeepColumns its columns are.
template <bool kDeepColumns>
struct Panels {
  const float* values;
  u32 stride;
  int rows, cols;
  // What the row after the last holds: 1 where it stands for the biases' input, and otherwise 0.
  float next_row = 0;
};

// One thread's way down an operand. Neighboring threads read neighboring quads of a row.
template <bool kDeepColumns>
class SlabReader {
 public:
  // `first` is the block's first row or column of the result.
  M3_FN SlabReader(const Panels<kDeepColumns>& matrix, int first, int first_slab) {
    const int across = first + quad() * 4;
    const int depth = first_slab * kDenseSlabDepth + depth_quad() * 4;
    const int row = kDeepColumns ? across : depth;
    const int col = kDeepColumns ? depth : across;
    at_ = u32(col) / kTile * matrix.stride + row * kTile + u32(col) % kTile;
    rows_left_ = kDeepColumns || col < matrix.cols ? matrix.rows - row : -1;
    square_ = square_of([&](int i) { return splat(i == rows_left_ ? matrix.next_row : 0); });
  }

  M3_FN static int quad() { return kDeepColumns ? threadIdx.x / kSlabQuads : lane_index(); }
  M3_FN static int depth_quad() { return kDeepColumns ? threadIdx.x % kSlabQuads : warp_index(); }

  // Starts to load the next slab's Square.
  M3_FN void load(const Panels<kDeepColumns>& matrix) {
    const float* const from = matrix.values + at_;
    if (kDeepColumns) {
      M3_UNROLL
      for (int i = 0; i < 4; i++) {
        if (i < rows_left_) square_.row[i] = load4(from + i * kTile);
      }
      at_ += matrix.stride;
    } else {
      square_ = load_square(from, rows_left_);
      at_ += kDenseSlabDepth * kTile;
      rows_left_ -= kDenseSlabDepth;
    }
  }

  // It has a row for each depth.
  M3_FN Square square() const { return kDeepColumns ? square_.transposed() : square_; }

 private:
  u32 at_;
  int rows_left_;
  Square square_;
};

// One slab of an operand in shared memory. The odd pitch spreads the depths over the banks.
template <class Core>
struct Slab {
  static constexpr int kDepthQuads = kSlabQuads;
  static constexpr int kPitch = kBlockQuads + 1;
  static constexpr int kWordStride = kDepthQuads * kPitch;

  uint4 words[Core::kWords * kWordStride];

  M3_FN uint4* square(int depth_quad, int quad) { return words + depth_quad * kPitch + quad; }
};

// The first row and column of a thread's sums, and its block's part of the depth.
struct alignas(16) DensePlace {
  int row, col;
  u32 part;
};

template <class Core>
struct DenseMemory {
  Slab<Core> a, b;
  // The loop needs every register, so each thread's place waits here until its end.
  DensePlace places[kJobThreads];
};

template <class Core, class Product>
M3_FN void multiply_dense(const Product& product, u32 block, uint4* shared) {
  static_assert(sizeof(DenseMemory<Core>) <= kStagingBytes);
  DenseMemory<Core>& memory = *reinterpret_cast<DenseMemory<Core>*>(shared);
  const DenseTiling& tiling = product.dense;

  // 1. Find the block's and the warp's tiles. Warps 0 to 3 have the first 64 columns, so that a
  // small batch still keeps all four schedulers busy.
  const u32 tile = quotient(tiling.parts, block);
  const u32 part = remainder(tiling.parts, block);
  const int block_row = quotient(tiling.block_cols, tile) * kDenseBlockSide;
  const int block_col = remainder(tiling.block_cols, tile) * kDenseBlockSide;
  const int row_quad = warp_index() % 2 * kWarpRowTiles * kTileQuads;
  const int col_quad = warp_index() / 2 * kTileQuads;
  const bool has_work =
      block_row + row_quad * 4 < product.rows() && block_col + col_quad * 4 < product.cols();
  memory.places[threadIdx.x] = {block_row + (row_quad + own_quad()) * 4,
                                block_col + (col_quad + own_column_quad(0)) * 4, part};

  // 2. Sum over this part's slabs.
  const int first_slab = part * tiling.part_slabs;
  SlabReader a(product.a_panels(), block_row, first_slab);
  SlabReader b(product.b_panels(), block_col, first_slab);
  a.load(product.a_panels());
  b.load(product.b_panels());
  Sums sums[kWarpRowTiles] = {};
  M3_NO_UNROLL
  for (int left = min(tiling.part_slabs, tiling.slabs - first_slab); left > 0; left--) {
    constexpr int kWordStride = Slab<Core>::kWordStride;
    Core::stage_a(a.square(), memory.a.square(a.depth_quad(), a.quad()), kWordStride);
    Core::stage_b(b.square(), memory.b.square(b.depth_quad(), b.quad()), kWordStride);
    __syncthreads();
    if (left > 1) {
      a.load(product.a_panels());
      b.load(product.b_panels());
    }
    if (has_work) {
      Core::template multiply_slab<Slab<Core>>(memory.a.square(0, row_quad),
                                               memory.b.square(0, col_quad), sums);
    }
    __syncthreads();
  }

  // 3. Store the sums: as the result, or as a part for add_parts.
  const DensePlace place = memory.places[threadIdx.x];
  M3_UNROLL
  for (int i = 0; i < kWarpRowTiles; i++) {
    const int row = place.row + i * kTile;
    const int height = product.rows() - row;
    const auto each_side = [&](auto store) {
      M3_UNROLL
      for (int side = 0; side < 2; side++) {
        const int further = side * kTile / 2;
        if (place.col + further < product.cols()) store(side, further);
      }
    };
    if (tiling.parts.value > 1) {
      each_side([&](int side, int further) {
        store_part(product, place.part, sums[i], side, row, place.col + further, height);
      });
    } else {
      ResultRows rows(product.result(row, place.col), height);
      each_side([&](int side, int further) { rows.store(sums[i], side, further); });
    }
  }
}

}  // namespace match3
