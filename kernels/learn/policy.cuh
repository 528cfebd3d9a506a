// The steps of PPO and A3C, as jobs for jobs.cuh with a thread for each board or sample.
// internal/device documents the operations, and gpu/policy.go launches them.
#pragma once

#include "dqn.cuh"

namespace match3 {

M3_FN u32 output_at(const PolicyOutputs& batch, u32 sample, int output) {
  return value_at(sample, output, int(batch.action_count) + 1);
}

M3_FN float board_value(const PolicyOutputs& batch, u32 sample) {
  return batch.outputs[output_at(batch, sample, int(batch.action_count))];
}

// One sample's probabilities. Finding the highest logit brings all the legal ones into the cache.
class Softmax {
 public:
  M3_FN Softmax(const PolicyOutputs& batch, u32 sample)
      : words_(int(batch.action_count + 63) / 64),
        mask_(batch.masks + sample * words_),
        logits_(batch.outputs + output_at(batch, sample, 0)) {
    const int actions = int(batch.action_count);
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

M3_FN void run(const SampleActionsArgs& args, i64 i) {
  const u64 number = *args.moves + i;
  Prediction prediction = {0, board_value(args.policy, i), 0, 0};
  float left = Stream(args.seed, Purpose::kExplore, number, 0).fraction();
  int drawn = 0;
  // What rounding leaves over goes to the last action.
  Softmax(args.policy, i).each_legal([&](int action, float log_probability) {
    if (left < 0) return;
    drawn = action, prediction.log_probability = log_probability;
    left -= expf(log_probability);
  });
  args.actions[i] = drawn;
  args.predictions[number % args.capacity] = prediction;
}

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

M3_FN void run(const BootstrapBoardsArgs& args, i64 i) {
  i64 step = args.first;
  M3_NO_UNROLL
  while (step < args.end - 1 && !args.moves[step * args.board_count + i].truncated) step++;
  copy_board(args.boards, i, args.after, step * args.board_count + i, int(args.board_words));
}

M3_FN void run(const AdvantagesArgs& args, i64 i) {
  const i64 row = (args.board_count + kLanes - 1) / kLanes * kLanes;
  float next = args.end_values[i], later = 0;
  Moments total = {0, 0};
  M3_NO_UNROLL
  for (int step = int(args.steps) - 1; step >= 0; step--) {
    const Move move = args.moves[step * args.board_count + i];
    Prediction& prediction = args.predictions[step * args.board_count + i];
    const float value = prediction.value;
    if (move.terminal) {
      next = 0, later = 0;
    } else if (move.truncated && step < args.steps - 1) {
      next = args.end_values[(1 + step / int(args.game_length)) * row + i], later = 0;
    } else if ((step + 1) % int(args.horizon) == 0) {
      later = 0;
    }
    later = move.reward + args.discount * (next + args.lambda * later) - value;
    prediction.advantage = later, prediction.return_value = later + value, next = value;
    total = {total.sum + later, total.squares + double(later) * later};
  }
  args.moments[i] = total;
}

// Its items are the lanes of one warp, which add up the boards' moments in a fixed order.
M3_FN void run(const ScalingArgs& args, i64 lane) {
  Moments total = {0, 0};
#pragma unroll 4
  for (int i = int(lane); i < args.board_count; i += kWarpSize) {
    total = {total.sum + args.moments[i].sum, total.squares + args.moments[i].squares};
  }
  M3_NO_UNROLL
  for (int flip = kWarpSize / 2; flip > 0; flip /= 2) {
    total.sum += __shfl_xor_sync(~0u, total.sum, flip);
    total.squares += __shfl_xor_sync(~0u, total.squares, flip);
  }
  if (lane > 0) return;
  const double mean = total.sum * args.share_of_move;
  const float variance = float(total.squares * args.share_of_move - mean * mean);
  args.scaling->mean = float(mean);
  args.scaling->scale = 1 / (sqrtf(fmaxf(0, variance)) + 1e-8f);
}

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

M3_FN void run(const MinibatchArgs& args, i64 i) {
  const u64 batches = u32(args.rollout_size) / u32(args.samples), epoch = *args.updates / batches;
  const i64 slot = shuffled_place(
      args.seed, epoch, (*args.updates - epoch * batches) * args.samples + i, args.rollout_size);
  const Move move = args.rollout_moves[slot];
  const Prediction prediction = args.rollout_predictions[slot];
  copy_board(args.boards, i, args.rollout_boards, slot, int(args.board_words));
  args.moves[i] = move, args.predictions[i] = prediction;
}

M3_FN void run(const PolicyLossArgs& args, i64 i) {
  const int taken = args.moves[i].action, actions = int(args.policy.action_count);
  const Prediction prediction = args.predictions[i];
  const float share = 1 / float(args.samples),
              miss = board_value(args.policy, i) - prediction.return_value;
  const Softmax softmax(args.policy, i);
  float* grad = args.output_grad + output_at(args.policy, i, 0);
  for (int action = 0; action < actions; action++) grad[action * kLanes] = 0;
  grad[actions * kLanes] = 2 * args.objective.value_weight * miss * share;
  PolicyTally& tally = args.tallies[i];
  tally.value += double(miss) * miss;

  float chosen = 0, entropy = 0;
  bool can_move = false;
  softmax.each_legal([&](int action, float log_probability) {
    can_move = true, entropy -= expf(log_probability) * log_probability;
    if (action == taken) chosen = log_probability;
  });
  if (!can_move) return;

  float advantage = prediction.advantage;
  const Scaling* scaling = args.scaling.pointer;
  if (scaling) advantage = (advantage - scaling->mean) * scaling->scale;
  const float log_ratio = chosen - prediction.log_probability, ratio = expf(log_ratio);
  // The slope is that of the gain in the action's log probability.
  float gain = advantage * chosen, slope = advantage;
  if (args.objective.clip > 0) {
    const float held =
        fminf(fmaxf(ratio, 1 - args.objective.clip), 1 + args.objective.clip) * advantage;
    gain = slope = ratio * advantage;
    if (held < gain) gain = held, slope = 0, tally.clipped++;
  }
  tally.policy -= gain, tally.entropy += entropy;
  tally.divergence += expm1f(log_ratio) - log_ratio;
  softmax.each_legal([&](int action, float log_probability) {
    const float shared = slope + args.objective.entropy_weight * (log_probability + entropy);
    const float own = action == taken ? slope : 0;
    grad[action * kLanes] = (expf(log_probability) * shared - own) * share;
  });
}

}  // namespace match3
