// What the inline Ascend C API calls in the simulator's library. Each function acts on the calling core. One that
// finds a fault ends the core there and does not return.
#pragma once

#include <cstdint>

#include "ascend_sim/basics.h"
#include "ascend_sim/ops.h"

namespace ascend_sim {

// A place in the unified buffer, with the bounds of the buffer that it was taken from.
struct Local {
  Local() = default;
  constexpr Local(uint32_t at, uint32_t first, uint32_t beyond) : begin(first), end(beyond), address(at) {}

  uint32_t begin = 0;  // these two are one word, which offsetting a tensor leaves alone
  uint32_t end = 0;
  uint32_t address = 0;
};

// A place in global memory. `origin` is the pointer that it was offset from, which says whose bounds apply.
struct Global {
  uint64_t address = 0;
  uint64_t origin = 0;
  bool bypassesCache = false;
};

// ---- Vector instructions

// Strides count blocks.
struct Operand {
  Local at;
  uint32_t blockStride = 1;
  uint32_t repeatStride = 8;
};

// The lanes that a call covers.
struct Extent {
  enum Form : uint8_t {
    kCount,    // `low` contiguous elements
    kLanes,    // the first `low` lanes of each repeat; in counter mode, `low` elements in all
    kBits,     // the lanes whose bits are set
    kCurrent,  // whatever the mask register holds
  };

  Form form;
  int64_t repeats;  // wider than the hardware's field, so that a value that would wrap is seen
  uint64_t low;
  uint64_t high;
};

struct VectorCall {
  Op op;
  Type type;
  Type sourceType;
  uint8_t mode;
  uint8_t sources;
  Operand dst;  // a reduction's repeat stride counts results
  Operand src[2];
  uint64_t scalar;
  Extent extent;
  Site site;
};

ASCEND_SIM_API void Lanewise(const VectorCall& call);
// Lanewise on types that may differ in width. `readsDst` makes the destination a last source.
ASCEND_SIM_API void Compute(const VectorCall& call, bool readsDst);
// PairReduceSum and the int4 casts, whose narrow side has one lane for each two of the other.
ASCEND_SIM_API void Pairwise(const VectorCall& call);
ASCEND_SIM_API void Compare(const VectorCall& call);
ASCEND_SIM_API void Select(const VectorCall& call, const Local& bits);
ASCEND_SIM_API void Reduce(const VectorCall& call);
// Sums all of src[0] into one element, which Accumulated then gives too.
ASCEND_SIM_API void Accumulate(const VectorCall& call);
ASCEND_SIM_API uint64_t Accumulated(Site site);
// src[0] holds the offsets and src[1] the blocks.
ASCEND_SIM_API void GatherBlocks(const VectorCall& call);
ASCEND_SIM_API void Broadcast(const VectorCall& call);
// src[0] holds the offsets, src[1] the elements, and `scalar` the base.
ASCEND_SIM_API void Gather(const VectorCall& call);
// src[1] holds the pattern if there are two sources. Gives the number of lanes kept.
ASCEND_SIM_API uint64_t GatherMask(const VectorCall& call, bool counterMode);
ASCEND_SIM_API void Transpose(Type type, Local dst, Local src, Site site);

struct TransposeRowsCall {
  Type type;
  uint8_t halves;
  uint32_t repeats;
  uint32_t dstStride;
  uint32_t srcStride;
  Local dst[16];
  Local src[16];
  Site site;
};
ASCEND_SIM_API void TransposeRows(const TransposeRowsCall& call);

ASCEND_SIM_API void Sort32(Type type, Local dst, Local values, Local indexes, int64_t repeats, Site site);

struct MergeCall {
  Type type;
  bool stopsWhenOneEnds;
  uint32_t validBits;
  uint32_t repeats;
  Local dst;
  Local lists[4];
  uint32_t lengths[4];
  Site site;
};
ASCEND_SIM_API void Merge(const MergeCall& call);
// How many records the last merge took from each list, 16 bits each.
ASCEND_SIM_API uint64_t MergeResult(Site site);

// ---- Copies

// Lengths and gaps in bytes. In the unified buffer each burst starts on a block.
struct Bursts {
  uint64_t count;
  uint64_t bytes;
  uint64_t srcGap;
  uint64_t dstGap;
  bool anyAddress;  // DataCopyPad: the global address need not be aligned to an element
};

struct Pads {
  bool useValue = false;
  uint32_t left = 0;  // elements
  uint32_t right = 0;
  uint64_t value = 0;
};

ASCEND_SIM_API void CopyIn(Type type, const Local& dst, const Global& src, const Bursts& bursts, const Pads& pads,
                           const Site& site);
ASCEND_SIM_API void CopyOut(Type type, const Global& dst, const Local& src, const Bursts& bursts, const Site& site);
ASCEND_SIM_API void CopyLocal(Type type, const Local& dst, const Local& src, const Bursts& bursts, const Site& site);

// ---- The scalar pipe

ASCEND_SIM_API uint64_t GetValue(Type type, Local at, Site site);
ASCEND_SIM_API uint64_t GetValue(Type type, Global at, Site site);
ASCEND_SIM_API void SetValue(Type type, Local at, uint64_t bits, Site site);
ASCEND_SIM_API void SetValue(Type type, Global at, uint64_t bits, Site site);
// Writes back and drops the scalar cache's line at `at`, or all its lines.
ASCEND_SIM_API void FlushCache(Global at, bool wholeCache, Site site);
ASCEND_SIM_API void ScalarOp(Site site);

ASCEND_SIM_API void SetCounterMode(bool on, Site site);
ASCEND_SIM_API void SetMask(uint64_t high, uint64_t low, Site site);
ASCEND_SIM_API void SetAtomic(Atomic atomic, Type type, Site site);

ASCEND_SIM_API void SetPadValue(uint64_t bits, Site site);
ASCEND_SIM_API void SetDeqScale(uint64_t bits, Site site);
// The compare-mask register, which here only remembers where its bits lie.
ASCEND_SIM_API void SetCompareMask(Local bits, Site site);
ASCEND_SIM_API Local CompareMask();
ASCEND_SIM_API uint64_t InstructionCount();
// Room for the API's own note about an address. It starts as zeros, and lasts as long as the block.
constexpr uint32_t kAnnotationBytes = 72;
ASCEND_SIM_API void* AnnotationAt(uint64_t address);

ASCEND_SIM_API uint32_t BlockIndex();
ASCEND_SIM_API uint32_t BlockCount();
ASCEND_SIM_API uint64_t TilingKey();
ASCEND_SIM_API uint8_t* Workspace();
ASCEND_SIM_API void ReadTiling(void* into, const void* tiling, uint64_t bytes, Site site);
// Whether the kernel is declared as one whose blocks may meet at SyncAll.
ASCEND_SIM_API void DeclareKernelType(bool mixed);

// ---- Debugging

// One argument of printf.
struct Printed {
  enum class Kind : uint8_t { kSigned, kUnsigned, kReal, kText };

  Kind kind;
  uint8_t bytes;
  uint64_t bits;  // widened to an int64, a uint64, a double or an address
};

ASCEND_SIM_API void Print(const char* format, const Printed* values, uint32_t count);
// `row` elements go on a line; 0 for the default.
ASCEND_SIM_API void Dump(Type type, Local at, uint32_t label, uint32_t count, uint32_t row, Site site);
ASCEND_SIM_API void Dump(Type type, Global at, uint32_t label, uint32_t count, uint32_t row, Site site);
ASCEND_SIM_API void FailAssertion(const char* condition, const char* format, const Printed* values, uint32_t count,
                                  Site site);

// ---- Synchronisation

ASCEND_SIM_API void SetFlag(Event event, int32_t id, Site site);
ASCEND_SIM_API void WaitFlag(Event event, int32_t id, Site site);
ASCEND_SIM_API void PipeBarrier(Pipe pipe, Site site);
ASCEND_SIM_API void PipeBarrierAll(Site site);
ASCEND_SIM_API void SyncAll(Site site);

// ---- TPipe and its queues

constexpr uint32_t kMaxQueueBuffers = 8;

struct Queue {
  Event filled;  // from the pipe that fills a buffer to the one that uses it
  uint8_t depth;
  uint8_t first = 0;  // its buffers are first .. first + count among the core's
  uint8_t count = 0;
  uint8_t cursor = 0;  // where the search for a free buffer starts
  uint8_t waiting = 0;
  uint64_t fifo = 0;  // the enqueued buffers, a byte each, the oldest lowest
};

// A piece of the unified buffer that is shared out again after each reset.
struct Pool {
  Local memory;          // its address is the first byte not shared out
  uint64_t buffers = 0;  // a bit for each of the core's buffers that lies in it
  uint8_t count = 0;
};

ASCEND_SIM_API void OpenPipe(void* pipe, Site site);
ASCEND_SIM_API void ResetPipe(Site site);
ASCEND_SIM_API void ClosePipe(void* pipe);
ASCEND_SIM_API void* CurrentPipe();
ASCEND_SIM_API int32_t FreeEventId(Event event, bool reserve, Site site);
ASCEND_SIM_API void ReleaseEventId(Event event, int32_t id, Site site);

ASCEND_SIM_API Local NewBuffer(uint64_t bytes, Site site);
// Room that is no buffer yet.
ASCEND_SIM_API Local ReserveBytes(uint64_t bytes, Site site);
ASCEND_SIM_API Local UnsharedMemory();
// The top 8 KiB; a fault if the kernel's buffers reach into them.
ASCEND_SIM_API Local LibraryMemory(Site site);
// A queue in a pool is started, and then each of its buffers is placed.
ASCEND_SIM_API void StartQueue(Queue& queue, uint32_t buffers, Site site);
ASCEND_SIM_API void PlaceInPool(Pool& pool, const Queue& queue, uint32_t slot, Local at, Site site);
// Waits until the pool's buffers are out of use, and forgets them.
ASCEND_SIM_API void ResetPool(Pool& pool, Site site);
// A buffer at an address of the kernel's own choosing.
ASCEND_SIM_API Local PlaceBuffer(uint64_t address, uint64_t bytes, Site site);
// A bare address, bounded by the buffer that holds it.
ASCEND_SIM_API Local BufferAt(uint64_t address);
// Part of a buffer; a fault if it does not fit.
ASCEND_SIM_API void RequireFits(Local buffer, uint64_t offset, uint64_t bytes, Site site);
ASCEND_SIM_API void InitQueue(Queue& queue, uint32_t buffers, uint64_t bytes, Site site);
ASCEND_SIM_API Local AllocTensor(Queue& queue, Site site);
ASCEND_SIM_API void EnQue(Queue& queue, Local tensor, Site site);
ASCEND_SIM_API Local DeQue(Queue& queue, Site site);
ASCEND_SIM_API void FreeTensor(Queue& queue, Local tensor, Site site);
ASCEND_SIM_API bool HasFreeBuffer(const Queue& queue);
// Waits for the flags that FreeTensor raised, which gives their ids back.
ASCEND_SIM_API void AwaitFreed(const Queue& queue, Site site);

}  // namespace ascend_sim
