// The kernel that runs a training step. One launch does many jobs that do not depend on each other,
// each in blocks of its own. Jobs that fit in one block may also form a chain, which that block
// runs in order with a barrier between. gpu/schedule.go and gpu/program.go make the lists.
//
// A job is a struct of arguments, which internal/device/abi declares, and an overload of `run`:
//   run(args, i64 item)            for an item job, which gets a thread for each item
//   run(args, Block<Core> block)   for a block job, which shares out its work by itself
#pragma once

#include "../gen/jobs.cuh"
#include "../learn/dqn.cuh"
#include "../learn/optimizer.cuh"
#include "../learn/policy.cuh"
#include "../nn/elementwise.cuh"
#include "../nn/products.cuh"

namespace match3 {

constexpr int kJobPieces = sizeof(Job) / sizeof(uint4);

M3_FN void run(const CopyArgs& args, i64 i) {
  const i64 row = i / args.width, word = i % args.width;
  args.to[row * args.to_stride + word] = args.from[row * args.from_stride + word];
}

M3_FN void run(const AdvanceArgs& args, i64) { *args.counter += args.amount; }

// Small batches of Classic are jobs, to save the launches of the kernels in env.cuh and step.cuh.

M3_FN void run(const StepArgs& args, i64 i) {
  if (is_refused(args)) return;
  ClassicEnv(*args.level)
      .step(*args.series, i, args.count, as_boards<ClassicEnv>(args.boards), args.progress,
            args.actions, args.outcomes, as_boards<ClassicEnv>(args.after));
}

M3_FN void run(const MaskArgs& args, i64 i) {
  ClassicEnv(*args.level).mask(i, as_boards<ClassicEnv>(args.boards), args.masks);
}

// A warp writes one plane of a tile.
M3_FN void run(const EncodeArgs& args, u32 i) {
  const ClassicEnv env(*args.level);
  const u32 warp = i / kLanes, planes = env.planes();
  env.encode(warp / planes * kLanes + i % kLanes, warp % planes, args.count,
             as_boards<ClassicEnv>(args.boards), args.input);
}

M3_FN Chain own_chain(const Chain* chains) {
  Chain chain = *chains;
  while (blockIdx.x >= chain.end_block) chain = *++chains;
  return chain;
}

template <class Core>
M3_FN void run_jobs(const Chain* __restrict__ chains, const Job* __restrict__ all_jobs) {
  __shared__ uint4 staging[kStagingBytes / sizeof(uint4)];
  __shared__ Job jobs[kMaxChain];
  __shared__ Chain chain;

  // One warp fetches the block's jobs. In shared memory, their arguments need no registers.
  if (warp_index() == 0) {
    if (lane_index() == 0) chain = own_chain(chains);
    __syncwarp();
    const uint4* const from = reinterpret_cast<const uint4*>(all_jobs + chain.first_job);
    const u32 pieces = chain.length * kJobPieces;
    for (u32 piece = lane_index(); piece < pieces; piece += kWarpSize) {
      reinterpret_cast<uint4*>(jobs)[piece] = __ldg(from + piece);
    }
  }
  __syncthreads();

  const u32 block = blockIdx.x - chain.first_block;
  const Job* job = jobs;
  if (run_block_job(*job, Block<Core>{block, staging})) return;
  M3_NO_UNROLL
  for (const i64 i = i64(block) * kJobThreads + threadIdx.x;; job++) {
    if (i < job->items && !run_item_job(*job, i)) __trap();
    if (job + 1 == jobs + chain.length) return;
    __syncthreads();
  }
}

#define M3_JOB_KERNEL(name, Core)                     \
  M3_KERNEL(kJobThreads, kJobBlocksPerMultiprocessor) \
  name(const JobListArgs args) { run_jobs<Core>(args.chains, args.jobs); }

}  // namespace match3
