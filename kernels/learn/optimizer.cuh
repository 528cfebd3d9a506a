// One pass over the weights for each update, which also refreshes the target network when that is
// due. These are jobs for jobs.cuh.
#pragma once

#include "../base/quad.cuh"

namespace match3 {

// Mirrored by device.Optimizer in Go.
struct Optimizer {
  float rate, beta1, beta2, epsilon;
  u64 target_every, span;

  M3_FN float rate_after(u64 updates) const {
    return span ? rate * fmaxf(0, 1 - float(updates) / float(span)) : rate;
  }
};

// A thread loads this many quads of each array before it stores any, to keep memory busy;
// gpu.optimizerQuads in Go.
constexpr int kOptimizerQuads = 4;

// Calls work(i, at) for each of a thread's quads among `size` floats.
template <class Work>
M3_FN void each_quad(u32 block, u32 size, Work work) {
  M3_UNROLL
  for (int i = 0; i < kOptimizerQuads; i++) {
    const u32 at = ((block * kOptimizerQuads + i) * kJobThreads + threadIdx.x) * 4;
    if (at < size) work(i, at);
  }
}

struct Sgd {
  i64 size;
  Optimizer optimizer;
  Global<const u64> updates;
  Global<const float> gradient;
  Global<float> weights, target;

  M3_FN void run(u32 block) const {
    float4 slope[kOptimizerQuads], weight[kOptimizerQuads];
    each_quad(block, size, [&](int i, u32 at) {
      slope[i] = load4(gradient + at), weight[i] = read4(weights + at);
    });
    const float rate = optimizer.rate_after(*updates);
    const bool refresh = target_is_due();
    each_quad(block, size, [&](int i, u32 at) {
      add_product(weight[i], -rate, slope[i]);
      commit(at, weight[i], refresh);
    });
  }

  M3_FN bool target_is_due() const {
    return optimizer.target_every && (*updates + 1) % optimizer.target_every == 0;
  }

  M3_FN void commit(u32 at, float4 values, bool refresh) const {
    store4(weights + at, values);
    if (refresh) store4(target + at, values);
  }
};

// One thread works out this update's bias corrections, to spare each of Adam's the loop.
struct AdamCorrections {
  Optimizer optimizer;
  Global<const u64> updates;
  Global<float> corrections;

  M3_FN void run(i64) const {
    corrections[0] =
        optimizer.rate_after(*updates) / complement_of_power(optimizer.beta1, *updates + 1);
    corrections[1] = 1 / sqrtf(complement_of_power(optimizer.beta2, *updates + 1));
  }

  // 1 - base^exponent, in double because the subtraction cancels most of a float's digits.
  M3_FN static float complement_of_power(double base, u64 exponent) {
    double power = 1;
    for (; exponent; exponent >>= 1, base *= base) {
      if (exponent & 1) power *= base;
    }
    return float(1 - power);
  }
};

struct Adam {
  Sgd sgd;
  Global<float> means, squares;
  Global<const float> corrections;

  M3_FN void run(u32 block) const {
    struct {
      float4 slope, weight, mean, square;
    } quads[kOptimizerQuads];
    each_quad(block, sgd.size, [&](int i, u32 at) {
      quads[i] = {load4(sgd.gradient + at), read4(sgd.weights + at), read4(means + at),
                  read4(squares + at)};
    });
    const Optimizer& plan = sgd.optimizer;
    const float step = corrections[0], root_scale = corrections[1];
    const bool refresh = sgd.target_is_due();
    const auto update = [&](float slope, float& weight, float& mean, float& square) {
      mean = plan.beta1 * mean + (1 - plan.beta1) * slope;
      square = plan.beta2 * square + (1 - plan.beta2) * slope * slope;
      weight -= __fdividef(step * mean, root(square) * root_scale + plan.epsilon);
    };
    each_quad(block, sgd.size, [&](int i, u32 at) {
      auto& [slope, weight, mean, square] = quads[i];
      update(slope.x, weight.x, mean.x, square.x);
      update(slope.y, weight.y, mean.y, square.y);
      update(slope.z, weight.z, mean.z, square.z);
      update(slope.w, weight.w, mean.w, square.w);
      store4(means + at, mean);
      store4(squares + at, square);
      sgd.commit(at, weight, refresh);
    });
  }

  // The exact root and quotient take slow paths for the zeros that dead units leave here.
  M3_FN static float root(float value) {
    asm("sqrt.approx.f32 %0, %0;" : "+f"(value));
    return value;
  }
};

}  // namespace match3
