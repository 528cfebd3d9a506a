// The kernel that runs a training step. One launch does many jobs that do not depend on each other,
// each in blocks of its own. Jobs that fit in one block may also form a chain, which that block
// runs in order with a barrier between. gpu/schedule.go makes the lists.
//
// A job is a struct of its arguments, which gpu/plan.go lists in the same order.
#pragma once

#include "../learn/dqn.cuh"
#include "../learn/optimizer.cuh"
#include "../learn/policy.cuh"
#include "../nn/elementwise.cuh"
#include "../nn/layer.cuh"

namespace match3 {

// The values of gpu.jobKind in Go.
enum class JobKind : u32 {
  kForward,
  kInputGradient,
  kWeightGradient,
  kSgd,
  kAdam,
  // The rest give each item a thread, and may be chained.
  kAdamCorrections,
  kCopy,
  kAdvance,
  kAct,
  kRemember,
  kSample,
  kLoss,
  kClassicStep,
  kClassicMask,
  kClassicEncode,
  kElu,
  kEluGradient,
  kBlend,
  kDraw,
  kEnds,
  kAdvantages,
  kScaling,
  kDeal,
  kPolicyLoss,
};

// These two are mirrored by gpu.job and gpu.chainEntry in Go.
struct alignas(16) Job {
  JobKind kind;
  i64 items;
  u64 arguments[30];

  template <class T>
  M3_FN const T& as() const {
    static_assert(sizeof(T) <= sizeof(arguments));
    return *reinterpret_cast<const T*>(arguments);
  }
};

struct alignas(16) Chain {
  u32 first_block, end_block, first_job, length;
};

// As many jobs as a block can fetch with one word for each thread; gpu.maxChain in Go.
constexpr int kJobWords = sizeof(Job) / sizeof(u64), kMaxChain = kJobThreads / kJobWords;

// An item is a word of one of the stretches. Widths and strides are in words too.
struct Copy {
  i64 width, to_stride, from_stride;
  Global<u64> to;
  Global<const u64> from;

  M3_FN void run(i64 i) const {
    const i64 row = i / width, word = i % width;
    to[row * to_stride + word] = from[row * from_stride + word];
  }
};

struct Advance {
  Global<u64> counter;
  u64 amount;

  M3_FN void run(i64) const { *counter += amount; }
};

// Small batches of Classic are jobs, to save the launches. Their arguments are those of the kernels
// in env.cuh.
struct ClassicBatch {
  Global<const LevelData> level;
  i64 count;

  M3_FN ClassicEnv env() const { return ClassicEnv(*level); }
};

struct ClassicStep {
  ClassicBatch batch;
  Global<const Series> series;
  Global<ClassicEnv::Packed> boards;
  Global<Progress> progress;
  Global<const i32> actions;
  Global<Outcome> outcomes;
  Global<ClassicEnv::Packed> after;

  M3_FN void run(i64 i) const {
    batch.env().step(*series, i, batch.count, boards, progress, actions, outcomes, after);
  }
};

struct ClassicMask {
  ClassicBatch batch;
  Global<const ClassicEnv::Packed> boards;
  Global<u64> masks;

  M3_FN void run(i64 i) const { batch.env().mask(i, boards, masks); }
};

// A warp writes one plane of a tile.
struct ClassicEncode {
  ClassicBatch batch;
  Global<const ClassicEnv::Packed> boards;
  Global<float> input;

  M3_FN void run(u32 i) const {
    const u32 warp = i / kLanes, planes = batch.env().planes();
    batch.env().encode(warp / planes * kLanes + i % kLanes, warp % planes, batch.count, boards,
                       input);
  }
};

M3_FN void run_item(const Job& job, i64 i) {
  switch (job.kind) {
      // clang-format off
    case JobKind::kAdamCorrections: return job.as<AdamCorrections>().run(i);
    case JobKind::kCopy:            return job.as<Copy>().run(i);
    case JobKind::kAdvance:         return job.as<Advance>().run(i);
    case JobKind::kAct:             return job.as<Act>().run(i);
    case JobKind::kRemember:        return job.as<Remember>().run(i);
    case JobKind::kSample:          return job.as<Sample>().run(i);
    case JobKind::kLoss:            return job.as<Loss>().run(i);
    case JobKind::kClassicStep:     return job.as<ClassicStep>().run(i);
    case JobKind::kClassicMask:     return job.as<ClassicMask>().run(i);
    case JobKind::kClassicEncode:   return job.as<ClassicEncode>().run(i);
    case JobKind::kElu:             return job.as<Elu>().run(i);
    case JobKind::kEluGradient:     return job.as<EluGradient>().run(i);
    case JobKind::kBlend:           return job.as<Blend>().run(i);
    case JobKind::kDraw:            return job.as<Draw>().run(i);
    case JobKind::kEnds:            return job.as<Ends>().run(i);
    case JobKind::kAdvantages:      return job.as<Advantages>().run(i);
    case JobKind::kScaling:         return job.as<Scaling>().run(i);
    case JobKind::kDeal:            return job.as<Deal>().run(i);
    case JobKind::kPolicyLoss:      return job.as<PolicyLoss>().run(i);
    default:                        __trap();
      // clang-format on
  }
}

template <class Core>
M3_FN void run_jobs(const Chain* chains, const Job* all_jobs) {
  __shared__ __align__(16) Scratch scratch[kJobWarps];
  __shared__ Job jobs[kMaxChain];

  // Fetched all at once, the arguments cost one trip to memory, and need not stay in registers.
  Chain chain = *chains;
  while (blockIdx.x >= chain.end_block) chain = *++chains;
  if (threadIdx.x < chain.length * kJobWords) {
    reinterpret_cast<u64*>(jobs)[threadIdx.x] =
        reinterpret_cast<const u64*>(all_jobs + chain.first_job)[threadIdx.x];
  }
  __syncthreads();

  const u32 block = blockIdx.x - chain.first_block;
  const Job* job = jobs;
  switch (job->kind) {
      // clang-format off
    case JobKind::kForward:        return multiply<Core>(job->as<Forward>(), block, scratch);
    case JobKind::kInputGradient:  return multiply<Core>(job->as<InputGradient>(), block, scratch);
    case JobKind::kWeightGradient: return multiply<Core>(job->as<WeightGradient>(), block, scratch);
    case JobKind::kSgd:            return job->as<Sgd>().run(block);
    case JobKind::kAdam:           return job->as<Adam>().run(block);
    default:                       break;
      // clang-format on
  }
  M3_NO_UNROLL
  for (const i64 i = i64(block) * kJobThreads + threadIdx.x;; job++) {
    if (i < job->items) run_item(*job, i);
    if (job + 1 == jobs + chain.length) return;
    __syncthreads();
  }
}

// Two blocks fit on a multiprocessor; gpu.blocksPerMultiprocessor in Go.
#define M3_JOB_KERNEL(name, Core)                                        \
  M3_KERNEL(kJobThreads, 2)                                              \
  name(const Chain* __restrict__ chains, const Job* __restrict__ jobs) { \
    run_jobs<Core>(chains, jobs);                                        \
  }

}  // namespace match3
