// The functions of the simulator's library that the Ascend C headers call. Each one acts on the core that calls it. If
// it finds a fault, it stops that core and does not return.
#pragma once

#include <cstdint>

#include "ascend_sim/basics.h"
#include "ascend_sim/ops.h"

namespace ascend_sim {

// An address in the unified buffer, with the bounds [begin, end) of the kernel's buffer that it belongs to.
struct Local {
  [[gnu::always_inline]] Local() = default;
  [[gnu::always_inline]] constexpr Local(uint32_t at, uint32_t first, uint32_t beyond)
      : begin(first), end(beyond), address(at) {}

  // The bounds come first and share one 64-bit word, so that adding an offset to a tensor copies them in one step.
  uint32_t begin = 0;
  uint32_t end = 0;
  uint32_t address = 0;
};

// An address in global memory. `origin` is the pointer before any offset was added. It tells which argument's bounds
// apply.
struct Global {
  uint64_t address = 0;
  uint64_t origin = 0;
  bool bypassesCache = false;
};

// ---- Vector instructions

// An operand of a vector call. Both strides are counted in blocks.
struct Operand {
  Local at;
  uint32_t blockStride = 1;
  uint32_t repeatStride = 8;
};

// The lanes that a call works on. A lane is the position of one element in a repeat.
struct Extent {
  enum Form : uint8_t {
    kCount,    // `low` contiguous elements
    kLanes,    // the first `low` lanes of each repeat
    kBits,     // the lanes whose bits are set
    kCurrent,  // whatever the mask register holds
  };

  Form form;
  // This is wider than the hardware's field, so that a value which is too large can be reported.
  int64_t repeats;
  uint64_t low;
  uint64_t high;
};

struct VectorCall {
  Op op;
  Type type;
  Type sourceType;
  uint8_t mode;
  uint32_t sources;  // With this width, the first five fields are stored and compared as one word.
  Operand dst;       // For a reduction, the repeat stride is counted in results, not in blocks.
  Operand src[2];
  uint64_t scalar;
  Extent extent;
  Site site;
};

ASCEND_SIM_API void Lanewise(const VectorCall& call);
// Runs an element-wise operation for which ComputesInFloat is true. The result's type may differ from the sources'. If
// `readsDst` is set, the destination is also the last source.
ASCEND_SIM_API void Compute(const VectorCall& call, bool readsDst);
// Runs PairReduceSum or a cast to or from int4. In these, two elements on one side make one lane on the other.
ASCEND_SIM_API void Pairwise(const VectorCall& call);
ASCEND_SIM_API void Compare(const VectorCall& call);
ASCEND_SIM_API void Select(const VectorCall& call, const Local& bits);
ASCEND_SIM_API void Reduce(const VectorCall& call);
// Adds up all of src[0] in the sum register.
ASCEND_SIM_API void Accumulate(const VectorCall& call);
// src[0] holds the offsets and src[1] the blocks. This call and Broadcast use no mask, but they reset it unless their
// extent is kCurrent.
ASCEND_SIM_API void GatherBlocks(const VectorCall& call);
ASCEND_SIM_API void Broadcast(const VectorCall& call);
// src[0] holds the offsets, src[1] the elements, and `scalar` the base.
ASCEND_SIM_API void Gather(const VectorCall& call);
// Packs the lanes that a pattern keeps. If there are two sources, src[1] holds the pattern. Only counter mode uses the
// mask register.
ASCEND_SIM_API void Compress(const VectorCall& call);
// Sets the mask and its mode, runs Compress, and returns the number of lanes that were kept.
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
// Returns how many records the last merge took from each list, in 16 bits for each list.
ASCEND_SIM_API uint64_t MergeResult(Site site);

// ---- Copies

// A burst is one contiguous piece of a copy. Lengths and gaps are in bytes. In the unified buffer, each burst starts on
// a block.
struct Bursts {
  uint64_t count;
  uint64_t bytes;
  uint64_t srcGap;
  uint64_t dstGap;
  bool anyAddress;  // Set for DataCopyPad, whose global address does not have to be aligned to an element.
};

struct Pads {
  bool useValue = false;
  uint32_t left = 0;  // in elements, like `right`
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
// Writes back and removes one line of the scalar cache, the one at `at`, or all its lines.
ASCEND_SIM_API void FlushCache(Global at, bool wholeCache, Site site);
ASCEND_SIM_API void ScalarOp(Site site);

ASCEND_SIM_API void SetCounterMode(bool on, Site site);
ASCEND_SIM_API void SetMask(uint64_t high, uint64_t low, Site site);
ASCEND_SIM_API void SetPadValue(uint64_t bits, Site site);
ASCEND_SIM_API void SetDeqScale(uint64_t bits, Site site);
// Stops the kernel at a call with which the vendor's library would not do what the call says.
ASCEND_SIM_API void RefuseCall(Op op, const char* headline, const char* help, Site site);
// Gives a warning about a call, and lets the kernel go on.
ASCEND_SIM_API void WarnOfCall(Op op, const char* headline, const char* help, Site site);
// Reports that the kernel reads the size of a GlobalTensor that was given none.
ASCEND_SIM_API void ReadSizeNeverGiven(Site site);
ASCEND_SIM_API uint64_t InstructionCount();
// Returns storage in which the Ascend C headers may keep a fact about an address, such as a tensor's shape. It starts
// as zeros and lasts until the block ends.
constexpr uint32_t kAnnotationBytes = 72;
ASCEND_SIM_API void* AnnotationAt(uint64_t address);

ASCEND_SIM_API uint32_t BlockIndex();
ASCEND_SIM_API uint32_t BlockCount();
ASCEND_SIM_API uint64_t TilingKey();
ASCEND_SIM_API uint8_t* Workspace();
ASCEND_SIM_API void ReadTiling(void* into, const void* tiling, uint64_t bytes, Site site);
// Records the kernel's declared type. Only a kernel of a mixed type may call SyncAll.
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
// Prints `count` elements, with `row` of them on each line. A `row` of 0 means the default.
ASCEND_SIM_API void Dump(Type type, Local at, uint32_t label, uint32_t count, uint32_t row, Site site);
ASCEND_SIM_API void Dump(Type type, Global at, uint32_t label, uint32_t count, uint32_t row, Site site);
ASCEND_SIM_API void FailAssertion(const char* condition, const char* format, const Printed* values, uint32_t count,
                                  Site site);

// ---- Synchronisation

ASCEND_SIM_API void SetFlag(Event event, int32_t id, Site site);
ASCEND_SIM_API void WaitFlag(Event event, int32_t id, Site site);
ASCEND_SIM_API void PipeBarrier(Pipe pipe, Site site);
// Tells the checker that all earlier work on pipe `after` finishes before the next vector instruction. It issues
// nothing. It is for steps of a routine that have no flag or barrier between them in the vendor's library.
ASCEND_SIM_API void AssumeVectorOrder(Pipe after, Site site);
ASCEND_SIM_API void PipeBarrierAll(Site site);
ASCEND_SIM_API void SyncAll(Site site);

// ---- TPipe and its queues

constexpr uint32_t kMaxQueueBuffers = 8;

struct Queue {
  Event filled;  // from the pipe that fills a buffer to the one that uses it
  uint8_t depth;
  uint8_t first = 0;  // The queue owns `count` of the core's buffers, starting with this one.
  uint8_t count = 0;
  uint8_t cursor = 0;  // where the search for a free buffer starts
  uint8_t waiting = 0;
  uint64_t fifo = 0;  // The indexes of the enqueued buffers, one in each byte. The oldest is in the lowest byte.
};

// A part of the unified buffer that is divided into buffers again after each reset.
struct Pool {
  Local memory;          // Its `address` is the first byte that has not been allocated.
  uint64_t buffers = 0;  // a bit for each of the core's buffers that lies in it
  uint8_t count = 0;
};

// Both make a TPipe the current one. If another has buffers, OpenPipe leaves that one current, and SwitchPipe reports
// it.
ASCEND_SIM_API void OpenPipe(void* pipe, Site site);
ASCEND_SIM_API void SwitchPipe(void* pipe, Site made);
ASCEND_SIM_API void ResetPipe(Site site);
ASCEND_SIM_API void ClosePipe(void* pipe);
ASCEND_SIM_API void* CurrentPipe();
ASCEND_SIM_API int32_t FreeEventId(Event event, bool reserve, Site site);
ASCEND_SIM_API void ReleaseEventId(Event event, int32_t id, Site site);

ASCEND_SIM_API Local NewBuffer(uint64_t bytes, Site site);
// Allocates bytes of the unified buffer without making a buffer of them. A pool uses this.
ASCEND_SIM_API Local ReserveBytes(uint64_t bytes, Site site);
// Returns the part of the unified buffer that has not been allocated.
ASCEND_SIM_API Local UnsharedMemory();
// Like UnsharedMemory, but it includes nearly all of the top 8 KiB, as PopStackBuffer does.
ASCEND_SIM_API Local PopStack();
// To make a queue in a pool, call StartQueue, and then PlaceInPool for each of its buffers.
ASCEND_SIM_API void StartQueue(Queue& queue, uint32_t buffers, Site site);
ASCEND_SIM_API void PlaceInPool(Pool& pool, const Queue& queue, uint32_t slot, Local at, Site site);
// Waits until the pool's buffers are no longer in use, and removes them.
ASCEND_SIM_API void ResetPool(Pool& pool, Site site);
// Returns a buffer at an address that the kernel has chosen.
ASCEND_SIM_API Local PlaceBuffer(uint64_t address, uint64_t bytes, Site site);
// Adds bounds to a plain address. They are those of the buffer that contains it.
ASCEND_SIM_API Local BufferAt(uint64_t address);
// Reports a fault unless these bytes lie inside the buffer.
ASCEND_SIM_API void RequireFits(Local buffer, uint64_t offset, uint64_t bytes, Site site);
ASCEND_SIM_API void InitQueue(Queue& queue, uint32_t buffers, uint64_t bytes, Site site);
// Gives each buffer two flags of its own, and sets the one that says it is free. A queue of depth 0 works in this way.
ASCEND_SIM_API void ReserveQueueFlags(const Queue& queue, Site site);
ASCEND_SIM_API Local AllocTensor(Queue& queue, Site site);
ASCEND_SIM_API void EnQue(Queue& queue, Local tensor, Site site);
ASCEND_SIM_API Local DeQue(Queue& queue, Site site);
ASCEND_SIM_API void FreeTensor(Queue& queue, Local tensor, Site site);
ASCEND_SIM_API bool HasFreeBuffer(const Queue& queue);
// Waits for the flags that FreeTensor has set, so that their ids become free.
ASCEND_SIM_API void AwaitFreed(const Queue& queue, Site site);

}  // namespace ascend_sim
