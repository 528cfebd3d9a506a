// The kernels of the C library on the CPU.
#include <string.h>

#include "../../../../kernels/env/arrays.h"
#include "task.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace match3 {
namespace {

// A writer turns bits into bytes, kWidth at a time.
struct PortableWriter {
  static constexpr int kWidth = 8;

  template <class Plane>
  static void write(const Plane& plane, int first, u8* out) {
    const u64 bytes = plane.eight(first);
    memcpy(out, &bytes, kWidth);
  }
};

// Writes whole vectors, whose excess the next plane overwrites. Nothing is written from `limit` on,
// where another thread's boards begin or the array ends.
template <class Writer, class Bits, int kMaxDepth>
M3_FN void write_plane(const Plane<Bits, kMaxDepth>& plane, int cells, u8* out, const u8* limit) {
  constexpr int kMaxCells = 8 * sizeof(Bits);
  u8 spare[kMaxCells];
  u8* const to = limit - out >= kMaxCells ? out : spare;
  for (int cell = 0; cell < kMaxCells && cell < cells; cell += Writer::kWidth) {
    Writer::write(plane, cell, to + cell);
  }
  if (to == spare) memcpy(out, spare, cells);
}

template <class Writer, class Engine>
M3_FN void write_masks(const Engine env, i64 count, const typename Engine::Packed* boards,
                       u8* out) {
  const int actions = env.rules.actions();
  for (i64 i = 0; i < count; i++) {
    u64 words[4] = {};
    env.mask(0, boards + i, words);
    for (int first = 0; first < actions; first += 64) {
      write_plane<Writer>(Plane<u64, 1>{{words[first / 64]}, 1}, least(actions - first, 64),
                          out + i * actions + first, out + count * actions);
    }
  }
}

template <class Writer, class Engine>
M3_FN void write_observations(const Engine env, bool compact, i64 count,
                              const typename Engine::Packed* boards, u8* out) {
  const int area = env.area(), folded = compact_plane_count(env.rules);
  const int planes = compact ? folded : env.planes();
  const u8* const limit = out + count * planes * area;
  for (const auto* board = boards; board < boards + count; board++) {
    if (compact) {
      // Unrolled, each plane's code is chosen by the compiler, and not by a jump for each board.
#pragma GCC unroll 12
      for (int index = 0; index < folded; index++, out += area) {
        write_plane<Writer>(compact_plane_at(env.rules, *board, index), area, out, limit);
      }
    } else {
      for (int index = 0; index < planes; index++, out += area) {
        write_plane<Writer>(plane_at(env.rules, *board, index), area, out, limit);
      }
    }
  }
}

// Some boards, and where their masks and observations go, if anywhere.
struct Views {
  i64 count;
  const void* boards;
  u8 *masks, *observations;
  bool compact;
};

template <class Writer, class Engine>
M3_FN void write_views(const Engine& env, const Views& v) {
  const auto* boards = static_cast<const typename Engine::Packed*>(v.boards);
  if (v.masks) write_masks<Writer>(env, v.count, boards, v.masks);
  if (v.observations) write_observations<Writer>(env, v.compact, v.count, boards, v.observations);
}

#ifdef __x86_64__
#define M3_FOR_AVX2 __attribute__((target("avx2,bmi2")))

struct Avx2Writer {
  static constexpr int kWidth = 32;

  // A byte of -1 for each bit that is set.
  M3_FOR_AVX2 static __m256i spread(u64 bits) {
    constexpr i64 kEach = 0x0101010101010101;
    const __m256i own_byte = _mm256_setr_epi64x(0, kEach, 2 * kEach, 3 * kEach);
    const __m256i own_bit = _mm256_set1_epi64x(i64(0x8040201008040201));
    const __m256i bytes = _mm256_shuffle_epi8(_mm256_set1_epi32(i32(bits)), own_byte);
    return _mm256_cmpeq_epi8(bytes & own_bit, own_bit);
  }

  template <class Bits, int kMaxDepth>
  M3_FOR_AVX2 static void write(const Plane<Bits, kMaxDepth>& plane, int first, u8* out) {
    __m256i bytes = spread(u64(plane.holes >> first)) | _mm256_set1_epi8(plane.base);
    M3_UNROLL
    for (int i = 0; i < kMaxDepth; i++) {
      if (i < plane.depth) bytes |= spread(u64(plane.slice[i] >> first)) & _mm256_set1_epi8(1 << i);
    }
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out), bytes);
  }
};

template <class Engine>
M3_FOR_AVX2 __attribute__((flatten)) void write_avx2(const Engine& env, const Views& views) {
  write_views<Avx2Writer>(env, views);
}
#endif

struct ArrayKernels {
  // It stops at the first action that is out of range, so one thread must have the whole batch.
  template <class Engine>
  M3_FN static void run(const Engine& env, const AcceptArgs& args, const Task& task) {
    const Call call = *args.call;
    for (i64 i = task.boards.begin; i < task.boards.end; i++) {
      if (!accept(call, i, env.rules.actions(), args.actions)) {
        args.call->refused = i + 1;
        return;
      }
    }
  }

  template <class Engine>
  M3_FN static void run(const Engine& env, const ConcludeArgs& args, const Task& task) {
    bool any_ended = false;
    for (i64 i = task.boards.begin; i < task.boards.end; i++) any_ended |= conclude(env, args, i);
    if (any_ended) __atomic_store_n(&args.call->any_ended, 1, __ATOMIC_RELAXED);
  }

  template <class Engine>
  M3_FN static void run(const Engine& env, const DeliverArgs& args, const Task& task) {
    const i64 begin = task.boards.begin, end = task.boards.end;
    const Arrays out = args.call->out;
    for (i64 i = begin; i < end; i++) deliver_outcome(out, i, args.outcomes[i]);

    const auto skip = [=](u8* array, int size) { return array ? array + begin * size : nullptr; };
    const int planes = args.compact ? compact_plane_count(env.rules) : env.planes();
    const Views views = {end - begin, as_boards<Engine>(args.boards) + begin,
                         skip(out.masks, env.rules.actions()),
                         skip(out.observations, planes * env.area()), args.compact};
#ifdef __x86_64__
    if (task.variant != Variant::kPortable) return write_avx2(env, views);
#endif
    write_views<PortableWriter>(env, views);
  }
};

}  // namespace

bool run_arrays(const Task& task) { return dispatch<ArrayKernels>(task); }

}  // namespace match3
