// Each update is two jobs for jobs.cuh, which gpu/optimizer.go launches. One thread finds the
// step's size. Then one pass over the weights takes the step, and renews the target network if that
// is due.
#pragma once

#include "../base/quad.cuh"

namespace match3 {

M3_FN float rate_after(const Optimizer& optimizer, u64 updates) {
  if (!optimizer.span) return optimizer.rate;
  return optimizer.rate * fmaxf(0, 1 - float(updates) / float(optimizer.span));
}

// 1 - base^exponent, in double because the subtraction cancels most of a float's digits.
M3_FN float complement_of_power(double base, u64 exponent) {
  double power = 1;
  for (; exponent; exponent >>= 1, base *= base) {
    if (exponent & 1) power *= base;
  }
  return float(1 - power);
}

// One thread works out what is the same for every weight.
M3_FN void run(const StepSizeArgs& args, i64) {
  const Optimizer& optimizer = args.optimizer;
  const u64 updates = *args.updates;
  StepSize size = {};
  size.rate = rate_after(optimizer, updates);
  size.renews_target = optimizer.target_every && (updates + 1) % optimizer.target_every == 0;
  if (args.corrected) {
    size.rate /= complement_of_power(optimizer.beta1, updates + 1);
    size.root_scale = 1 / sqrtf(complement_of_power(optimizer.beta2, updates + 1));
  }
  *args.step_size = size;
}

// One thread fetches the step's size for its block, while the others' loads are on their way.
template <class Block>
M3_FN StepSize step_size_of(const SGDArgs& args, Block block) {
  StepSize& size = *reinterpret_cast<StepSize*>(block.shared);
  if (threadIdx.x == 0) size = *args.step_size;
  __syncthreads();
  return size;
}

// Calls work(i, at) for each of a thread's quads among `size` floats.
template <class Work>
M3_FN void each_quad(u32 block, u32 size, Work work) {
  M3_UNROLL
  for (int i = 0; i < kOptimizerQuads; i++) {
    const u32 at = ((block * kOptimizerQuads + i) * kJobThreads + threadIdx.x) * 4;
    if (at < size) work(i, at);
  }
}

M3_FN void commit(const SGDArgs& args, u32 at, float4 values, bool refresh) {
  store4(args.weights + at, values);
  if (refresh) store4(args.target + at, values);
}

template <class Block>
M3_FN void run(const SGDArgs& args, Block block) {
  float4 slope[kOptimizerQuads], weight[kOptimizerQuads];
  each_quad(block.index, args.size, [&](int i, u32 at) {
    slope[i] = load4(args.gradient + at), weight[i] = read4(args.weights + at);
  });
  const StepSize size = step_size_of(args, block);
  each_quad(block.index, args.size, [&](int i, u32 at) {
    add_product(weight[i], -size.rate, slope[i]);
    commit(args, at, weight[i], size.renews_target);
  });
}

// The exact root and quotient take slow paths for the zeros that dead units leave in Adam.
M3_FN float quick_root(float value) {
  asm("sqrt.approx.f32 %0, %0;" : "+f"(value));
  return value;
}

template <class Block>
M3_FN void run(const AdamArgs& args, Block block) {
  const SGDArgs& sgd = args.sgd;
  struct {
    float4 slope, weight, mean, square;
  } quads[kOptimizerQuads];
  each_quad(block.index, sgd.size, [&](int i, u32 at) {
    quads[i] = {load4(sgd.gradient + at), read4(sgd.weights + at), read4(args.means + at),
                read4(args.squares + at)};
  });
  const Optimizer& plan = args.optimizer;
  const StepSize size = step_size_of(sgd, block);
  const auto update = [&](float slope, float& weight, float& mean, float& square) {
    mean = plan.beta1 * mean + (1 - plan.beta1) * slope;
    square = plan.beta2 * square + (1 - plan.beta2) * slope * slope;
    weight -= __fdividef(size.rate * mean, quick_root(square) * size.root_scale + plan.epsilon);
  };
  each_quad(block.index, sgd.size, [&](int i, u32 at) {
    auto& [slope, weight, mean, square] = quads[i];
    update(slope.x, weight.x, mean.x, square.x);
    update(slope.y, weight.y, mean.y, square.y);
    update(slope.z, weight.z, mean.z, square.z);
    update(slope.w, weight.w, mean.w, square.w);
    store4(args.means + at, mean);
    store4(args.squares + at, square);
    commit(sgd, at, weight, size.renews_target);
  });
}

}  // namespace match3
