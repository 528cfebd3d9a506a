// The planes of a full board that move with its pieces: colors, kinds and timers. They may be held
// apart from the board while it settles, so the board is up to date only after `store`, and a
// change to it counts only after `load`.
#pragma once

#include "board.h"

namespace match3 {

#ifndef M3_HAS_AVX2

class MovingPlanes {
 public:
  M3_FN MovingPlanes(FullBoard& board, int timer_bits, bool moves_timers)
      : board_(board), timer_bits_(timer_bits), moves_timers_(moves_timers) {}

  M3_FN void load() {}
  M3_FN void store() const {}

  M3_FN void move(u128 movers, int distance) {
    carry(board_.colors.plane, movers, distance);
    if (!(movers & board_.not_plain())) return;
    if (moves_timers_ && movers & board_.kind[2])
      carry(board_.timer, movers, distance, timer_bits_);
    carry(board_.kind, movers, distance);
  }

 private:
  FullBoard& board_;
  const int timer_bits_;
  const bool moves_timers_;
};

#else

// With two planes in a register, moving them all costs less than guessing which need it.
class MovingPlanes {
 public:
  M3_FN MovingPlanes(FullBoard& board, int timer_bits, bool moves_timers)
      : board_(board), timer_bits_(timer_bits), moves_timers_(moves_timers) {
    load();
  }

  M3_FN void load() {
    M3_UNROLL
    for (int i = 0; i < 3; i++) pieces_[i] = {board_.colors.plane[i], board_.kind[i]};
    M3_UNROLL
    for (int i = 0; i < 2; i++) timers_[i] = {board_.timer[2 * i], board_.timer[2 * i + 1]};
  }

  M3_FN void store() const {
    M3_UNROLL
    for (int i = 0; i < 3; i++) pieces_[i].store(board_.colors.plane[i], board_.kind[i]);
    if (!moves_timers_) return;
    M3_UNROLL
    for (int i = 0; i < 2; i++) timers_[i].store(board_.timer[2 * i], board_.timer[2 * i + 1]);
  }

  M3_FN void move(u128 movers, int distance) {
    M3_UNROLL
    for (PlanePair& pair : pieces_) pair.carry(movers, distance);
    if (!moves_timers_) return;
    M3_UNROLL
    for (PlanePair& pair : timers_) pair.carry(movers, distance);
    if (!M3_UNLIKELY(timer_bits_ > kHeldTimerBits)) return;
    M3_UNROLL
    for (int i = kHeldTimerBits; i < kTimerBits; i++) {
      const u128 moving = board_.timer[i] & movers;
      board_.timer[i] ^= moving ^ moving << distance;
    }
  }

 private:
  // Enough for timers up to 15. Higher bits stay on the board.
  static constexpr int kHeldTimerBits = 4;

  FullBoard& board_;
  const int timer_bits_;
  const bool moves_timers_;
  PlanePair pieces_[3];
  PlanePair timers_[kHeldTimerBits / 2];
};

#endif

}  // namespace match3
