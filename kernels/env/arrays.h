// What the C library adds to the batch env, for one board: taking actions from a caller's array,
// and filling the caller's arrays. internal/device/arrays.go documents and mirrors it.
#pragma once

#include "env.h"

namespace match3 {

struct Arrays {
  u8 *observations, *masks;
  float* rewards;
  i32 *certain, *scores, *moves;
  u8 *status, *illegal, *terminated, *truncated, *ended;
};

struct Call {
  Arrays out;
  const void* actions;
  u64 action_bytes;
  u64 refused, any_ended;
};

// Returns whether the action is in range.
M3_FN bool accept(const Call& call, i64 i, u64 action_count, i32* actions) {
  const i64 action = call.action_bytes == 8 ? static_cast<const i64*>(call.actions)[i]
                                            : static_cast<const i32*>(call.actions)[i];
  actions[i] = i32(action);
  return u64(action) < action_count;
}

M3_FN bool has_ended(const Outcome& outcome) {
  return outcome.status != Status::kPlaying || outcome.flags & kTruncated;
}

// Returns whether the board's game has ended, by the step or by this.
template <class Engine>
M3_FN bool conclude(const Engine& env, Series series, i64 i, i64 batch, u32 max_illegal,
                    typename Engine::Packed* boards, Progress* progress, Outcome* outcomes,
                    u32* streaks) {
  u32 streak = outcomes[i].flags & kIllegal ? streaks[i] + 1 : 0;
  if (streak == max_illegal) {
    streak = 0;
    outcomes[i].flags |= kTruncated;
    env.reset({series.seed, progress[i].game + batch - i}, i, boards, progress);
  }
  streaks[i] = streak;
  return has_ended(outcomes[i]);
}

M3_FN void deliver_outcome(const Arrays& out, i64 i, const Outcome outcome) {
  const bool ended = has_ended(outcome), truncated = outcome.flags & kTruncated;
  if (out.rewards) out.rewards[i] = float(outcome.score);
  if (out.certain) out.certain[i] = outcome.certain;
  if (out.scores) out.scores[i] = outcome.game_score;
  if (out.moves) out.moves[i] = outcome.game_moves;
  if (out.status) out.status[i] = u8(outcome.status);
  if (out.illegal) out.illegal[i] = outcome.flags & kIllegal;
  if (out.terminated) out.terminated[i] = ended && !truncated;
  if (out.truncated) out.truncated[i] = truncated;
  if (out.ended) out.ended[i] = ended;
}

}  // namespace match3
