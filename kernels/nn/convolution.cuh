// The products of a convolution with at most 32 channels a side, on tensor cores.
//
// A block has a band of rows of one image, for eight samples. It reads the band from memory once,
// into a patch in shared memory with a border of zeros around it. A tap of the filter is then only
// an offset into the patch, and needs no test for the board's edge.
//
// The filter is a list of quads: for each tap, its channels in fours. They are the depth of the
// forward product and of the input's gradient, and the rows of the weights' gradient.
#pragma once

#include "layer.cuh"
#include "staging.cuh"
#include "tensor_core.cuh"

namespace match3 {

// The eight samples are two quads, which are the halves of a sector of memory.
constexpr int kBandHalves = kBandSamples / 4;

// Eight samples' rows of one image, from first_row on.
struct Band {
  u32 tile, image, first_lane;
  int first_row;

  // Pictures are the images of all tiles, and each is shared among kPictureBlocks by its samples.
  static constexpr int kPictureBlocks = kLanes / kBandSamples;

  M3_FN Band(const Layer& layer, u32 block, u32 picture, int first_row)
      : tile(quotient(layer.images, picture)),
        image(remainder(layer.images, picture)),
        first_lane(block % kPictureBlocks * kBandSamples),
        first_row(first_row) {}

  // The number of its first place, as place_at reads it.
  M3_FN u32 first_place(const Layer& layer) const {
    const u32 line = (tile * layer.images.value + image) * layer.rows.value + first_row;
    return line * layer.cols.value * kLanes + first_lane;
  }
};

// Squares in shared memory: all their first words, and then all their second words.
struct Staged {
  uint4* words;
  u32 squares;

  M3_FN uint4* end() const { return words + TensorCore::kWords * squares; }

  template <int kCount>
  M3_FN TensorCore::Fragment first_words(u32 index) const {
    TensorCore::Fragment fragment = {};
    M3_UNROLL
    for (int i = 0; i < kCount; i++) fragment.words[i] = words[i * squares + index];
    return fragment;
  }

  M3_FN TensorCore::Fragment operator[](u32 index) const {
    return first_words<TensorCore::kWords>(index);
  }
};

// Patches start as zeros, which stay wherever they reach past the board.
M3_FN void clear_patches(uint4* begin, uint4* end) {
#pragma unroll 2
  for (uint4* word = begin + threadIdx.x; word < end; word += kJobThreads) *word = {};
  __syncthreads();
}

// Calls stage(square, index) for every Square of a patch that is on the board. A Square has a row
// for each of four channels, and the indexes run [half][row][column][quad of channels].
// A thread loads kAtOnce of them in one trip to memory.
template <int kAtOnce, class Stage>
M3_FN void read_patch(const Layer& layer, const Band& band, const Patch patch, int band_rows,
                      const float* activations, Stage stage) {
  const int half = threadIdx.x % kBandHalves;
  const int border = patch.border;
  const u32 cols = layer.cols.value;
  const u32 quads = patch.quads.value;
  const int top = max(band.first_row - border, 0);
  const int bottom = min(band.first_row + band_rows + border, int(layer.rows.value));
  const u32 count = (bottom - top) * cols * quads;

  const u32 first_cell = (band.image * layer.rows.value + top) * cols;
  const float* const source = activations + u32(band.tile * patch.tile_stride + band.first_lane +
                                                half * 4 + first_cell * patch.channels * kLanes);
  const u32 first_index =
      half * patch.half_squares + ((top - band.first_row + border) * patch.cols + border) * quads;

  constexpr int kStride = kJobThreads / kBandHalves;
  M3_NO_UNROLL
  for (u32 first = threadIdx.x / kBandHalves; first < count; first += kAtOnce * kStride) {
    Square squares[kAtOnce];
    M3_UNROLL
    for (int i = 0; i < kAtOnce && first + i * kStride < count; i++) {
      const u32 number = first + i * kStride;
      const u32 cell = quotient(patch.quads, number);
      const u32 channel = remainder(patch.quads, number) * 4;
      squares[i] = load_square(source + kept((cell * patch.channels + channel) * kLanes),
                               patch.channels - channel);
    }
    M3_UNROLL
    for (int i = 0; i < kAtOnce && first + i * kStride < count; i++) {
      const u32 number = first + i * kStride;
      const u32 row = quotient(layer.cols, quotient(patch.quads, number));
      stage(squares[i], first_index + number + row * 2 * border * quads);
    }
  }
}

// The index of the Square under the filter's first quad, when the filter is on one of the band's
// cells.
M3_FN u32 corner_of(const Layer& layer, const Patch& patch, u32 cell, int half) {
  const u32 patch_cell = cell + quotient(layer.cols, cell) * 2 * patch.border;
  return half * patch.half_squares + patch_cell * patch.quads.value;
}

// How far from that corner a quad of the filter reaches.
M3_FN u32 reach_in_patch(const Layer& layer, const Patch& patch, u32 filter_quad) {
  const u32 tap = quotient(patch.quads, filter_quad);
  const u32 cells = quotient(layer.size, tap) * patch.cols + remainder(layer.size, tap);
  return cells * patch.quads.value + remainder(patch.quads, filter_quad);
}

// What a block has staged for a convolution. The weights run [quad of the filter][quad of rows],
// and each quad of the filter has its reach into the activations.
struct StagedBand {
  Staged activations, weights;
  u32* reaches;
  u32 steps;

  M3_FN StagedBand(const Banding& banding, uint4* shared) {
    steps = (banding.filter_quads + kStepQuads - 1) / kStepQuads;
    activations = {shared, kBandHalves * banding.patch.half_squares};
    weights = {activations.end(), steps * kStepQuads * banding.result_quads.value};
    reaches = reinterpret_cast<u32*>(weights.end());
  }
};

// Multiplies a staged band. A tile is all the channels of the result, for four cells of eight
// samples, and a warp has two at a time. A lane has kPairs pairs of channels. One whose channels or
// cell do not exist repeats the last, and stores nothing.
template <int kPairs, class Product>
M3_FN void convolve(const Product& product, const Layer& layer, const Banding& banding,
                    const Band& band, const StagedBand& staged) {
  constexpr int kTileCells = kTile / kBandSamples, kTiles = 2, kWarpCells = kTiles * kTileCells;
  const u32 cells = min(banding.rows, layer.rows.value - band.first_row) * layer.cols.value;
  const u32 row_quads = banding.result_quads.value;
  const u32 row = own_quad() * 2 * kPairs;
  // A Square's second word has its second pair.
  const Staged own_weights = {
      staged.weights.words + min(row / 4, row_quads - 1) + row % 4 / 2 * staged.weights.squares,
      staged.weights.squares};

  M3_NO_UNROLL
  for (u32 first = warp_index() * kWarpCells; first < cells; first += kJobWarps * kWarpCells) {
    u32 corners[kTiles];
    M3_UNROLL
    for (int tile = 0; tile < kTiles; tile++) {
      const u32 cell = min(first + tile * kTileCells + own_quad() / kBandHalves, cells - 1);
      corners[tile] = corner_of(layer, banding.patch, cell, own_quad() % kBandHalves);
    }
    Sums sums[kTiles] = {};
    M3_NO_UNROLL
    for (u32 step = 0; step < staged.steps; step++) {
      const u32 quad = step * kStepQuads + own_depth_quad();
      const TensorCore::Fragment filter = own_weights.first_words<kPairs>(quad * row_quads);
      const u32 reach = staged.reaches[quad];
      M3_UNROLL
      for (int tile = 0; tile < kTiles; tile++) {
        TensorCore::multiply<kPairs>(filter, staged.activations[corners[tile] + reach], sums[tile]);
      }
    }

    // A lane's four quads of columns are the same half of every other cell.
    const u32 own_cell = first + own_column_quad(0) / kBandHalves;
    const u32 own_half = own_column_quad(0) % kBandHalves;
    const u32 place = band.first_place(layer) + own_cell * kLanes + own_half * 4;
    const u32 cell_floats = product.rows() * kLanes;
    ResultRows rows(product.result(row, place), min(product.rows() - int(row), 2 * kPairs));
    M3_UNROLL
    for (int i = 0; i < 2 * kTiles; i++) {
      if (own_cell + 2 * i < cells) rows.store(sums[i / 2], i % 2, 2 * i * cell_floats);
    }
  }
}

// The forward product, or the input's gradient, which is a convolution of the output's gradient.
//
// The Product gives source(), the activations that the filter moves over, and
// filter_square(tap, channel, row), the weights for four of their channels and four rows of the
// result.
template <class Product>
M3_FN void multiply_bands(const Product& product, u32 block, uint4* shared) {
  // These copies stay in registers, where the arguments would be read again at every use.
  const Layer layer = product.layer;
  const Banding banding = product.banding;
  const Patch& patch = banding.patch;
  const u32 number = block / Band::kPictureBlocks;
  const int first_row = remainder(banding.bands, number) * banding.rows;
  const Band band(layer, block, quotient(banding.bands, number), first_row);
  const StagedBand staged(banding, shared);

  // 1. Stage the filter. The quads that fill up the last step have zero weights.
  M3_NO_UNROLL
  for (u32 index = threadIdx.x; index < staged.weights.squares; index += kJobThreads) {
    const u32 quad = quotient(banding.result_quads, index);
    const u32 row = remainder(banding.result_quads, index) * 4;
    const bool exists = quad < banding.filter_quads;
    Square square = {};
    if (exists) {
      const u32 tap = quotient(patch.quads, quad);
      square = product.filter_square(tap, remainder(patch.quads, quad) * 4, row);
    }
    TensorCore::stage_a(square, staged.weights.words + index, staged.weights.squares);
    if (row == 0) staged.reaches[quad] = exists ? reach_in_patch(layer, patch, quad) : 0;
  }

  // 2. Stage the patch.
  clear_patches(staged.activations.words, staged.activations.end());
  read_patch<3>(
      layer, band, patch, banding.rows, product.source(), [&](const Square& square, u32 index) {
        TensorCore::stage_b(square, staged.activations.words + index, staged.activations.squares);
      });
  __syncthreads();

  // 3. Multiply. Up to 16 channels take half the work.
  if (product.rows() <= kTile / 2) {
    convolve<1>(product, layer, banding, band, staged);
  } else {
    convolve<2>(product, layer, banding, band, staged);
  }
}

// The weights' gradient. A block goes through all the bands of its image, whose cells and samples
// are the depth, and leaves their sum as a part. A warp's tile is eight quads of the filter, for
// all the output's channels.
M3_FN void multiply_bands(const WeightGradient& product, u32 block, uint4* shared) {
  const Layer& layer = product.layer;
  const Banding& banding = product.banding;
  const Patch& patch = banding.patch;
  const Patch& grad_patch = banding.grad_patch;
  // The Square after the patch's last holds the biases' input, which is 1. So the quad after the
  // filter's last has one row of the result, the biases.
  const u32 ones = kBandHalves * patch.half_squares;
  const Staged inputs = {shared, ones + 1};
  const Staged grads = {inputs.end(), kBandHalves * grad_patch.half_squares};
  const u32 quad = warp_index() * kTileQuads + own_quad();
  const bool in_filter = quad < banding.filter_quads;
  const bool has_work = warp_index() * kTileQuads <= banding.filter_quads;

  Sums sums = {};
  M3_NO_UNROLL
  for (Band band(layer, block, block / Band::kPictureBlocks, 0); band.first_row < layer.rows.value;
       band.first_row += banding.rows) {
    // 1. Stage both patches, turned so that samples are the depth.
    clear_patches(inputs.words, grads.end());
    read_patch<2>(layer, band, patch, banding.rows, product.input,
                  [&](const Square& square, u32 index) {
                    TensorCore::stage_a(square.transposed(), inputs.words + index, inputs.squares);
                  });
    read_patch<2>(layer, band, grad_patch, banding.rows, product.output_grad,
                  [&](const Square& square, u32 index) {
                    TensorCore::stage_b(square.transposed(), grads.words + index, grads.squares);
                  });
    if (threadIdx.x == 0) {
      const Square all_ones = square_of([](int) { return splat(1); });
      TensorCore::stage_a(all_ones, inputs.words + ones, inputs.squares);
    }
    __syncthreads();

    // 2. Multiply, two cells a step. A band has an even number, and zeros below the board.
    const int half = own_depth_quad() % kBandHalves;
    const u32 own_grad =
        half * grad_patch.half_squares + min(own_quad(), grad_patch.quads.value - 1);
    const u32 reach = reach_in_patch(layer, patch, quad);
    const u32 cells = has_work ? banding.rows * layer.cols.value : 0;
    // These copies stay in registers, where the arguments would be read again at every step.
    const Layer board = layer;
    const Patch input_patch = patch;
    const u32 grad_quads = grad_patch.quads.value;
    M3_NO_UNROLL
    for (u32 first = 0; first < cells; first += 2) {
      const u32 cell = first + own_depth_quad() / kBandHalves;
      const u32 input = corner_of(board, input_patch, cell, half) + reach;
      TensorCore::multiply(inputs[in_filter ? input : ones], grads[own_grad + cell * grad_quads],
                           sums);
    }
    __syncthreads();
  }

  // 3. Store the part.
  const int channel = remainder(patch.quads, quad) * 4;
  const int row = quotient(patch.quads, quad) * patch.channels + channel;
  const int height = in_filter ? patch.channels - channel : quad == banding.filter_quads;
  M3_UNROLL
  for (int side = 0; side < 2; side++) {
    const int col = own_column_quad(side) * 4;
    if (col < product.cols()) store_part(product, block, sums, side, row, col, height);
  }
}

}  // namespace match3
