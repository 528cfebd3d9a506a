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

// Where a thread's Square of slab 0 is in an operand, and how many rows exist from there on.
struct SlabCursor {
  u32 at;
  int rows_left;
};

// One thread's Square of an operand. Neighboring threads read neighboring quads of a row.
template <bool kDeepColumns>
class SlabReader {
 public:
  // `first` is the block's first row or column of the result.
  M3_FN SlabReader(const Panels<kDeepColumns>& matrix, int first, SlabCursor& cursor)
      : cursor_(cursor) {
    const int across = first + quad() * 4;
    const int row = kDeepColumns ? across : depth_quad() * 4;
    const int col = kDeepColumns ? depth_quad() * 4 : across;
    cursor.at = u32(col) / kTile * matrix.stride + row * kTile + u32(col) % kTile;
    cursor.rows_left = kDeepColumns || col < matrix.cols ? matrix.rows - row : -1;
    square_ = square_of([&](int i) { return splat(i == cursor.rows_left ? matrix.next_row : 0); });
  }

  M3_FN static int quad() { return kDeepColumns ? threadIdx.x / kSlabQuads : lane_index(); }
  M3_FN static int depth_quad() { return kDeepColumns ? threadIdx.x % kSlabQuads : warp_index(); }

  // Starts to load a slab's Square.
  M3_FN void load(const Panels<kDeepColumns>& matrix, int slab) {
    const u32 slab_floats = kDeepColumns ? matrix.stride : kDenseSlabDepth * kTile;
    const float* const from = matrix.values + (cursor_.at + slab * slab_floats);
    if constexpr (kDeepColumns) {
      // The same rows are missing in every slab, and keep their first values.
      M3_UNROLL
      for (int i = 0; i < 4; i++) {
        if (i < cursor_.rows_left) square_.row[i] = load4(from + i * kTile);
      }
    } else {
      square_ = load_square(from, cursor_.rows_left - slab * kDenseSlabDepth);
    }
  }

  // It has a row for each depth.
  M3_FN Square square() const { return kDeepColumns ? square_.transposed() : square_; }

 private:
  const SlabCursor& cursor_;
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

// The first row and column of a thread's sums, its block's part of the depth, and the first Squares
// that it multiplies in each slab. A warp that lies outside the result has none.
struct alignas(16) DensePlace {
  static constexpr u16 kNone = 0xffff;

  int row, col;
  u32 part;
  u16 a_square, b_square;
};

template <class Core>
struct DenseMemory {
  Slab<Core> a, b;
  // The sums and the Squares take nearly every register, so each thread keeps the rest here.
  DensePlace places[kJobThreads];
  SlabCursor cursors[kJobThreads][2];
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
  DensePlace& place = memory.places[threadIdx.x];
  place = {block_row + (row_quad + own_quad()) * 4, block_col + (col_quad + own_column_quad(0)) * 4,
           part,
           has_work ? u16(row_quad + Core::template own_a_square<Slab<Core>>()) : DensePlace::kNone,
           u16(col_quad + Core::template own_b_square<Slab<Core>>())};

  // 2. Sum over this part's slabs.
  const int first_slab = part * tiling.part_slabs;
  const int end_slab = min(first_slab + tiling.part_slabs, tiling.slabs);
  SlabReader a(product.a_panels(), block_row, memory.cursors[threadIdx.x][0]);
  SlabReader b(product.b_panels(), block_col, memory.cursors[threadIdx.x][1]);
  a.load(product.a_panels(), first_slab);
  b.load(product.b_panels(), first_slab);
  Sums sums[kWarpRowTiles] = {};
  M3_NO_UNROLL
  for (int slab = first_slab; slab < end_slab; slab++) {
    constexpr int kWordStride = Slab<Core>::kWordStride;
    Core::stage_a(a.square(), memory.a.square(a.depth_quad(), a.quad()), kWordStride);
    Core::stage_b(b.square(), memory.b.square(b.depth_quad(), b.quad()), kWordStride);
    __syncthreads();
    if (slab + 1 < end_slab) {
      a.load(product.a_panels(), slab + 1);
      b.load(product.b_panels(), slab + 1);
    }
    if (place.a_square != DensePlace::kNone) {
      Core::template multiply_slab<Slab<Core>>(memory.a.words + place.a_square,
                                               memory.b.words + place.b_square, sums);
    }
    __syncthreads();
  }

  // 3. Store the sums: as the result, or as a part for add_parts.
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
