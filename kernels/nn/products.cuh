// The jobs that multiply. Each of a layer's products is computed by one of three methods, which
// gpu/layer.go chooses by the layer's size. All of them add in a fixed order.
#pragma once

#include <type_traits>

#include "convolution.cuh"
#include "dense.cuh"
#include "gemm.cuh"
#include "layer.cuh"

namespace match3 {

template <class Core, class Product>
M3_FN void run_product(const Product& product, Block<Core> block) {
  switch (product.method) {
    case Method::kWarpTiles:
      return multiply<Core>(product, block.index, reinterpret_cast<Scratch*>(block.shared));
    case Method::kDenseTiles:
      return multiply_dense<Core>(product, block.index, block.shared);
    case Method::kAddParts:
      return add_parts(product, block.index, block.shared);
    case Method::kBandTiles:
      if constexpr (std::is_same_v<Core, TensorCore>) {
        return multiply_bands(product, block.index, block.shared);
      }
  }
  __trap();
}

// Each product adds only functions to its arguments.

template <class Core>
M3_FN void run(const ForwardArgs& args, Block<Core> block) {
  run_product(static_cast<const Forward&>(args), block);
}

template <class Core>
M3_FN void run(const InputGradientArgs& args, Block<Core> block) {
  run_product(static_cast<const InputGradient&>(args), block);
}

template <class Core>
M3_FN void run(const WeightGradientArgs& args, Block<Core> block) {
  run_product(static_cast<const WeightGradient&>(args), block);
}

}  // namespace match3
