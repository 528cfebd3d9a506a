#include "memory.h"

#include <cstdlib>
#include <cstring>

#include "races.h"
#include "scheduler.h"

namespace standin {

namespace {

// The last two global slots are the windows onto shared and local memory.
constexpr u64 kGlobalSlots = 1 << 16, kSharedWindow = kGlobalSlots - 2,
              kLocalWindow = kGlobalSlots - 1;
constexpr u64 kAllocationAlignment = 256;

Region global_regions[kGlobalSlots];
Region shared_regions[kSharedSlots];
u64 last_global_slot;

u64 generic_prefix(u64 window, u16 owner) { return window << 16 | owner; }

bool allows(const Region& region, u64 address, u32 size) {
  u64 offset = address - region.address;
  return offset < region.size && offset + size <= region.size && (address & (size - 1)) == 0;
}

std::string describe(const char* space, const Region& region, u64 address, u64 size) {
  if (!region.name) {
    return format("%s access of %lu bytes at %#lx, which belongs to nothing", space, size, address);
  }
  if (!region.host) return format("use after free: %s access to %s", space, region.name);
  return format("out-of-bounds %s access: %lu bytes at offset %ld of %s, which has %lu", space,
                size, s64(address - region.address), region.name, region.size);
}

[[noreturn]] void refuse(const char* space, const Region& region, u64 address, u32 size, u32 line) {
  if (allows(region, address, 1) && address % size != 0) {
    fault(
        CUDA_ERROR_MISALIGNED_ADDRESS,
        format("misaligned %s access: %u bytes at offset %lu of %s, which is aligned to %lu", space,
               size, address - region.address, region.name, region.address & -region.address),
        line);
  }
  fault(CUDA_ERROR_ILLEGAL_ADDRESS, describe(space, region, address, size), line);
}

// Most of the stand-in's time goes to looking for races at plain reads. Naming that kind here gives
// it an inlined copy of the search, without the cases of the other kinds.
[[gnu::flatten]] void watch(History& history, const Region& region, u64 address, u32 size,
                            Access access, u32 line) {
  if (access == Access::kRead) {
    history.add(region, address, size, Access::kRead, line);
  } else {
    history.add(region, address, size, access, line);
  }
}

}  // namespace

void fill_with_poison(u8* memory, u64 size) {
  u64 at = 0;
  for (; at + 8 <= size; at += 8) *reinterpret_cast<u64*>(memory + at) = kPoison;
  for (; at < size; at++) memory[at] = kPoison >> at % 8 * 8;
}

u64 allocate_global(u64 size, const char* name) {
  // Slots are taken in turn, so a stale address stays invalid for as long as can be.
  for (u64 tries = 0; tries < kSharedWindow; tries++) {
    last_global_slot = last_global_slot % (kSharedWindow - 1) + 1;
    Region& region = global_regions[last_global_slot];
    if (region.host) continue;
    auto* host = static_cast<u8*>(malloc(size));
    Granule* granules = allocate_granules(size);
    if (!host || !granules) {
      free(host);
      free(granules);
      return 0;
    }
    fill_with_poison(host, size);
    u64 address = last_global_slot << 48 | u64(1) << 47 | kAllocationAlignment;
    region = {address, size, host, name, granules};
    return region.address;
  }
  return 0;
}

void free_global(u64 address) {
  Region& region = global_regions[address >> 48];
  free(region.host);
  free(region.granules);
  region = {region.address, 0, nullptr, "freed memory"};
}

Status find_global(u64 address, u64 size, u8*& host) {
  const Region& region = global_regions[address >> 48];
  u64 offset = address - region.address;
  if (!region.host || offset > region.size || size > region.size - offset) {
    return {CUDA_ERROR_INVALID_VALUE, describe("global", region, address, size)};
  }
  host = region.host + offset;
  return {};
}

SharedMemory::SharedMemory(const Kernel& kernel) : variables_(kernel.shared) {
  for (const SharedVariable* v = variables_; v->name; v++) {
    shared_regions[v->address >> 20] = {v->address, v->size, new u8[v->size], v->name,
                                        allocate_granules(v->size)};
  }
}

SharedMemory::~SharedMemory() {
  for (const SharedVariable* v = variables_; v->name; v++) {
    delete[] shared_regions[v->address >> 20].host;
    free(shared_regions[v->address >> 20].granules);
    shared_regions[v->address >> 20] = {};
  }
}

void SharedMemory::poison() {
  for (const SharedVariable* v = variables_; v->name; v++) {
    fill_with_poison(shared_regions[v->address >> 20].host, v->size);
  }
}

u8* locate_shared(Thread&, u32 address, u32 size, Access access, u32 line) {
  const Region& region = shared_regions[address >> 20];
  if (!allows(region, address, size)) refuse("shared", region, address, size, line);
  watch(shared_history, region, address, size, access, line);
  return region.host + (address - region.address);
}

u8* locate_global(Thread&, u64 address, u32 size, Access access, u32 line) {
  const Region& region = global_regions[address >> 48];
  if (!allows(region, address, size)) refuse("global", region, address, size, line);
  watch(global_history, region, address, size, access, line);
  work_done.global_bytes += size;
  return region.host + (address - region.address);
}

u8* locate_local(Thread& thread, u32 address, u32 size, Access, u32 line) {
  for (const LocalRegion* region = thread.locals; region; region = region->older) {
    if (region->address >> 20 != address >> 20) continue;
    if (!allows(*region, address, size)) refuse("local", *region, address, size, line);
    return region->host + (address - region->address);
  }
  bool once_existed = address >> 20 != 0 && address >> 20 <= thread.locals_made;
  refuse("local", {0, 0, nullptr, once_existed ? "a function that has returned" : nullptr}, address,
         size, line);
}

u8* locate_generic(Thread& thread, u64 address, u32 size, Access access, u32 line) {
  switch (address >> 48) {
    case kSharedWindow:
      if (u32 shared = generic_to_shared(thread, address))
        return locate_shared(thread, shared, size, access, line);
      refuse("shared", {0, 0, nullptr, "another block's memory"}, address, size, line);
    case kLocalWindow:
      if (u32 local = generic_to_local(thread, address))
        return locate_local(thread, local, size, access, line);
      refuse("local", {0, 0, nullptr, "another thread's memory"}, address, size, line);
    default:
      return locate_global(thread, address, size, access, line);
  }
}

u64 shared_to_generic(const Thread& thread, u32 address) {
  return generic_prefix(kSharedWindow, thread.block->owner) << 32 | address;
}

u64 local_to_generic(const Thread& thread, u32 address) {
  return generic_prefix(kLocalWindow, thread.owner) << 32 | address;
}

u32 generic_to_shared(const Thread& thread, u64 address) {
  return address >> 32 == generic_prefix(kSharedWindow, thread.block->owner) ? address : 0;
}

u32 generic_to_local(const Thread& thread, u64 address) {
  return address >> 32 == generic_prefix(kLocalWindow, thread.owner) ? address : 0;
}

}  // namespace standin
