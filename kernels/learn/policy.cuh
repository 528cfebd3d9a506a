// The steps of PPO and A3C, as jobs for jobs.cuh with a thread for each board or sample.
// internal/device documents the operations and mirrors the structs that buffers hold.
#pragma once

#include "dqn.cuh"

namespace match3 {

struct alignas(16) Estimate {
  float log_probability, value, advantage, return_value;
};

struct Objective {
  float clip, value_weight, entropy_weight;
};

struct PolicyTally {
  double policy, value, entropy, divergence, clipped;
};

// A batch's logits and values, with its legal actions.
struct PolicyOutputs {
  i64 actions;
  Global<const float> outputs;
  Global<const u64> masks;

  M3_FN u32 at(u32 sample, int output) const { return value_at(sample, output, int(actions) + 1); }
  M3_FN float value(u32 sample) const { return outputs[at(sample, int(actions))]; }
};

// One sample's probabilities. Finding the highest logit brings all the legal ones into the cache.
class Softmax {
 public:
  M3_FN Softmax(const PolicyOutputs& batch, u32 sample)
      : words_(int(batch.actions + 63) / 64),
        mask_(batch.masks + sample * words_),
        logits_(batch.outputs + batch.at(sample, 0)) {
    const int actions = int(batch.actions);
    highest_ = best_action(batch.outputs, batch.masks, sample, actions, actions + 1).value;
    float sum = 0;
    each_legal([&](int, float below_highest) { sum += expf(below_highest); });
    log_sum_ = logf(sum);
  }

  // Calls visit(action, log probability) in the order of the actions.
  template <class Visit>
  M3_FN void each_legal(Visit visit) const {
    M3_NO_UNROLL
    for (int word = 0; word < words_; word++) {
      M3_NO_UNROLL
      for (u64 left = mask_[word]; left; left &= left - 1) {
        const int action = word * 64 + lowest_index(left);
        visit(action, logits_[action * kLanes] - highest_ - log_sum_);
      }
    }
  }

 private:
  const int words_;
  const u64* const mask_;
  const float* const logits_;
  float highest_, log_sum_ = 0;
};

struct Draw {
  PolicyOutputs policy;
  u64 seed, capacity;
  Global<const u64> moves;
  Global<i32> chosen;
  Global<Estimate> estimates;

  M3_FN void run(i64 i) const {
    const u64 number = *moves + i;
    Estimate estimate = {0, policy.value(i), 0, 0};
    float left = Stream(seed, Purpose::kExplore, number, 0).fraction();
    int drawn = 0;
    // What rounding leaves over goes to the last action.
    Softmax(policy, i).each_legal([&](int action, float log_probability) {
      if (left < 0) return;
      drawn = action, estimate.log_probability = log_probability;
      left -= expf(log_probability);
    });
    chosen[i] = drawn;
    estimates[number % capacity] = estimate;
  }
};

M3_FN void copy_board(u64* to, i64 to_index, const u64* from, i64 from_index, int words) {
  constexpr int kAtOnce = sizeof(ClassicEnv::Packed) / sizeof(u64);
  to += to_index * words, from += from_index * words;
  M3_NO_UNROLL
  for (int first = 0; first < words; first += kAtOnce) {
    u64 loaded[kAtOnce];
    M3_UNROLL
    for (int i = 0; i < kAtOnce; i++) loaded[i] = first + i < words ? from[first + i] : 0;
    M3_UNROLL
    for (int i = 0; i < kAtOnce; i++) {
      if (first + i < words) to[first + i] = loaded[i];
    }
  }
}

struct Ends {
  i64 boards, board_words, first, end;
  Global<const Move> moves;
  Global<const u64> after;
  Global<u64> ends;

  M3_FN void run(i64 i) const {
    i64 step = first;
    M3_NO_UNROLL
    while (step < end - 1 && !moves[step * boards + i].truncated) step++;
    copy_board(ends, i, after, step * boards + i, int(board_words));
  }
};

// The sums of some advantages and of their squares.
struct Moments {
  double sum, squares;
};

struct Advantages {
  i64 boards, steps, horizon, game_length;
  float discount, lambda;
  Global<const Move> moves;
  Global<const float> end_values;
  Global<Estimate> estimates;
  Global<Moments> moments;

  M3_FN void run(i64 i) const {
    const i64 row = (boards + kLanes - 1) / kLanes * kLanes;
    float next = end_values[i], later = 0;
    Moments total = {0, 0};
    M3_NO_UNROLL
    for (int step = int(steps) - 1; step >= 0; step--) {
      const Move move = moves[step * boards + i];
      Estimate& estimate = estimates[step * boards + i];
      const float value = estimate.value;
      if (move.terminal) {
        next = 0, later = 0;
      } else if (move.truncated && step < steps - 1) {
        next = end_values[(1 + step / int(game_length)) * row + i], later = 0;
      } else if ((step + 1) % int(horizon) == 0) {
        later = 0;
      }
      later = move.reward + discount * (next + lambda * later) - value;
      estimate.advantage = later, estimate.return_value = later + value, next = value;
      total = {total.sum + later, total.squares + double(later) * later};
    }
    moments[i] = total;
  }
};

// Its items are the lanes of one warp, which add up the boards' moments in a fixed order.
struct Scaling {
  i64 boards;
  double share_of_move;
  Global<const Moments> moments;
  Global<float> scaling;

  M3_FN void run(i64 lane) const {
    Moments total = {0, 0};
#pragma unroll 4
    for (int i = int(lane); i < boards; i += kWarpSize) {
      total = {total.sum + moments[i].sum, total.squares + moments[i].squares};
    }
    M3_NO_UNROLL
    for (int flip = kWarpSize / 2; flip > 0; flip /= 2) {
      total.sum += __shfl_xor_sync(~0u, total.sum, flip);
      total.squares += __shfl_xor_sync(~0u, total.squares, flip);
    }
    if (lane > 0) return;
    const double mean = total.sum * share_of_move;
    const float variance = float(total.squares * share_of_move - mean * mean);
    scaling[0] = float(mean);
    scaling[1] = 1 / (sqrtf(fmaxf(0, variance)) + 1e-8f);
  }
};

// The twin of device.Shuffle in Go.
M3_FN u64 shuffled_place(u64 seed, u64 epoch, u64 place, u64 count) {
  const int width = highest_index(count - 1) + 1;
  do {
    Stream keys(seed, Purpose::kReplay, epoch, 0);
    M3_NO_UNROLL
    for (int round = 0; round < 4; round++) {
      const u64 key = keys.word();
      place = (place * (key | 1) + (key >> 32)) & ((u64(1) << width) - 1);
      place ^= place >> (width / 2 + 1);
    }
  } while (place >= count);
  return place;
}

struct Deal {
  u64 batch, board_words, count, seed;
  Global<const u64> updates, kept_boards;
  Global<const Move> kept_moves;
  Global<const Estimate> kept_estimates;
  Global<u64> boards;
  Global<Move> moves;
  Global<Estimate> estimates;

  M3_FN void run(i64 i) const {
    const u64 batches = u32(count) / u32(batch), epoch = *updates / batches;
    const i64 slot = shuffled_place(seed, epoch, (*updates - epoch * batches) * batch + i, count);
    const Move move = kept_moves[slot];
    const Estimate estimate = kept_estimates[slot];
    copy_board(boards, i, kept_boards, slot, int(board_words));
    moves[i] = move, estimates[i] = estimate;
  }
};

struct PolicyLoss {
  PolicyOutputs policy;
  i64 batch;
  Objective objective;
  Global<const Move> moves;
  Global<const Estimate> estimates;
  Global<const float> scaling;  // may be null
  Global<float> output_grad;
  Global<PolicyTally> tallies;

  M3_FN void run(i64 i) const {
    const int taken = moves[i].action, actions = int(policy.actions);
    const Estimate estimate = estimates[i];
    const float share = 1 / float(batch), miss = policy.value(i) - estimate.return_value;
    const Softmax softmax(policy, i);
    float* grad = output_grad + policy.at(i, 0);
    for (int action = 0; action < actions; action++) grad[action * kLanes] = 0;
    grad[actions * kLanes] = 2 * objective.value_weight * miss * share;
    PolicyTally& tally = tallies[i];
    tally.value += double(miss) * miss;

    float chosen = 0, entropy = 0;
    bool can_move = false;
    softmax.each_legal([&](int action, float log_probability) {
      can_move = true, entropy -= expf(log_probability) * log_probability;
      if (action == taken) chosen = log_probability;
    });
    if (!can_move) return;

    float advantage = estimate.advantage;
    if (scaling.pointer) advantage = (advantage - scaling[0]) * scaling[1];
    const float log_ratio = chosen - estimate.log_probability, ratio = expf(log_ratio);
    // The slope is that of the gain in the action's log probability.
    float gain = advantage * chosen, slope = advantage;
    if (objective.clip > 0) {
      const float held = fminf(fmaxf(ratio, 1 - objective.clip), 1 + objective.clip) * advantage;
      gain = slope = ratio * advantage;
      if (held < gain) gain = held, slope = 0, tally.clipped++;
    }
    tally.policy -= gain, tally.entropy += entropy;
    tally.divergence += expm1f(log_ratio) - log_ratio;
    softmax.each_legal([&](int action, float log_probability) {
      const float shared = slope + objective.entropy_weight * (log_probability + entropy);
      const float own = action == taken ? slope : 0;
      grad[action * kLanes] = (expf(log_probability) * shared - own) * share;
    });
  }
};

}  // namespace match3
