// DQN's own steps, as jobs for jobs.cuh with a thread for each board or sample. internal/device
// documents the operations and mirrors the structs that buffers hold.
//
// These few threads hold up a whole step, so they start many loads before they use any.
#pragma once

#include "../base/thread.cuh"
#include "../env/env.h"

namespace match3 {

struct Exploration {
  u64 seed, span;
  float start, end;
};

M3_FN int jelly_layers(const FullBoard& board) {
  return count(board.jelly[0]) + count(board.jelly[1]);
}

// The _rn intrinsics keep products and sums apart, so that rewards match the CPU's bits.
struct Reward {
  float scale, chance_weight;
  float win, jelly, score, ingredients, collect[8];

  M3_FN float for_score(Outcome outcome) const {
    const float chance = __fmul_rn(chance_weight, float(outcome.score - outcome.certain));
    return __fmul_rn(scale, __fadd_rn(float(outcome.certain), chance));
  }

  M3_FN float with_goals(float sum, const FullBoard& before, const FullBoard& after,
                         bool won) const {
    const auto add = [&](float weight, int units) {
      sum = __fadd_rn(sum, __fmul_rn(weight, float(units)));
    };
    add(jelly, jelly_layers(before) - jelly_layers(after));
    add(score, before.left.score - after.left.score);
    add(ingredients, before.left.ingredients - after.left.ingredients);
    M3_UNROLL
    for (int color = 0; color < kMaxColors; color++) {
      add(collect[color], before.left.collect[color] - after.left.collect[color]);
    }
    return won ? __fadd_rn(sum, win) : sum;
  }
};

struct alignas(16) Move {
  i32 action;
  float reward;
  i32 terminal, truncated;
};

struct PlayTally {
  double games, score;
};

struct GoalTally {
  double wins, jelly_left, reward;
};

struct LossTally {
  double loss, value;
};

M3_FN u32 value_at(u32 sample, int index, int width) {
  return (sample / kLanes * width + index) * kLanes + sample % kLanes;
}

struct Choice {
  int action;
  float value;
};

// The legal action with the highest value, the first among equals; -1 and 0 if none is legal.
// A sample has `width` values, which start with those of the actions.
M3_FN Choice best_action(const float* values, const u64* masks, i64 sample, int actions,
                         int width) {
  constexpr int kAtOnce = 8;
  const int words = (actions + 63) / 64;
  Choice best = {-1, 0};
  M3_NO_UNROLL
  for (int word = 0; word < words; word++) {
    for (u64 left = masks[sample * words + word]; left;) {
      Choice next[kAtOnce];
      M3_UNROLL
      for (int i = 0; i < kAtOnce; i++, left &= left - 1) {
        const int action = word * 64 + lowest_index(left);
        next[i] = {left ? action : -1, left ? values[value_at(sample, action, width)] : 0};
      }
      M3_UNROLL
      for (const Choice choice : next) {
        if (choice.action >= 0 && (best.action < 0 || choice.value > best.value)) best = choice;
      }
    }
  }
  return best;
}

M3_FN int random_action(const u64* mask, int words, Stream& chance) {
  int legal = 0;
  for (int word = 0; word < words; word++) legal += count(mask[word]);
  int n = int(chance.below(legal));
  for (int word = 0; word < words; word++) {
    if (n < count(mask[word])) return word * 64 + nth_index(mask[word], n);
    n -= count(mask[word]);
  }
  return -1;
}

// The boards before and after some moves.
struct BoardPairs {
  Global<u64> before, after;
};

M3_FN void copy_pair(BoardPairs to, i64 to_index, BoardPairs from, i64 from_index, int words) {
  constexpr int kAtOnce = sizeof(ClassicEnv::Packed) / sizeof(u64);
  M3_NO_UNROLL
  for (int first = 0; first < words; first += kAtOnce) {
    const i64 source = from_index * words + first, destination = to_index * words + first;
    u64 before[kAtOnce], after[kAtOnce];
    M3_UNROLL
    for (int i = 0; i < kAtOnce && first + i < words; i++) {
      before[i] = from.before[source + i], after[i] = from.after[source + i];
    }
    M3_UNROLL
    for (int i = 0; i < kAtOnce && first + i < words; i++) {
      to.before[destination + i] = before[i], to.after[destination + i] = after[i];
    }
  }
}

// The _rn intrinsics keep products and sums apart, so that ε matches the CPU's bits.
struct Act {
  i64 actions;
  Exploration plan;
  Global<const u64> moves;
  Global<const float> values;
  Global<const u64> masks;
  Global<i32> chosen;

  M3_FN void run(i64 i) const {
    const float done = fminf(float(*moves) / float(plan.span), 1);
    const float epsilon = __fadd_rn(plan.start, __fmul_rn(plan.end - plan.start, done));
    const int words = int(actions + 63) / 64;
    Stream chance(plan.seed, Purpose::kExplore, *moves + i, 0);
    const int action = chance.fraction() < epsilon
                           ? random_action(masks + i * words, words, chance)
                           : best_action(values, masks, i, int(actions), int(actions)).action;
    chosen[i] = max(action, 0);
  }
};

struct Remember {
  i64 board_words, capacity;
  Reward reward;
  Global<const u64> moves;
  BoardPairs played;
  Global<const i32> actions;
  Global<const Outcome> outcomes;
  BoardPairs kept;
  Global<Move> kept_moves;
  Global<PlayTally> tallies;
  Global<GoalTally> goal_tallies;

  M3_FN void run(i64 i) const {
    const i64 slot = (*moves + i) % capacity;
    const Outcome outcome = outcomes[i];
    const bool over = outcome.status != Status::kPlaying, won = outcome.status == Status::kWon;
    const bool truncated = over && (outcome.flags & kTruncated);
    Move move = {actions[i], reward.for_score(outcome), over && !truncated, truncated};
    GoalTally goals = goal_tallies[i];
    // Only a full board has goals or jelly.
    if (board_words == sizeof(FullBoard) / sizeof(u64)) {
      const FullBoard& after = full_board(played.after, i);
      move.reward = reward.with_goals(move.reward, full_board(played.before, i), after, won);
      if (over) goals.wins += won, goals.jelly_left += jelly_layers(after);
    }
    copy_pair(kept, slot, played, i, int(board_words));
    kept_moves[slot] = move;
    goals.reward += move.reward;
    goal_tallies[i] = goals;
    if (over) tallies[i] = {tallies[i].games + 1, tallies[i].score + outcome.game_score};
  }

  M3_FN static const FullBoard& full_board(const u64* boards, i64 i) {
    return reinterpret_cast<const FullBoard*>(boards)[i];
  }
};

struct Sample {
  i64 board_words;
  u64 capacity, seed;
  Global<const u64> moves, updates;
  BoardPairs kept;
  Global<const Move> kept_moves;
  BoardPairs sampled;
  Global<Move> sampled_moves;

  M3_FN void run(i64 i) const {
    const u64 filled = least(*moves, capacity);
    const i64 slot = Stream(seed, Purpose::kReplay, *updates, u32(i)).below(filled);
    const Move move = kept_moves[slot];
    copy_pair(sampled, i, kept, slot, int(board_words));
    sampled_moves[i] = move;
  }
};

struct Loss {
  i64 batch, action_count;
  float discount;
  Global<const Move> sampled;
  Global<const float> values, next_values, next_choices;
  Global<const u64> next_masks;
  Global<float> value_grad;
  Global<LossTally> tallies;

  M3_FN void run(i64 i) const {
    const int actions = int(action_count);
    const Move move = sampled[i];
    const LossTally tally = tallies[i];
    const float value = values[value_at(i, move.action, actions)];
    const int next =
        move.terminal ? -1 : best_action(next_choices, next_masks, i, actions, actions).action;
    const float future = next < 0 ? 0 : next_values[value_at(i, next, actions)];
    const float error = value - (move.reward + discount * future);
    const float slope = 2 * error / float(batch);
    float* grad = value_grad + value_at(i, 0, actions);
    for (int action = 0; action < actions; action++) {
      grad[action * kLanes] = action == move.action ? slope : 0;
    }
    tallies[i] = {tally.loss + error * error, tally.value + value};
  }
};

}  // namespace match3
