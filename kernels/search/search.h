// Search over sampled refills. internal/plan/search is its twin on the reference rules, and
// docs/agents.md describes the method. It is given no seed and no game index, so it cannot know the
// game's draws: its own follow from the board.
#pragma once

#include "../env/env.h"
#include "value.h"

namespace match3 {

constexpr int kWhole = 256;

struct Candidate {
  i64 value;
  int number;  // among the legal swaps
};

// A team shares the work on one board. This one is a thread; search.cu has a warp.
struct Solo {
  // Any member may compute an item's value, and the leader takes them in order.
  template <class Compute, class Take>
  M3_FN static void map(int items, Compute compute, Take take) {
    for (int item = 0; item < items; item++) take(item, compute(item));
  }

  template <class Work>
  M3_FN static void lead(Work work) {
    work();
  }
};

M3_OWN_NAMESPACE(values) {

template <class Rules, class Team>
struct Search {
  using Bits = typename Rules::Bits;
  using Packed = typename Rules::Packed;

  const Rules& rules;
  const Value<Rules> value;
  const Budget budget;

  // The action for move number `move`, or 0 if none is legal. The team shares `best`.
  M3_FN int choose(const Packed& board, int move, Candidate (&best)[kMaxWidth]) const {
    const int swaps = count(board.legal.right) + count(board.legal.down);
    if (!swaps) return 0;
    int left = least<int>(swaps, budget.samples ? budget.width : 1);
    Team::map(
        swaps,
        [&](int number) {
          return value.of_swap(board, nth_swap(board, number), move, budget.samples, 0);
        },
        [&](int number, i64 worth) { admit(best, least(number, left), left, {worth, number}); });
    Team::lead([&] {
      for (int i = 0; i < left; i++) best[i].value *= budget.prior;
    });

    // Each round gives the better half of the candidates twice the samples.
    const u64 key = key_of(board);
    for (int first = 0, samples = budget.samples; left > 1; first += samples, samples *= 2) {
      Team::map(
          left * samples,
          [&](int item) {
            const Swap swap = nth_swap(board, best[item / samples].number);
            return follow(board, swap, move, key, first + item % samples);
          },
          [&](int item, i64 worth) { best[item / samples].value += worth; });
      Team::lead([&] {
        for (int i = 0; i < left; i++) admit(best, i, left, best[i]);
      });
      left = (left + 1) / 2;
    }
    return rules.action_of(nth_swap(board, best[0].number));
  }

 private:
  M3_FN static Swap nth_swap(const Packed& board, int number) {
    const int sideways = count(board.legal.right);
    const bool down = number >= sideways;
    return {nth_index(down ? board.legal.down : board.legal.right, number - down * sideways), down};
  }

  // Inserts into a list of at most `limit`, best first, after any equals.
  M3_FN static void admit(Candidate* list, int length, int limit, Candidate candidate) {
    int at = length;
    for (; at > 0 && list[at - 1].value < candidate.value; at--) {
      if (at < limit) list[at] = list[at - 1];
    }
    if (at < limit) list[at] = candidate;
  }

  M3_FN static u64 key_of(const Packed& board) {
    u64 key = 0;
    M3_UNROLL
    for (const Bits plane : board.colors.plane) {
      key = mix(mix(key + u64(plane)) + u64(u128(plane) >> 64));
    }
    return key;
  }

  // The value of one imagined future: the swap, and then the best afterstate at every move. Each
  // move has a share in it, since later ones see further but with more noise.
  M3_FN i64 follow(Packed board, Swap swap, int move, u64 key, u64 sample) const {
    i64 total = 0, blended = 0, share = kWhole;
    for (int ply = 1;; ply++) {
      const MoveResult result = rules.template play<false>(board, swap, key, sample, move++);
      total += value.reward(result.score);
      if (result.status != Status::kPlaying) {
        return blended + (total + value.of_ending(board, result.status)) * share / kWhole;
      }
      i64 best = INT64_MIN;
      const int floor = value.extends() ? value.best_certain(board) - kTrailingPieces : 0;
      each_swap(board.legal, [&](Swap next) {
        const i64 worth = value.of_swap(board, next, move, true, floor);
        if (worth > best) best = worth, swap = next;
      });
      const i64 part = ply == budget.depth ? share : share * budget.blend / 100;
      blended += (total + best) * part / kWhole, share -= part;
      if (ply == budget.depth) return blended;
    }
  }
};

}  // M3_OWN_NAMESPACE(values)
}  // namespace match3
