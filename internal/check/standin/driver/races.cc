#include "races.h"

#include <algorithm>
#include <cstdlib>

namespace standin {
namespace {

// Both tables are in the order of Access.
constexpr const char* kAccessNames[] = {"read", "write", "atomic read", "atomic write"};
constexpr bool kConflicts[kAccessKinds][kAccessKinds] = {
    {false, true, false, true},
    {true, true, true, true},
    {false, true, false, false},
    {true, true, false, false},
};

}  // namespace

History global_history("global"), shared_history("shared");

Granule* allocate_granules(u64 size) {
  return static_cast<Granule*>(calloc(size / kGranuleBytes + 2, sizeof(Granule)));
}

void History::clear() {
  era_++;
  records_.resize(1);  // zero ends a list
  spare_ = 0;
}

void History::add(const Region& region, u64 address, u32 size, Access access, u32 line) {
  Granule& granule = region.granules[address / kGranuleBytes - region.address / kGranuleBytes];
  if (granule.era != era_) granule = {era_, {}, {}};
  u16 bytes = ((1u << size) - 1) << address % kGranuleBytes;
  u32 kind = u32(std::min(access, Access::kAtomicWrite));

#pragma GCC unroll 4
  for (u32 other = 0; other < kAccessKinds; other++) {
    if (!granule.newest[other] || !kConflicts[kind][other]) continue;
    const Record* race = find_race(granule.newest[other], bytes, access == Access::kWrite);
    if (race) report(region, address, kind, line, *race, other);
  }
  if (bytes & ~granule.settled[kind]) remember(granule, kind, bytes, line);

  if (access == Access::kAtomicRead || access == Access::kAtomicUpdate) {
    ordering.read_atomically(address);
  }
  if (access >= Access::kAtomicWrite) ordering.write_atomically(address);
}

// A plain write conflicts with everything, so it takes the place of the accesses that it follows.
const History::Record* History::find_race(u32& list, u16 bytes, bool overwrites) {
  for (u32* link = &list; *link;) {
    Record& record = records_[*link];
    if (record.bytes & bytes && ordering.unordered_lanes(record.event)) return &record;
    if (overwrites) record.bytes &= ~bytes;
    if (record.bytes) {
      link = &record.older;
    } else {
      unlink(*link);
    }
  }
  return nullptr;
}

void History::remember(Granule& granule, u32 kind, u16 bytes, u32 line) {
  const Event now = ordering.now();
  // A warp runs from barrier to barrier by itself, so its own records are the newest.
  for (u32* link = &granule.newest[kind]; *link;) {
    Record& record = records_[*link];
    Event& event = record.event;
    if (event.block != now.block || event.warp != now.warp) {
      if (ordering.ended_without_release(event.block)) granule.settled[kind] |= record.bytes;
      break;
    }
    if (record.bytes == bytes && event.time == now.time) {
      event.lanes |= now.lanes;
      return;
    }
    if (record.bytes == bytes) event.lanes = ordering.unordered_lanes(event);
    if (event.lanes) {
      link = &record.older;
    } else {
      unlink(*link);
    }
  }
  if (!(bytes & ~granule.settled[kind])) return;

  u32 index = spare_;
  if (index) {
    spare_ = records_[index].older;
  } else {
    index = records_.size();
    records_.emplace_back();
  }
  records_[index] = {now, granule.newest[kind], line, bytes};
  granule.newest[kind] = index;
}

void History::unlink(u32& link) {
  u32 index = link;
  link = records_[index].older;
  records_[index].older = spare_;
  spare_ = index;
}

void History::report(const Region& region, u64 address, u32 kind, u32 line, const Record& other,
                     u32 other_kind) const {
  u32 thread = other.event.warp * kWarpSize + __builtin_ctz(ordering.unordered_lanes(other.event));
  bool same_block = other.event.block == ordering.now().block;
  fault(CUDA_ERROR_LAUNCH_FAILED,
        format("race on %s memory: no %s this %s at offset %lu of %s after the %s at PTX line %u "
               "by thread %u of %s block",
               space_, same_block ? "barrier orders" : "fences and atomic order",
               kAccessNames[kind], address - region.address, region.name, kAccessNames[other_kind],
               other.line, thread, same_block ? "the same" : "another"),
        line);
}

}  // namespace standin
