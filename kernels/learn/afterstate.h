// TD learning of the value of afterstates, for one board. internal/device documents the operation
// and mirrors these structs; internal/plan/search/learn.go is the twin on the reference rules.
#pragma once

#include "../env/env.h"
#include "../search/value.h"

namespace match3 {

// The rate and the discount are in units of 2⁻³⁰ and 2⁻¹⁶.
struct Schedule {
  i64 rate, span, discount, mirror;
};

// What goes with an afterstate from its move to the next, when its target is known.
struct Lesson {
  i32 moves_left, status, step, due;
};

struct LessonTally {
  i64 games, returns, lessons, error_squares, value;
};

// Errors are counted in these parts of a piece, or of a sure win.
constexpr i64 kErrorParts = 1 << 16, kLargestError = kErrorParts << 14;

M3_FN void add_weight(i32* weight, u32 step) {
#ifdef __CUDACC__
  atomicAdd(reinterpret_cast<u32*>(weight), step);
#else
  *weight = i32(u32(*weight) + step);
#endif
}

M3_OWN_NAMESPACE(values) {

// Afterstates and lessons come in pairs: the one that waits for its target, and the one being
// taught.
template <class Rules>
struct Learner {
  using Packed = typename Rules::Packed;

  const Rules& rules;
  const Value<Rules> value;
  const Schedule schedule;

  // `last` is the outcome of the move that left the waiting afterstate, and `action` the next one.
  M3_FN void assess(const Packed& board, Progress now, int action, Outcome last, i64 moves,
                    Packed* afterstates, Lesson* lessons, LessonTally& tally) const {
    afterstates[1] = afterstates[0], lessons[1] = lessons[0];
    Packed after = board;
    MoveResult next = {};
    if (board.legal.any()) next = value.foresee(after, rules.swap_of(action));
    after.legal = {};
    afterstates[0] = after;
    lessons[0] = {rules.level.moves - now.moves - 1, i32(next.status), 0, board.legal.any()};
    if (!lessons[1].due) return;

    i64 next_value = 0, estimate = 0;
    M3_NO_UNROLL
    for (int i = 0; i < 2; i++) {
      next_value = estimate;
      estimate =
          value.of_afterstate(afterstates[i], Status(lessons[i].status), lessons[i].moves_left);
    }
    i64 target = value.reward(last.score - last.certain);
    if (last.status == Status::kPlaying) {
      target += (value.reward(next.score) + next_value) * schedule.discount / (1 << 16);
    } else {
      target += last.status == Status::kWon ? kSureWin : 0;
      tally.games++;
      tally.returns += rules.level.has_goals ? last.status == Status::kWon : last.game_score;
    }

    const i64 part = (rules.level.has_goals ? kSureWin : kPieceWorth * kPoint) / kErrorParts;
    const i64 error = clamped((target - estimate) / part, -kLargestError, kLargestError);
    const i64 rate = schedule.rate * ((schedule.span - moves) * (1 << 16) / schedule.span) >> 16;
    // A weight of 2²⁰ is about a piece, or one doubling.
    if (Status(lessons[1].status) != Status::kWon) lessons[1].step = i32(error * rate / (1 << 26));
    tally.lessons++, tally.error_squares += error / 256 * (error / 256),
        tally.value += estimate / part;
  }

  // Sums of whole numbers do not depend on their order, so boards may be taught at the same time.
  M3_FN void teach(const Packed* afterstates, const Lesson* lessons, i32* weights) const {
    const Packed afterstate = afterstates[1];
    const Lesson lesson = lessons[1];
    M3_NO_UNROLL
    for (int mirrored = 0; lesson.step && mirrored <= schedule.mirror; mirrored++) {
      value.each_feature(afterstate, lesson.moves_left, mirrored, [&](i64 index, int gain) {
        add_weight(weights + index, u32(lesson.step) * gain);
      });
    }
  }
};

}  // M3_OWN_NAMESPACE(values)
}  // namespace match3
