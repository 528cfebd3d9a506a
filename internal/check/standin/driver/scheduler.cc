#include "scheduler.h"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "fiber.h"
#include "memory.h"
#include "profile.h"
#include "races.h"
#include "settings.h"

namespace standin {
namespace {

constexpr char kSyncWarp[] = "bar.warp.sync";

enum class State { kReady, kAtBarrier, kAtMeeting, kExited };

struct Worker {
  Thread thread;
  Fiber fiber;
  State state;
  // Where it waits, and with what.
  u32 line, value, mask;
  const char* opcode;
  u32 lanes_met;
  void* operands;  // of a whole warp's operation, until that is done
};

// The launch in progress. The driver's lock allows only one.
struct Running {
  const Kernel* kernel;
  const u8* parameters;
  Block block;
  u32 threads;
  Worker* worker;
  u32 barrier_votes;
  u32 meeting_values[kWarpSize];
  Status status;
} running;

Worker workers[kMaxBlockThreads];

// SplitMix64. The standard library's shuffles differ between versions, and a seed must not.
u32 random_below(u32 limit) {
  static u64 state = settings().seed;
  u64 x = state += 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return (x >> 32) * limit >> 32;
}

// Fills `order` with the numbers below count.
void shuffle(u32* order, u32 count) {
  for (u32 i = 0; i < count; i++) {
    u32 other = random_below(i + 1);
    order[i] = i;
    std::swap(order[i], order[other]);
  }
}

Dim3 position(u32 number, Dim3 size) {
  return {number % size.x, number / size.x % size.y, number / size.x / size.y};
}

void set_up(Worker& worker, u32 number) {
  static u16 threads_made;
  worker.thread = {position(number, running.block.size),
                   number % kWarpSize,
                   &running.block,
                   nullptr,
                   0,
                   ++threads_made,
                   number};
  worker.state = State::kReady;
}

void stop_launch(const Worker& worker, CUresult code, const std::string& reason, u32 line) {
  Dim3 b = running.block.index, t = worker.thread.index;
  running.status = {
      code, format("%s; in %s at PTX line %u, block (%u,%u,%u), thread (%u,%u,%u)", reason.c_str(),
                   running.kernel->name, line, b.x, b.y, b.z, t.x, t.y, t.z)};
}

void resume(Worker& worker) {
  running.worker = &worker;
  ordering.switch_to(&worker - workers);
  worker.fiber.resume();
}

void wait_as(State state, u32 value, u32 line) {
  Worker& self = *running.worker;
  self.state = state;
  self.value = value;
  self.line = line;
  self.fiber.suspend();
}

void run_thread(Thread& thread) { running.kernel->run(thread, running.parameters); }

void run_warp_plainly(u32 first) {
  u32 size = std::min(kWarpSize, running.threads - first);
  u32 order[kWarpSize];
  shuffle(order, size);
  for (u32 i = 0; i < size; i++) {
    set_up(workers[0], first + order[i]);
    ordering.switch_to(first + order[i]);
    run_thread(workers[0].thread);
  }
}

// Threads that never wait need no stacks of their own. They share one fiber, only so that a fault
// has a way out.
void run_block_plainly() {
  workers[0].fiber.reset([] {
    u32 warps = (running.threads + kWarpSize - 1) / kWarpSize;
    u32 order[kMaxBlockThreads / kWarpSize];
    shuffle(order, warps);
    for (u32 i = 0; i < warps; i++) run_warp_plainly(order[i] * kWarpSize);
    wait_as(State::kExited, 0, 0);
  });
  resume(workers[0]);
}

// The lanes that meet `host`, or zero while one is missing.
u32 lanes_meeting(const Worker& host, const Worker* warp, u32 size) {
  u32 lanes = 0;
  for (u32 lane = 0; lane < size; lane++) {
    const Worker& w = warp[lane];
    if (!(host.mask >> lane & 1) || w.state == State::kExited) continue;
    bool came = w.state == State::kAtMeeting && w.mask == host.mask &&
                (w.opcode == host.opcode || strcmp(w.opcode, host.opcode) == 0);
    if (!came) return 0;
    lanes |= 1u << lane;
  }
  return lanes;
}

// Releases the lanes whose meetings are complete, and reports whether there were any.
bool hold_meetings(Worker* warp, u32 size) {
  bool released = false;
  const Worker* stuck = nullptr;
  for (Worker* host = warp; host < warp + size; host++) {
    if (host->state != State::kAtMeeting) continue;
    u32 lanes = lanes_meeting(*host, warp, size);
    if (!lanes) stuck = host;
    if (lanes && host->opcode == kSyncWarp) ordering.sync_warp((warp - workers) / kWarpSize, lanes);
    for (u32 lane = 0; lane < size; lane++) {
      if (!(lanes >> lane & 1)) continue;
      running.meeting_values[lane] = warp[lane].value;
      warp[lane].lanes_met = lanes;
      warp[lane].state = State::kReady;
      released = true;
    }
  }
  if (stuck && !released) {
    stop_launch(*stuck, CUDA_ERROR_LAUNCH_FAILED,
                format("divergent warp: %s waits for lanes of mask %#010x that wait elsewhere",
                       stuck->opcode, stuck->mask),
                stuck->line);
  }
  return released;
}

// Runs a warp until each lane has exited or is at a barrier.
void run_warp(Worker* warp, u32 size) {
  do {
    u32 order[kWarpSize];
    shuffle(order, size);
    for (u32 i = 0; i < size; i++) {
      if (warp[order[i]].state == State::kReady) resume(warp[order[i]]);
      if (running.status.failed()) return;
    }
  } while (hold_meetings(warp, size));
}

// Releases the block from its barrier. Returns false if it has exited, or does not agree on one.
bool pass_barrier() {
  Worker* end = workers + running.threads;
  const Worker* first =
      std::find_if(workers, end, [](Worker& w) { return w.state == State::kAtBarrier; });
  if (first == end) return false;
  running.barrier_votes = 0;
  for (Worker* w = workers; w < end; w++) {
    if (w->state == State::kExited || w->line != first->line) {
      Dim3 t = w->thread.index;
      std::string fate =
          w->state == State::kExited ? "has exited" : format("waits at line %u", w->line);
      stop_launch(*first, CUDA_ERROR_LAUNCH_FAILED,
                  format("divergent barrier: thread (%u,%u,%u) %s", t.x, t.y, t.z, fate.c_str()),
                  first->line);
      return false;
    }
    running.barrier_votes += w->value;
    w->state = State::kReady;
  }
  ordering.pass_barrier();
  // Only this block can reach its shared memory, and the barrier orders all that it has done there.
  shared_history.clear();
  return true;
}

void run_block_on_fibers() {
  for (u32 number = 0; number < running.threads; number++) {
    set_up(workers[number], number);
    workers[number].fiber.reset([] {
      run_thread(running.worker->thread);
      wait_as(State::kExited, 0, 0);
    });
  }
  u32 warps = (running.threads + kWarpSize - 1) / kWarpSize;
  do {
    u32 order[kMaxBlockThreads / kWarpSize];
    shuffle(order, warps);
    for (u32 i = 0; i < warps; i++) {
      u32 first = order[i] * kWarpSize;
      run_warp(workers + first, std::min(kWarpSize, running.threads - first));
      if (running.status.failed()) return;
    }
  } while (pass_barrier());
}

}  // namespace

WorkDone work_done;

Status run_kernel(const Kernel& kernel, Dim3 grid, Dim3 block, const u8* parameters,
                  const u64* variables) {
  if (grid.count() > 1 << 28) {
    return {CUDA_ERROR_LAUNCH_FAILED,
            format("%lu blocks of %s would take too long", grid.count(), kernel.name)};
  }
  running.kernel = &kernel;
  running.parameters = parameters;
  running.threads = block.count();
  running.status = {};

  if (profiling && !profile.begin_launch(kernel, grid)) return {};
  work_done.blocks += grid.count();

  ordering.begin_launch(running.threads);
  global_history.clear();
  SharedMemory shared(kernel);
  std::vector<u32> order(grid.count());
  shuffle(order.data(), order.size());
  for (u32 number : order) {
    static u16 blocks_made;
    running.block = {position(number, grid), block, grid, variables, ++blocks_made};
    shared.poison();
    shared_history.clear();
    ordering.begin_block();
    kernel.waits ? run_block_on_fibers() : run_block_plainly();
    if (running.status.failed()) break;
    if (profiling) profile.end_block(running.threads);
  }
  if (profiling) profile.end_launch();
  return running.status;
}

void fault(CUresult code, std::string reason, u32 line) {
  stop_launch(*running.worker, code, reason, line);
  std::string().swap(reason);  // no destructor will run on this fiber
  running.worker->fiber.suspend();
  __builtin_trap();
}

void trap(const char* what, u32 line) { fault(CUDA_ERROR_LAUNCH_FAILED, what, line); }

u32 barrier(bool vote, u32 line) {
  wait_as(State::kAtBarrier, vote, line);
  return running.barrier_votes;
}

Meeting meet_lanes(const char* opcode, u32 mask, u32 value, u32 line) {
  Worker& self = *running.worker;
  if (!(mask >> self.thread.lane & 1)) {
    fault(CUDA_ERROR_LAUNCH_FAILED,
          format("lane %u is not in its own mask %#010x for %s", self.thread.lane, mask, opcode),
          line);
  }
  self.opcode = opcode;
  self.mask = mask;
  wait_as(State::kAtMeeting, value, line);
  return {self.lanes_met, running.meeting_values};
}

void sync_warp(u32 mask, u32 line) { meet_lanes(kSyncWarp, mask, 0, line); }

void as_whole_warp(const char* opcode, void* operands, void (*operation)(void* const*), u32 line) {
  Worker& self = *running.worker;
  self.operands = operands;
  Meeting met = meet_lanes(opcode, ~0u, line, line);
  // The first lane to go on does the work, while the others' operands are still in place.
  if (!self.operands) return;
  Worker* warp = &self - self.thread.lane;
  void* all[kWarpSize];
  for (u32 lane = 0; lane < kWarpSize; lane++) {
    if (met.from(lane) != line) {
      fault(CUDA_ERROR_LAUNCH_FAILED,
            format("divergent warp: lane %u is not at this %s", lane, opcode), line);
    }
    all[lane] = std::exchange(warp[lane].operands, nullptr);
  }
  operation(all);
}

u32 Meeting::ballot() const {
  u32 votes = 0;
  for (u32 lane = 0; lane < kWarpSize; lane++) votes |= u32(values[lane] != 0) << lane;
  return votes & lanes;
}

}  // namespace standin
