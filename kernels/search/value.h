// What a board is worth to an agent: the built-in value, plus learned weights if there are any.
// It is all whole numbers, so every device agrees. internal/plan/search/value.go is its twin.
#pragma once

#include "board_features.h"

// The CPU builds these headers for two instruction sets, which a nameless namespace keeps apart.
// nvcc would name it after the source's path, and the PTX would differ between checkouts.
#ifdef __CUDACC__
#define M3_OWN_NAMESPACE(name) inline namespace name
#define M3_APART __device__ __noinline__
#else
#define M3_OWN_NAMESPACE(name) namespace
#define M3_APART __attribute__((noinline, flatten))
#endif

namespace match3 {

// A learned value is in these units: of score, of the chance of winning, and of the sum behind that
// chance, in which kDoubling more makes a small chance twice as large.
constexpr i64 kPoint = 1 << 14, kSureWin = 1 << 30, kDoubling = 1 << 20;

// For an extended value: its two shares, and how far behind the best certain score a swap may be.
constexpr int kLearnedPercent = 70, kCertainPercent = 60, kTrailingPieces = 2;

M3_FN i64 clamped(i64 value, i64 low, i64 high) { return value < low ? low : least(value, high); }

template <class Bits, class Visit>
M3_FN void each_swap(Swaps<Bits> left, Visit visit) {
  M3_NO_UNROLL
  while (left.any()) {
    const bool down = !left.right;
    const Bits one = lowest(down ? left.down : left.right);
    visit(Swap{lowest_index(one), down});
    left = {down ? left.right : left.right ^ one, down ? left.down ^ one : left.down};
  }
}

// The distribution function of a Laplace variable, in straight pieces.
M3_FN i64 chance_of(i64 sum) {
  const i64 distance = least(sum < 0 ? -sum : sum, 30 * kDoubling);
  const i64 tail =
      (kSureWin / 2 - distance % kDoubling * (kSureWin / 4 / kDoubling)) >> (distance / kDoubling);
  return sum < 0 ? tail : kSureWin - tail;
}

M3_OWN_NAMESPACE(values) {

template <class Rules>
M3_FN i64 work_at_start(const Rules& rules) {
  // A wrapped piece that has no color yet would pass for an ingredient.
  FullBoard start = rules.level.start;
  start.colors.plane[0] |= rules.level.open;
  return work_left(rules, start);
}

template <class Work>
M3_APART auto apart(Work work) {
  return work();
}

// Keeps one copy of large code. Classic on a GPU is inlined instead, since a call needs a stack.
template <class Rules, class Work>
M3_FN auto one_copy(Work work) {
#ifdef __CUDACC__
  if constexpr (sizeof(typename Rules::Bits) == sizeof(u64)) return work();
#endif
  return apart(work);
}

template <class Rules>
struct Value {
  using Packed = typename Rules::Packed;

  const Rules& rules;
  const i32* const weights;  // null for the built-in value alone
  const i64 whole_work;

  M3_FN Value(const Rules& rules, const i32* weights)
      : rules(rules),
        weights(weights),
        whole_work(clamped(work_at_start(rules), 0, INT64_MAX) + kWinWorth) {}

  M3_FN i64 reward(int score) const {
    return rules.level.has_goals ? 0 : score_worth(rules.level, score) * (weights ? kPoint : 1);
  }

  M3_FN i64 of_ending(const Packed& board, Status status) const {
    if (weights) return status == Status::kWon ? kSureWin : 0;
    return heuristic(rules, board, status);
  }

  // An afterstate that is lost may yet be saved by its refill, so it has a learned value too.
  M3_FN i64 of_afterstate(const Packed& board, Status status, int moves_left) const {
    return one_copy<Rules>([&] {
      const bool goals = rules.level.has_goals;
      i64 sum = heuristic(rules, board, status);
      if (!weights) return sum;
      if (status == Status::kWon) return kSureWin;
      sum = goals ? sum * (8 * kDoubling) / whole_work + 2 * kDoubling : sum * kPoint;
      each_feature(board, moves_left, false, [&](i64 index, int) { sum += weights[index]; });
      return goals ? chance_of(sum) : sum;
    });
  }

  M3_FN MoveResult foresee(Packed& board, Swap swap) const {
    return one_copy<Rules>([&] { return rules.foresee(board, swap); });
  }

  // A learned value on a plain level may be extended: it then gives way in part to the best certain
  // score that the afterstate itself offers. That is cheap there, and sees what the features miss.
  M3_FN bool extends() const { return sizeof(Packed) < sizeof(FullBoard) && weights; }

  // Blanks are not swapped, since a plain board cannot hold one below a piece.
  M3_FN int best_certain(const Packed& board) const {
    const auto known = board.colors.colored();
    Swaps<typename Rules::Bits> swaps = rules.legal(board);
    swaps.right &= known & known >> 1, swaps.down &= known & known >> rules.cols;
    int best = 0;
    each_swap(swaps, [&](Swap swap) {
      const int score = rules.rate(board, swap, false);
      best = score > best ? score : best;
    });
    return best;
  }

  // A swap whose certain score is below `floor` is not looked into, and has the lowest value.
  M3_FN i64 of_swap(Packed board, Swap swap, int move, bool extended, int floor) const {
    const MoveResult result = foresee(board, swap);
    if (result.score < floor) return INT64_MIN;
    const int moves_left = rules.level.moves - move;
    i64 worth = of_afterstate(board, result.status, moves_left);
    if (extends() && extended && moves_left) {
      worth = (worth * kLearnedPercent + reward(best_certain(board)) * kCertainPercent) / 100;
    }
    return reward(result.score) + worth;
  }

  template <class Visit>
  M3_FN void each_feature(const Packed& board, int moves_left, bool mirrored, Visit visit) const {
    const i64 step = clamped(work_left(rules, board) * kWorkSteps / whole_work, 0, kWorkSteps - 1);
    Features<Rules>{rules, mirrored}.each(board, moves_left, int(step), visit);
  }
};

}  // M3_OWN_NAMESPACE(values)
}  // namespace match3
