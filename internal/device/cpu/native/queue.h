// Boards that wait for another round of the same work. Those that are done drop out and the rest
// close up, so no lane idles while a long cascade ends.
#pragma once

#include "../../../../kernels/rules/game.h"
#include "lanes.h"

namespace match3 {
namespace {

// The boards that are worked on together; all their state fits in the first cache.
constexpr int kChunk = 256;

// A word for each board of a chunk, with room for a vector's overhang.
struct Column {
  alignas(64) u64 words[kChunk + Lanes::size];

  M3_FN Lanes at(int first) const { return Lanes::load(words + first); }
  M3_FN void put(int first, Lanes lanes) { lanes.store(words + first); }

  M3_FN void scatter(const u64* indexes, Lanes lanes) {
#pragma GCC unroll 16
    for (int lane = 0; lane < Lanes::size; lane++) words[indexes[lane]] = lanes[lane];
  }
};

struct ColorColumns {
  Column plane[3];

  M3_FN Colors<u64> of(int i) const {
    return {{plane[0].words[i], plane[1].words[i], plane[2].words[i]}};
  }

  M3_FN Colors<Lanes> at(int first) const {
    return {{plane[0].at(first), plane[1].at(first), plane[2].at(first)}};
  }

  M3_FN void put(int first, const Colors<Lanes>& colors) {
    M3_UNROLL
    for (int i = 0; i < 3; i++) plane[i].put(first, colors.plane[i]);
  }

  M3_FN void scatter(const u64* indexes, const Colors<Lanes>& colors) {
    M3_UNROLL
    for (int i = 0; i < 3; i++) plane[i].scatter(indexes, colors.plane[i]);
  }
};

// What a board takes from one round to the next. It is done when `hit` is empty.
struct Waiting {
  Colors<Lanes> colors;
  Lanes hit, chance, score, index;
};

class Queue {
 public:
  M3_FN void push(const Waiting& boards, u32 kept) {
    const Lanes fields[] = {boards.colors.plane[0],
                            boards.colors.plane[1],
                            boards.colors.plane[2],
                            boards.hit,
                            boards.chance,
                            boards.score,
                            boards.index};
    const int end = size_;
    M3_UNROLL
    for (int i = 0; i < kFields; i++) fields[i].store_only(kept, fields_[i].words + end);
    size_ = end + __builtin_popcount(kept);
  }

  // Calls work.round(boards, indexes) until none is left, or some have had too many rounds. It
  // marks those in `unfinished`: a few long chains are not worth whole vectors.
  template <class Work>
  M3_FN void drain(int rounds, Work work, bool* unfinished) {
    for (; size_ && rounds; rounds--) {
      const int waiting = size_;
      // The last vector is filled with copies, which only repeat their original's work.
      M3_UNROLL
      for (Column& field : fields_) field.put(waiting, field.words[waiting - 1]);
      size_ = 0;
      for (int first = 0; first < waiting; first += Lanes::size) {
        const auto at = [&](int field)
                            __attribute__((always_inline)) { return fields_[field].at(first); };
        Waiting boards = {{{at(0), at(1), at(2)}}, at(3), at(4), at(5), at(6)};
        work.round(boards, fields_[kFields - 1].words + first);
        push(boards, occupied(boards.hit) & first_lanes(waiting - first));
      }
    }
    for (; size_; size_--) unfinished[fields_[kFields - 1].words[size_ - 1]] = true;
  }

 private:
  static constexpr int kFields = 7;

  M3_FN static u32 first_lanes(int count) { return (1u << least(count, Lanes::size)) - 1; }

  Column fields_[kFields];
  int size_ = 0;
};

}  // namespace
}  // namespace match3
