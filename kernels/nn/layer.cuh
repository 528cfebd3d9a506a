// A layer's three products, as implicit matrices. A dense layer is a convolution on a 1 × 1 board.
// device.Layer in Go documents the layouts of activations and weights.
//
// Each product tells every method of products.cuh where its operands are: a() and b() are for
// gemm.cuh, a_panels() and b_panels() for dense.cuh, and source() and filter_square() for
// convolution.cuh.
#pragma once

#include "../env/env.h"
#include "dense.cuh"

namespace match3 {

static_assert(kTile == kLanes);

// A sample's cell, and the offsets of its first channels. Products number these places with the
// lane varying fastest.
struct Place {
  u32 row, col, input, output;
};

M3_FN Place place_at(const Layer& layer, u32 index) {
  const u32 cell = index / kLanes, line = quotient(layer.cols, cell);
  const u32 tile = quotient(layer.images, quotient(layer.rows, line)), lane = index % kLanes;
  const u32 within =
      (cell - tile * layer.images.value * layer.rows.value * layer.cols.value) * kLanes;
  return {kept(remainder(layer.rows, line)), kept(remainder(layer.cols, cell)),
          kept(tile * layer.input_stride + within * layer.in.value + lane),
          kept(tile * layer.output_stride + within * layer.out + lane)};
}

// How many cells a tap of the filter reaches ahead (+1) or back (-1), and whether that is on the
// board. Above or left of it, a coordinate wraps to a huge one.
struct Reach {
  u32 cells;
  bool exists;
};

M3_FN Reach reach_of(const Layer& layer, Place from, u32 tap, int direction) {
  const u32 tap_row = quotient(layer.size, tap), half = layer.size.value / 2;
  const u32 down = direction * (tap_row - half),
            right = direction * (remainder(layer.size, tap) - half);
  return {down * layer.cols.value + right,
          bool((tap_row < layer.size.value) & (from.row + down < layer.rows.value) &
               (from.col + right < layer.cols.value))};
}

// Row fan_in of the weights holds the biases.
M3_FN u32 weight_at(const Layer& layer, u32 row, u32 output) {
  return (output / kLanes * (layer.fan_in + 1) + row) * kLanes + output % kLanes;
}

// The inputs that four weight rows multiply at four places; zero beyond the board's edge.
// With kBias, the biases' row sees an input of 1.
template <bool kOneTap, bool kBias>
M3_FN Square gather(const Layer& layer, const float* input, u32 first_row, Place center) {
  return square_of([&](int i) {
    const u32 row = first_row + (kOneTap ? 0 : i);
    const Reach to = reach_of(layer, center, quotient(layer.in, row), +1);
    const u32 at = center.input + (to.cells * layer.in.value + remainder(layer.in, row)) * kLanes;
    const bool is_bias = kBias && (!kOneTap || i == 0) && row == layer.fan_in;
    return to.exists ? load4(input + at + (kOneTap ? i * kLanes : 0)) : splat(is_bias);
  });
}

// With channels in fours, a Square's rows belong to one tap and share their arithmetic.
template <bool kBias>
M3_FN Square load_patch(const Layer& layer, const float* input, u32 first_row, Place center) {
  return layer.in.value % 4 == 0 ? gather<true, kBias>(layer, input, first_row, center)
                                 : gather<false, kBias>(layer, input, fresh(first_row), center);
}

// A dense layer's arrays as matrices.

template <bool kDeepColumns>
M3_FN Panels<kDeepColumns> weight_panels(const Layer& layer, const float* weights) {
  return {weights, u32(layer.fan_in + 1) * kLanes, layer.fan_in, layer.out};
}

template <bool kDeepColumns>
M3_FN Panels<kDeepColumns> input_panels(const Layer& layer, const float* input) {
  return {input, layer.input_stride, layer.fan_in, layer.places};
}

template <bool kDeepColumns>
M3_FN Panels<kDeepColumns> output_panels(const Layer& layer, const float* output) {
  return {output, layer.output_stride, layer.out, layer.places};
}

// output[channel][place] = activation(weightsᵀ · patches + bias)
struct Forward : ForwardArgs {
  M3_FN int rows() const { return layer.out; }
  M3_FN int cols() const { return layer.places; }

  M3_FN auto a(int row) const {
    const u32 first = kept(weight_at(layer, 0, row));
    const int depth = kept(row < rows() ? layer.fan_in : 0);
    return [=](int k) { return load_square(weights + (first + k * kLanes), depth - k); };
  }

  M3_FN auto b(int col) const {
    return [this, center = place_at(layer, col)](int k) {
      return load_patch<false>(layer, input, k, center);
    };
  }

  M3_FN Panels<false> a_panels() const { return weight_panels<false>(layer, weights); }
  M3_FN Panels<false> b_panels() const { return input_panels<false>(layer, input); }

  M3_FN const float* source() const { return input; }

  M3_FN Square filter_square(u32 tap, int channel, int row) const {
    const float* const from = weights + weight_at(layer, tap * layer.in.value + channel, row);
    return load_square(from, layer.in.value - channel);
  }

  struct Activate {
    static constexpr bool kFetchesByRow = true;

    const float* biases;
    float floor;

    M3_FN float4 fetch(bool wanted, int row) const {
      return splat(wanted ? __ldg(biases + row) : 0);
    }
    M3_FN float4 finish(float4 sum, float4 bias) const {
      sum = sum + bias;
      return {clip(sum.x), clip(sum.y), clip(sum.z), clip(sum.w)};
    }
    M3_FN Activate moved(u32) const { return *this; }
    // Unlike fmaxf, this lets a NaN through to the loss, where it stops the run.
    M3_FN float clip(float value) const { return value < floor ? floor : value; }
  };

  M3_FN Result<Activate> result(int row, int col) const {
    return {output + kept(place_at(layer, col).output + row * kLanes),
            {weights + kept(weight_at(layer, layer.fan_in, row)), layer.relu ? 0 : -INFINITY}};
  }
};

// input_grad[channel][place] = weights · output_grad, through the ReLU that made the input. The
// depth runs over taps, and within each over padded_out outputs.
struct InputGradient : InputGradientArgs {
  M3_FN int rows() const { return layer.in.value; }
  M3_FN int cols() const { return layer.places; }

  M3_FN auto a(int row) const {
    return [=](int k) {
      const int first = quotient(layer.padded_out, k) * rows();
      const float* from = weights + weight_at(layer, first + row, remainder(layer.padded_out, k));
      return load_square(from, first < layer.fan_in ? rows() - row : 0).transposed();
    };
  }

  M3_FN auto b(int col) const {
    return [this, center = place_at(layer, col)](int k) {
      const Reach to = reach_of(layer, center, quotient(layer.padded_out, k), -1);
      const int output = remainder(layer.padded_out, k);
      const u32 at = center.output + (to.cells * layer.out + output) * kLanes;
      return load_square(output_grad + at, to.exists ? layer.out - output : 0);
    };
  }

  M3_FN Panels<true> a_panels() const { return weight_panels<true>(layer, weights); }
  M3_FN Panels<false> b_panels() const { return output_panels<false>(layer, output_grad); }

  M3_FN const float* source() const { return output_grad; }

  // The gradient goes back through the filter turned upside down.
  M3_FN Square filter_square(u32 tap, int channel, int row) const {
    const u32 opposite = layer.size.value * layer.size.value - 1 - tap;
    const float* const from = weights + weight_at(layer, opposite * rows() + row, channel);
    return load_square(from, rows() - row).transposed();
  }

  struct Gate {
    static constexpr bool kFetchesByRow = false;

    const float* inputs;
    bool applies;

    M3_FN float4 fetch(bool wanted, int row) const {
      return wanted & applies ? load4(inputs + row * kLanes) : splat(1);
    }
    M3_FN float4 finish(float4 sum, float4 x) const {
      return {x.x > 0 ? sum.x : 0, x.y > 0 ? sum.y : 0, x.z > 0 ? sum.z : 0, x.w > 0 ? sum.w : 0};
    }
    M3_FN Gate moved(u32 floats) const { return {inputs + floats, applies}; }
  };

  M3_FN Result<Gate> result(int row, int col) const {
    const u32 at = kept(place_at(layer, col).input + row * kLanes);
    return {input_grad + at, {input + at, layer.input_relu != 0}};
  }
};

// weight_grad[row][channel] = patches · output_gradᵀ.
struct WeightGradient : WeightGradientArgs {
  M3_FN int rows() const { return layer.fan_in + 1; }
  M3_FN int cols() const { return layer.padded_out.value; }

  M3_FN auto a(int row) const {
    return
        [=](int k) { return load_patch<true>(layer, input, row, place_at(layer, k)).transposed(); };
  }

  M3_FN auto b(int col) const {
    return [=](int k) {
      const u32 at = place_at(layer, k).output + col * kLanes;
      return load_square(output_grad + at, layer.out - col).transposed();
    };
  }

  M3_FN Panels<true> a_panels() const {
    Panels<true> inputs = input_panels<true>(layer, input);
    inputs.next_row = 1;
    return inputs;
  }
  M3_FN Panels<true> b_panels() const { return output_panels<true>(layer, output_grad); }

  struct AsItIs {
    static constexpr bool kFetchesByRow = true;

    M3_FN float4 fetch(bool, int) const { return {}; }
    M3_FN float4 finish(float4 sum, float4) const { return sum; }
    M3_FN AsItIs moved(u32) const { return {}; }
  };

  M3_FN Result<AsItIs> result(int row, int col) const {
    return {weight_grad + kept(weight_at(layer, row, col)), {}};
  }
};

}  // namespace match3
