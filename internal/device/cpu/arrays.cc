#include "arrays.h"

#include <string.h>

#include "../../../kernels/env/arrays.h"
#include "bitboards.h"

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

template <class Work>
void with_engine(int engine, const void* level_bytes, Work work) {
  // Go aligns the level to 8 bytes, and LevelData needs 16.
  LevelData level;
  memcpy(&level, level_bytes, sizeof level);
  if (engine == M3_CLASSIC) work(ClassicEnv(level));
  if (engine == M3_PLAIN) work(PlainEnv(level));
  if (engine == M3_FULL) work(FullEnv(level));
}

}  // namespace
}  // namespace match3

using namespace match3;

void m3_accept(int64_t end, int action_count, void* actions, void* call) {
  const Call given = *static_cast<Call*>(call);
  for (i64 i = 0; i < end; i++) {
    if (!accept(given, i, action_count, static_cast<i32*>(actions))) {
      static_cast<Call*>(call)->refused = i + 1;
      return;
    }
  }
}

void m3_conclude(int engine, int64_t begin, int64_t end, int64_t batch, int max_illegal,
                 const void* level, const void* series, void* boards, void* progress,
                 void* outcomes, void* streaks, void* call) {
  with_engine(engine, level, [=](auto env) {
    bool any_ended = false;
    for (i64 i = begin; i < end; i++) {
      any_ended |= conclude(env, *static_cast<const Series*>(series), i, batch, max_illegal,
                            static_cast<typename decltype(env)::Packed*>(boards),
                            static_cast<Progress*>(progress), static_cast<Outcome*>(outcomes),
                            static_cast<u32*>(streaks));
    }
    if (any_ended) __atomic_store_n(&static_cast<Call*>(call)->any_ended, 1, __ATOMIC_RELAXED);
  });
}

void m3_deliver(int engine, int variant, int compact, int64_t begin, int64_t end, const void* level,
                const void* boards, const void* outcomes, const void* call) {
  const Arrays out = static_cast<const Call*>(call)->out;
  for (i64 i = begin; i < end; i++) {
    deliver_outcome(out, i, static_cast<const Outcome*>(outcomes)[i]);
  }
  with_engine(engine, level, [=](auto env) {
    const auto skip = [=](u8* array, int size) { return array ? array + begin * size : nullptr; };
    const int planes = compact ? compact_plane_count(env.rules) : env.planes();
    const Views views = {end - begin,
                         static_cast<const typename decltype(env)::Packed*>(boards) + begin,
                         skip(out.masks, env.rules.actions()),
                         skip(out.observations, planes * env.area()), bool(compact)};
#ifdef __x86_64__
    if (variant != M3_PORTABLE) return write_avx2(env, views);
#endif
    write_views<PortableWriter>(env, views);
  });
}
