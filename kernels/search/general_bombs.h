// The general value's inputs about countdown bombs. internal/device/abi/general.go says what each
// one means, and internal/plan/search/censusbombs.go is the twin.
#pragma once

#include "scene.h"
#include "scene_grid.h"

namespace match3 {

// A bomb that shows t has an urgency of kUrgency / t.
constexpr int kUrgency = 24;
constexpr int kFarTimer = 12, kNearTimer = 6;

// What matches and blasts can do on a board, as the Census finds it.
struct Prospects {
  // Active cells have room for a run, and easy ones are in the middle of room for two that cross.
  u128 active, easy;
  // Hot pieces are in a match that a swap would make. It strikes them and the cell that it fills,
  // and stirs all that is above those. Earning cells are where it would leave a special.
  u128 hot, struck, stirred, earning;
  // Paired pieces have one of their color within two cells in line.
  u128 paired;
  // The cells that the next move could blast, and those that any special could from where it is.
  u128 blasted, in_range;
};

// A bomb is cold if no next move is known to remove it. One that outlasts the game is harmless.
class BombCensus {
 public:
  M3_FN BombCensus(const SceneGrid& grid, const Scene& scene, const Prospects& prospects,
                   ValueInputs& inputs)
      : grid_(grid), scene_(scene), on_(prospects), in_(inputs) {}

  M3_FN void run() {
    const u128 covered = scene_.covers.cells();
    u128 soonest = 0;
    int soonest_timer = INT32_MAX;
    int second_timer = INT32_MAX;
    M3_NO_UNROLL
    for (u128 rest = scene_.bombs; rest; rest &= rest - 1) {
      const u128 bomb = lowest(rest);
      int timer = 0;
      M3_UNROLL
      for (int i = 0; i < kTimerBits; i++) timer |= any(scene_.timer[i] & bomb) << i;
      if (!timer) in_.exploded = 1;
      if (!timer || timer >= in_.moves) continue;

      in_.bombs++;
      in_.urgency += kUrgency / timer;
      in_.due_bombs += timer == 1;
      if (bomb & (on_.hot | on_.blasted) & ~covered) {
        in_.soonest_hot = greatest(in_.soonest_hot, kFarTimer - timer);
        continue;
      }
      count_cold(bomb, timer, covered);
      second_timer = least(second_timer, greatest(soonest_timer, timer));
      if (timer < soonest_timer) soonest = bomb;
      soonest_timer = least(soonest_timer, timer);
    }
    in_.second_cold = greatest(kFarTimer - second_timer, 0);
    if (soonest) count_around_threat(soonest, soonest_timer);
  }

 private:
  M3_FN void count_cold(u128 bomb, int timer, u128 covered) {
    const int urgency = kUrgency / timer;
    in_.cold_urgency += urgency;
    in_.cold_and_due += timer == 1;
    in_.soonest_cold = greatest(in_.soonest_cold, kFarTimer - timer);
    if (bomb & ~on_.easy) in_.awkward_urgency += urgency;
    if (bomb & (covered | ~on_.active)) in_.remote_urgency += urgency;
    if (bomb & ~on_.paired) in_.unpaired_urgency += urgency;
    if (bomb & ~on_.in_range) in_.urgency_out_of_range += urgency;
    const int friends = count(friends_of(bomb) & grid_.grown(grid_.grown(bomb)));
    in_.lonely_urgency += urgency * greatest(4 - friends, 0);
  }

  // The threat is the cold bomb that goes off first. It ends most lost games, so it is described
  // on its own.
  M3_FN void count_around_threat(u128 bomb, int timer) {
    const u128 friends = friends_of(bomb);
    const u128 one_step = grid_.grown(bomb);
    const u128 two_steps = grid_.grown(one_step);
    const u128 three_steps = grid_.grown(two_steps);
    const u128 column = grid_.columns_of(bomb);
    const u128 columns = column | grid_.beside(column);
    const u128 from_bomb_on = ~(bomb - 1);
    const u128 specials = scene_.blasting_specials();

    in_.threat_nearness = greatest(kNearTimer - timer, 0);
    in_.friends_touching = count(friends & one_step);
    in_.friends_around = count(friends & grid_.around(bomb));
    in_.friends_in_reach = count(friends & three_steps);
    in_.friends_in_columns = count(friends & columns & grid_.grown(three_steps));
    in_.blanks_near_threat = count(scene_.blanks & two_steps);
    in_.struck_near_threat = count(on_.struck & two_steps);
    in_.struck_below_threat = count(on_.struck & columns & from_bomb_on);
    in_.room_near_threat = count(on_.active & two_steps);
    in_.room_below_threat = count(on_.active & column & from_bomb_on);
    in_.earning_near_threat = count(on_.earning & (grid_.rows_of(bomb) | column | two_steps));
    in_.specials_near_threat = count(specials & (grid_.rows_of(one_step) | columns));

    const u128 places = bomb | (one_step & scene_.movable & ~friends);
    const u128 gaps = third_cells(places, friends) & scene_.matchable & ~(friends | bomb);
    in_.threat_gaps = count(gaps);
    in_.changing_gaps = count(gaps & (scene_.blanks | on_.stirred));
  }

  // The other pieces of a bomb's color. A hidden bomb has none.
  M3_FN u128 friends_of(u128 bomb) const {
    u128 friends = ~bomb & scene_.colors.colored();
    M3_UNROLL
    for (const u128 plane : scene_.colors.plane) friends &= plane ^ all_if<u128>(!(plane & bomb));
    return friends;
  }

  // The cells that would complete a run of three with one cell of each set.
  M3_FN u128 third_cells(u128 firsts, u128 seconds) const {
    const int w = grid_.cols;
    const auto right = [&](u128 set) { return set << 1 & grid_.has_left(); };
    const auto left = [&](u128 set) { return set >> 1 & grid_.has_right(); };
    const auto down = [&](u128 set) { return set << w; };
    const auto up = [&](u128 set) { return set >> w; };
    const auto in_line = [&](auto forth, auto back) {
      const u128 past_pair = forth((firsts & forth(seconds)) | (seconds & forth(firsts)));
      return past_pair | (forth(firsts) & back(seconds));
    };
    return in_line(right, left) | in_line(left, right) | in_line(down, up) | in_line(up, down);
  }

  const SceneGrid& grid_;
  const Scene& scene_;
  const Prospects& on_;
  ValueInputs& in_;
};

}  // namespace match3
