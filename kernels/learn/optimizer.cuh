// One pass over the weights for each update, which also refreshes the target network when that is
// due. These are jobs for jobs.cuh, which gpu/optimizer.go launches.
#pragma once

#include "../base/quad.cuh"

namespace match3 {

M3_FN float rate_after(const Optimizer& optimizer, u64 updates) {
  if (!optimizer.span) return optimizer.rate;
  return optimizer.rate * fmaxf(0, 1 - float(updates) / float(optimizer.span));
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

M3_FN bool target_is_due(const SGDArgs& args) {
  return args.optimizer.target_every && (*args.updates + 1) % args.optimizer.target_every == 0;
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
  const float rate = rate_after(args.optimizer, *args.updates);
  const bool refresh = target_is_due(args);
  each_quad(block.index, args.size, [&](int i, u32 at) {
    add_product(weight[i], -rate, slope[i]);
    commit(args, at, weight[i], refresh);
  });
}

// 1 - base^exponent, in double because the subtraction cancels most of a float's digits.
M3_FN float complement_of_power(double base, u64 exponent) {
  double power = 1;
  for (; exponent; exponent >>= 1, base *= base) {
    if (exponent & 1) power *= base;
  }
  return float(1 - power);
}

// One thread works out this update's bias corrections, to spare each of Adam's the loop.
M3_FN void run(const CorrectionsArgs& args, i64) {
  const Optimizer& optimizer = args.optimizer;
  const u64 updates = *args.updates;
  args.corrections->rate =
      rate_after(optimizer, updates) / complement_of_power(optimizer.beta1, updates + 1);
  args.corrections->root_scale = 1 / sqrtf(complement_of_power(optimizer.beta2, updates + 1));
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
  const Optimizer& plan = sgd.optimizer;
  const float step = args.corrections->rate, root_scale = args.corrections->root_scale;
  const bool refresh = target_is_due(sgd);
  const auto update = [&](float slope, float& weight, float& mean, float& square) {
    mean = plan.beta1 * mean + (1 - plan.beta1) * slope;
    square = plan.beta2 * square + (1 - plan.beta2) * slope * slope;
    weight -= __fdividef(step * mean, quick_root(square) * root_scale + plan.epsilon);
  };
  each_quad(block.index, sgd.size, [&](int i, u32 at) {
    auto& [slope, weight, mean, square] = quads[i];
    update(slope.x, weight.x, mean.x, square.x);
    update(slope.y, weight.y, mean.y, square.y);
    update(slope.z, weight.z, mean.z, square.z);
    update(slope.w, weight.w, mean.w, square.w);
    store4(args.means + at, mean);
    store4(args.squares + at, square);
    commit(sgd, at, weight, refresh);
  });
}

}  // namespace match3
