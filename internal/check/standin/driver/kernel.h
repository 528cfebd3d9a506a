// What translated PTX and the driver know of each other.
//
// Device addresses are not host addresses. Their top bits number the allocation or variable that
// they came from, so an access is checked against that one, however far it strays:
//
//   global            16-bit slot, 48-bit offset
//   shared or local   12-bit slot, 20-bit offset
//   generic           a global address; or a 16-bit window, a 16-bit owner and one of the above
//
// Each object starts in the middle of its offsets, and is aligned no better than was promised.
#pragma once

#include "types.h"

namespace standin {

struct Dim3 {
  u32 x, y, z;
  u64 count() const { return u64(x) * y * z; }
};

struct Granule;

// One allocation or variable. Its size is zero while it does not exist.
struct Region {
  u64 address;
  u64 size;
  u8* host;
  const char* name;
  Granule* granules = nullptr;  // for finding races; local memory has none
};

struct LocalRegion : Region {
  LocalRegion* older;
};

struct Block {
  Dim3 index, size, grid;
  const u64* variables;  // the addresses of the module's global and const variables
  u16 owner;             // tells its shared addresses from another block's
};

struct Thread {
  Dim3 index;
  u32 lane;
  const Block* block;
  LocalRegion* locals;  // newest first
  u32 locals_made;
  u16 owner;   // tells its local addresses from another thread's
  u32 number;  // in its block
};

// The description of a translated module. Each list ends with an empty entry.

struct Parameter {
  u32 offset, size;
};

struct SharedVariable {
  const char* name;
  u32 address, size;
};

struct DeviceVariable {
  const char* name;
  u64 size;
  const char* initial;  // the rest is zero
  u64 initial_size;
};

struct BasicBlock {
  u32 first_line, last_line, instructions;
  u32 join;       // the block where lanes that part at this one's end meet again
  u32 loop_join;  // where those that stay in its loop meet before that, or else the same
};

struct Kernel {
  const char* name;
  void (*run)(Thread&, const u8* parameters);
  const Parameter* parameters;
  const SharedVariable* shared;
  u32 max_threads;                 // or zero
  Dim3 required_block;             // or zeros
  bool waits;                      // at a barrier or for other lanes
  const BasicBlock* basic_blocks;  // of the whole module
};

struct Translation {
  u64 image_size;
  u64 image_hash;  // FNV-1a
  u32 target;      // the oldest card that can run it, as 10 × major + minor
  const Kernel* kernels;
  const DeviceVariable* variables;
};

// What all kernels have done so far. standin.Counters in Go says what each one counts.
struct WorkDone {
  s64 blocks, global_bytes, tensor_products;
};

extern WorkDone work_done;

// Adds a basic block to the thread's trace, while a profile is being taken.
void visit(const Thread&, u32 basic_block);

// Memory. Each locate function returns the host memory for an access, or stops the launch. `line`
// is the instruction's place in the PTX.

constexpr u32 kSharedSlots = 1 << 12;

constexpr u32 shared_address(u32 number, u32 align) { return (number + 1) << 20 | 1 << 19 | align; }

// Volatile and relaxed loads and stores count as atomic. An update both reads and writes.
enum class Access : u8 { kRead, kWrite, kAtomicRead, kAtomicWrite, kAtomicUpdate };

u8* locate_global(Thread&, u64 address, u32 size, Access, u32 line);
u8* locate_shared(Thread&, u32 address, u32 size, Access, u32 line);
u8* locate_local(Thread&, u32 address, u32 size, Access, u32 line);
u8* locate_generic(Thread&, u64 address, u32 size, Access, u32 line);

u64 shared_to_generic(const Thread&, u32 address);
u64 local_to_generic(const Thread&, u32 address);
// These two give null for an address in another space, or of another owner.
u32 generic_to_shared(const Thread&, u64 address);
u32 generic_to_local(const Thread&, u64 address);

template <class T>
STANDIN_INLINE T load(const u8* at) {
  return *reinterpret_cast<const T*>(at);
}

template <class T>
STANDIN_INLINE void store(u8* at, T value) {
  *reinterpret_cast<T*>(at) = value;
}

void fill_with_poison(u8* memory, u64 size);

// A function's local variable, which can be reached until the function returns.
template <u32 kSize>
class LocalArray : public LocalRegion {
 public:
  LocalArray(Thread& thread, const char* name, u32 align) : thread_(thread) {
    u32 address = shared_address(thread.locals_made++ % (kSharedSlots - 1), align);
    static_cast<LocalRegion&>(*this) = {{address, kSize, storage_, name}, thread.locals};
    thread.locals = this;
    fill_with_poison(storage_, kSize);
  }
  ~LocalArray() { thread_.locals = older; }

 private:
  Thread& thread_;
  alignas(16) u8 storage_[kSize];
};

// Other threads.

// Waits for the whole block, and returns how many of its threads voted true.
u32 barrier(bool vote, u32 line);

// __syncwarp, the one warp operation that orders memory.
void sync_warp(u32 mask, u32 line);

// __threadfence.
void fence();

// What the lanes of a warp brought to one warp operation.
struct Meeting {
  u32 lanes;
  const u32* values;

  u32 from(u32 lane) const { return lanes >> lane & 1 ? values[lane] : poison<u32>; }
  u32 ballot() const;
};

// Waits until every lane in the mask has exited or come with the same opcode and mask.
Meeting meet_lanes(const char* opcode, u32 mask, u32 value, u32 line);

// One lane's share of a product's matrices: A and B as pairs of bf16, and C, which becomes D.
struct Fragments {
  u32 a[4], b[2];
  f32 sum[4];
};

void mma_m16n8k16_bf16(Fragments& mine, u32 line);

[[noreturn, gnu::cold]] void trap(const char* what, u32 line);

}  // namespace standin
