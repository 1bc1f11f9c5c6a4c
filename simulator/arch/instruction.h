// The description of one instruction. The checker, the timing model and the executor all work from it.
#pragma once

#include <cstdint>

#include "arch/region.h"
#include "ascend_sim/basics.h"
#include "ascend_sim/ops.h"

namespace ascend_sim {

// Copies a Site one field at a time, without its callers. One wide load of several fields would stall the host's
// processor if they have just been stored separately.
[[gnu::always_inline]] inline Site CopySite(const Site& site) { return {site.file, site.line}; }

// What an inbound copy puts before and after each burst, up to the end of its last block.
enum class Padding : uint8_t { kNone, kFirstElement, kScalar, kGarbage };

// The size of the unit that padding repeats. The chip copies 8-byte elements as pairs of 4-byte words, so it pads them
// with the low word of the first element, or of the given value.
inline uint8_t PadBytes(Type type) { return SizeOf(type) < 4 ? SizeOf(type) : 4; }

// The cores that a cross-core flag is for: all of them, or the two vector cores of one AI core.
enum class CrossCoreMode : uint8_t { kAll, kPair };

// The blocks [first, end).
struct BlockGroup {
  uint32_t first;
  uint32_t end;
};

inline BlockGroup GroupOf(CrossCoreMode mode, uint32_t block, uint32_t blocks) {
  return mode == CrossCoreMode::kAll ? BlockGroup{0, blocks} : BlockGroup{block & ~1U, (block & ~1U) + 2};
}

struct Instruction;
class LocalMemory;
using Executor = void (*)(const Instruction& instruction, LocalMemory& memory);

// The checker's cached results for an instruction that is issued many times. They let it skip a search whose result it
// already knows.
struct CheckCache {
  uint64_t serial;  // identifies the instruction; no other in the process has the same number
  // The hash of a sequence of vector instructions with which this one has no race. See PipeRaces::ExtendSequence.
  uint64_t raceFreeWith = 0;
  uint64_t cleanAt = 0;  // A time of ShadowMemory at which all the instruction's operands held no garbage.
  // The serial number of the Transcript that has a copy of the instruction, and the copy's index.
  uint64_t transcript = 0;
  uint32_t storedAs = 0;
};

// By the time that an instruction is issued, its bounds, alignment and parameters have been checked. The Flow of its
// operation defines what its regions mean.
struct Instruction {
  Op op;
  Pipe pipe;          // for SetFlag the pipe that raises the flag, for WaitFlag the one that waits
  mutable Site site;  // The core fills in its callers while it issues the instruction.
  Slice<Region> writes;
  Slice<Region> reads;

  // These two are null unless the instruction is in the cache of decoded calls.
  CheckCache* checkCache = nullptr;
  Executor executor = nullptr;

  Type type = Type::kUint8;        // of the result
  Type sourceType = Type::kUint8;  // differs for Cast and Compare
  // The meaning depends on the operation:
  //   Cast, Compare, Select, reductions    the RoundMode, CMPMODE, SELMODE or ReduceOrder
  //   GatherMask                           the fixed pattern, or 0
  //   ShiftRight                           whether it rounds
  //   TransDataTo5HD of bytes              which half of each block: bit 0 for the source, bit 1 for the result
  //   CopyOut                              the Atomic mode
  //   SetMode                              whether it sets the mask or the mask's mode
  //   SetFlag, WaitFlag                    whether another set of the flag is still waiting for its WaitFlag
  //   CrossCoreSet, CrossCoreWait          the CrossCoreMode
  //   FlushCache                           whether it flushes the whole cache
  //   operations that compute in float     the Type of the result
  uint8_t mode = 0;
  // The scalar operand's raw bits. For ReadResult, it is the number of the instruction whose result is read.
  uint64_t scalar = 0;

  // Vector instructions.
  uint32_t repeats = 0;
  Mask lanes = 0;        // enabled in each repeat but the last
  Mask lastLanes = 0;    // enabled in the last repeat
  bool counted = false;  // issued in counter mode
  // It stands for several instructions of the vendor's library, which saves the host's time. A Select includes those
  // that load the compare register before it. A Gather includes a second one for its last repeat. A Duplicate
  // is the first step of a Select, and what it writes counts as garbage.
  bool fused = false;
  bool widensInPlace = false;  // A Cast whose repeat overwrites a part of its own source.

  // Copies.
  Padding padding = Padding::kNone;
  uint8_t leftPadBytes = 0;
  bool bypassesCache = false;  // L2 for a copy, the scalar cache for GetValue and SetValue

  // Flags.
  Pipe otherPipe = Pipe::kS;  // the flag's other end
  uint8_t flag = 0;

  Instruction(Op operation, const Site& where) : op(operation), pipe(Info(operation).pipe), site(CopySite(where)) {}
};

// Returns an instruction that has no operands, such as a flag or a barrier.
[[gnu::always_inline]] inline Instruction SyncInstruction(Op op, Pipe pipe, Pipe otherPipe, int32_t flag,
                                                          const Site& site) {
  Instruction instruction(op, site);
  instruction.pipe = pipe;
  instruction.otherPipe = otherPipe;
  instruction.flag = static_cast<uint8_t>(flag);
  return instruction;
}

// Returns a bit for each lane that one of GatherMask's fixed patterns keeps. Patterns 1 and 2 keep every second lane,
// patterns 3 to 6 keep every fourth lane, and pattern 7 keeps all lanes.
constexpr uint64_t FixedPattern(uint8_t pattern) {
  if (pattern == 7) return ~uint64_t{0};
  return pattern <= 2 ? 0x5555555555555555U << (pattern - 1) : 0x1111111111111111U << (pattern - 3);
}

}  // namespace ascend_sim
