// What the C library adds to the batch env, for one board: taking actions from a caller's array,
// and filling the caller's arrays. internal/device/arrays.go documents it.
#pragma once

#include "../gen/args.h"
#include "env.h"

namespace match3 {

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
M3_FN bool conclude(const Engine& env, const ConcludeArgs& args, i64 i) {
  u32 streak = args.outcomes[i].flags & kIllegal ? args.streaks[i] + 1 : 0;
  if (streak == u32(args.max_illegal)) {
    streak = 0;
    args.outcomes[i].flags |= kTruncated;
    const Series next = {args.series->seed, args.progress[i].game + args.count - i};
    env.reset(next, i, as_boards<Engine>(args.boards), args.progress);
  }
  args.streaks[i] = streak;
  return has_ended(args.outcomes[i]);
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
