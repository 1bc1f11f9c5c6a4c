// The routines that compute the instructions' results. There is one table of them for each instruction set of the host.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "arch/instruction.h"

namespace ascend_sim {

// A routine may read, but not use, this many bytes beyond an operand.
constexpr uint32_t kOverreadBytes = 64;

// Where the rows of an operand are in the host's memory.
struct View {
  uint8_t* data;
  ptrdiff_t pitch;
  ptrdiff_t blockPitch;
  // The address to prefetch while the first row is read, and how far it advances with each row. It may belong to
  // another operand.
  const uint8_t* prefetch;
  ptrdiff_t prefetchPitch;
};

// The arguments of a routine: some repeats of one instruction, which all have the same mask.
struct Work {
  View dst;
  View src[3];  // as Instruction::reads
  uint32_t rows;
  uint32_t lanes;  // up to and including the highest enabled one
  Mask mask;
  uint64_t scalar;
  uint8_t mode;
  // Whether the routine may use a method that is faster for common data or operands, in place of its general one:
  // sorting by rounded keys, comparing floats that hold no NaN, accumulating in registers, a Select that skips lanes
  // which stay the same, and a table lookup for Cast from bytes.
  bool shortcuts;
};

using Routine = void (*)(const Work&);

struct OffsetRange {
  uint32_t lowest;
  uint32_t highest;
  uint32_t anyBits;  // the bitwise OR of all offsets
};

// The arguments of a transpose. Each of its `rows` repeats reads 16 blocks and writes 16 blocks.
struct TileWork {
  uint8_t* dst[16];
  const uint8_t* src[16];
  ptrdiff_t dstPitch;
  ptrdiff_t srcPitch;
  uint32_t rows;
  bool streams;  // the sources are input, read in place
  const uint8_t* prefetch;
  ptrdiff_t prefetchPitch;
};

// The arguments of a copy. Each burst writes `filledBytes` bytes: first `leftBytes` of padding, then the data, then
// more padding. A padded burst must start on a block. The destination may be the same as the source.
struct BurstWork {
  uint8_t* dst;
  const uint8_t* src;
  ptrdiff_t dstPitch;
  ptrdiff_t srcPitch;
  ptrdiff_t ahead;  // the distance from each source byte to the byte that is prefetched
  uint32_t bursts;
  uint32_t dataBytes;
  uint32_t filledBytes;
  uint32_t leftBytes;
  const uint8_t* pad;  // the element that pads the first burst
  ptrdiff_t padPitch;
  uint32_t padBytes;
};

// The arguments of a reduction that runs before a deferred Cast. The results are stored contiguously at `values`, in
// whole host vectors.
struct ElementWork {
  View src;
  uint32_t rows;
  uint8_t* values;
  // If this is not null, it receives the first lane that holds each repeat's result. Only 16-bit elements support it.
  uint32_t* lanes;
};

// The arguments of MrgSort. Addresses are offsets from `memory`. After each repeat, they all advance by the total
// length of the lists.
struct MergeWork {
  uint8_t* memory;
  uint32_t dst;
  uint32_t lists;
  uint32_t address[4];
  uint32_t length[4];
  uint32_t valueBytes;
  uint32_t repeats;
  bool shortcuts;  // as in Work
};

struct Routines {
  Routine ops[kOps][kTypes];              // by the sources' type
  Routine casts[kTypes][kTypes];          // [to][from]; null where only the scalar conversion exists
  void (*transpose[5])(const TileWork&);  // by the bytes in an element
  // These three reduce elements before a deferred Cast. They are indexed by [1 for Max, 0 for Min][source type]. `best`
  // combines `rows` rows of `bytes` bytes lane by lane, and stores whole host vectors at `into`.
  void (*best[2][kTypes])(const View& src, uint32_t rows, uint32_t bytes, uint8_t* into);
  void (*bestOfRepeats[2][kTypes])(const ElementWork&);
  void (*bestOfBlocks[2][kTypes])(const ElementWork&);
  void (*copy)(const BurstWork&);
  void (*merge)(const MergeWork&);
  OffsetRange (*offsetRange)(const uint8_t* memory, const Region& offsets);

  void Add(Op op, Type type, Routine routine);
  // Adds an operation that only moves bits, so that only the size of its type matters.
  void AddBySize(Op op, Routine twoBytes, Routine fourBytes);
};

extern std::atomic<const Routines*> activeRoutines;
inline const Routines& ActiveRoutines() { return *activeRoutines.load(std::memory_order_acquire); }

// Runs Cast one element at a time. It supports all types and rounding modes.
void CastEach(const Work& work, Type to, Type from);

}  // namespace ascend_sim
