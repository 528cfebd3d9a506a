// Plays one move in which every new piece has the same color, so that the cascade never ends.
#include <stdio.h>

#include "../env/env.h"

using namespace match3;

template <class Rules>
void play(const LevelData& level) {
  const Rules rules(level);
  auto board = rules.start(0, 0);
  const MoveResult move = rules.template play<true>(board, rules.swap_of(8), 0, 0, 1);
  printf("score %d, certain %d, stuck %d, swaps %d\n", move.score, move.certain,
         move.status == Status::kStuck, board.legal.any());
}

int main() {
  // Action 8 completes the top row.
  const int colors[9] = {0, 0, 1, 2, 3, 0, 4, 5, 6};
  LevelData level = {};
  for (int cell = 0; cell < 9; cell++)
    write(level.start.colors.plane, u128(1) << cell, colors[cell] + 1);
  level.cells = level.playable = level.start.pieces = 0777;
  level.first_column = 0111;
  level.spawners = 0007;
  level.rows = level.cols = 3;
  level.colors = 1;
  level.moves = level.start.left.moves = 2;
  play<PlainRules<AnyShape>>(level);
  play<FullRules>(level);
}
