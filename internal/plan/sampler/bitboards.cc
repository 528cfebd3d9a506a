#include "bitboards.h"

#include <string.h>

#include "../../../kernels/search/value.h"

namespace {

using namespace match3;

// Mirrors packed.Engine.
enum Engine { kClassic, kPlain, kFull };

// Mirrors Choice in sampler.go.
struct Choice {
  i64 action, worth;
};

// Go aligns a level and a board to 8 bytes, and their types need 16.
template <class Type>
Type aligned_copy(const void* from) {
  Type copy;
  memcpy(&copy, from, sizeof copy);
  return copy;
}

// Calls work(value, board) with the engine's types.
template <class Work>
auto on_engine(int engine, const void* level_data, const void* words, Work work) {
  const LevelData level = aligned_copy<LevelData>(level_data);
  const auto on = [&](const auto rules) {
    using Rules = decltype(rules);
    return work(Value<Rules>(rules, nullptr), aligned_copy<typename Rules::Packed>(words));
  };
  if (engine == kClassic) return on(PlainRules<ClassicShape>(level));
  return engine == kPlain ? on(PlainRules<AnyShape>(level)) : on(FullRules(level));
}

}  // namespace

m3_played m3_sample_play(int engine, const void* level, void* words, int move, int action,
                         uint64_t seed, uint64_t index) {
  return on_engine(engine, level, words, [&](const auto& value, auto board) {
    const MoveResult result =
        value.rules.template play<false>(board, value.rules.swap_of(action), seed, index, move);
    memcpy(words, &board, sizeof board);
    const bool over = result.status != Status::kPlaying;
    const i64 ending = over ? value.of_ending(board, result.status) : 0;
    return m3_played{value.reward(result.score) + ending, over};
  });
}

int m3_sample_rate(int engine, const void* level, const void* words, int move, void* choices) {
  return on_engine(engine, level, words, [&](const auto& value, const auto& board) {
    int count = 0;
    each_swap(board.legal, [&](Swap swap) {
      static_cast<Choice*>(choices)[count++] = {value.rules.action_of(swap),
                                                value.of_swap(board, swap, move, false, 0)};
    });
    return count;
  });
}
