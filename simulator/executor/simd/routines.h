// The routines that do an instruction's arithmetic, one set for each instruction set of the host.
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
  // What to prefetch while reading the first row, and how far that moves with each row. It need not be this operand.
  const uint8_t* prefetch;
  ptrdiff_t prefetchPitch;
};

// Some repeats of one instruction, all under one mask.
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
  uint32_t anyBits;  // all of them, or-ed
};

// 16 blocks in, 16 blocks out, `rows` times.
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

// Bursts that each fill `filledBytes`: `leftBytes` of padding, the data, and more padding. Only padded ones must start
// on blocks. A destination may be its own source.
struct BurstWork {
  uint8_t* dst;
  const uint8_t* src;
  ptrdiff_t dstPitch;
  ptrdiff_t srcPitch;
  ptrdiff_t ahead;  // from each source to what is to be prefetched
  uint32_t bursts;
  uint32_t dataBytes;
  uint32_t filledBytes;
  uint32_t leftBytes;
  const uint8_t* pad;  // the element that pads the first burst
  ptrdiff_t padPitch;
  uint32_t padBytes;
};

// The source of whole repeats that have yet to be converted. The winners go to `values`, packed, in whole vectors.
struct ElementWork {
  View src;
  uint32_t rows;
  uint8_t* values;
  uint32_t* lanes;  // of each repeat's first winner, if it is not null; only for 16-bit elements
};

// The lists that MrgSort merges, as offsets from `memory`. With each repeat they and `dst` move on by their total.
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
  // The best of `rows` rows of `bytes` bytes, lane by lane, in whole vectors at `into`. [1 for Max][type], for the
  // types that kernels have to convert before they can compare them.
  void (*best[2][kTypes])(const View& src, uint32_t rows, uint32_t bytes, uint8_t* into);
  void (*bestOfRepeats[2][kTypes])(const ElementWork&);
  void (*bestOfBlocks[2][kTypes])(const ElementWork&);
  void (*copy)(const BurstWork&);
  void (*merge)(const MergeWork&);
  OffsetRange (*offsetRange)(const uint8_t* memory, const Region& offsets);

  void Add(Op op, Type type, Routine routine);
  // For an operation that only moves bits.
  void AddBySize(Op op, Routine twoBytes, Routine fourBytes);
};

extern std::atomic<const Routines*> activeRoutines;
inline const Routines& ActiveRoutines() { return *activeRoutines.load(std::memory_order_acquire); }

// Cast, one element at a time, for any types and rounding mode.
void CastEach(const Work& work, Type to, Type from);

}  // namespace ascend_sim
