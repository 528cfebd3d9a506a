// Finds races: two accesses to one byte that ordering.h does not order, unless both only read or
// both are atomic.
//
// An access is forgotten only when another one would race with all that it could race with. So a
// race is found whichever of its two accesses runs first.
#pragma once

#include <vector>

#include "ordering.h"

namespace standin {

// Memory is watched in granules the size of the widest access.
constexpr u32 kGranuleBytes = 16;

// An atomic update counts as an atomic write.
constexpr u32 kAccessKinds = u32(Access::kAtomicWrite) + 1;

// What is remembered of one granule, for each kind of access. All zeros is an empty one.
struct Granule {
  u32 era;                   // the rest is stale unless this is its history's era
  u32 newest[kAccessKinds];  // the first record of a list, or zero
  // Bytes that a block has touched and never released. Any later access that conflicts with that
  // one races with it, so no more records of the kind are needed.
  u16 settled[kAccessKinds];
};

// Returns enough empty granules for `size` bytes at any alignment, or null. Free them with free.
Granule* allocate_granules(u64 size);

// The accesses to one space of memory.
class History {
 public:
  explicit History(const char* space) : space_(space) {}

  // Forgets every access.
  void clear();

  // Remembers an access by the running thread, or stops the launch if it races.
  void add(const Region& region, u64 address, u32 size, Access access, u32 line);

 private:
  struct Record {
    Event event;
    u32 older;  // the next record of its list, or zero
    u32 line;
    u16 bytes;  // a bit for each byte of the granule
  };

  const Record* find_race(u32& list, u16 bytes, bool overwrites);
  void remember(Granule& granule, u32 kind, u16 bytes, u32 line);
  void unlink(u32& link);
  [[noreturn, gnu::cold]] void report(const Region& region, u64 address, u32 kind, u32 line,
                                      const Record& other, u32 other_kind) const;

  const char* space_;
  u32 era_ = 0;
  std::vector<Record> records_;
  u32 spare_ = 0;  // a list of unlinked records
};

// Global memory's history lasts for a launch, and shared memory's for a block.
extern History global_history, shared_history;

}  // namespace standin
