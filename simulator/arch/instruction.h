// One instruction, as the checker, the clock and the executor all see it.
#pragma once

#include <cstdint>

#include "arch/region.h"
#include "ascend_sim/basics.h"
#include "ascend_sim/ops.h"

namespace ascend_sim {

// Copies a site by its fields. Loading both at once stalls the host if they have only just been stored.
[[gnu::always_inline]] inline Site CopySite(const Site& site) { return {site.file, site.line}; }

// What an inbound copy puts before and after each burst, up to the end of its last block.
enum class Padding : uint8_t { kNone, kFirstElement, kScalar, kGarbage };

// The size of the unit that padding repeats. The chip copies 8-byte elements as pairs of 4-byte words, so it pads them
// with the low word of the first element, or of the given value.
inline uint8_t PadBytes(Type type) { return SizeOf(type) < 4 ? SizeOf(type) : 4; }

struct Instruction;
class LocalMemory;
using Executor = void (*)(const Instruction& instruction, LocalMemory& memory);

// What the checker has found out about an instruction that is issued again and again, so that it need not search twice.
struct CheckCache {
  uint64_t serial;            // no other instruction in the process has this one
  uint64_t raceFreeWith = 0;  // a run of vector instructions, by its hash, with which it has no race
  uint64_t cleanAt = 0;       // a garbage map's time at which it touched no garbage
};

// Built, and found in bounds, aligned and legal, before anyone sees it. Its Flow says what the regions are.
struct Instruction {
  Op op;
  Pipe pipe;  // for SetFlag the pipe that raises the flag, for WaitFlag the one that waits
  Site site;
  Slice<Region> writes;
  Slice<Region> reads;

  // Only if it is remembered.
  CheckCache* checkCache = nullptr;
  Executor executor = nullptr;

  Type type = Type::kUint8;        // of the result
  Type sourceType = Type::kUint8;  // differs for Cast and Compare
  // The call's RoundMode, CMPMODE, SELMODE or ReduceOrder; GatherMask's fixed pattern; ShiftRight's rounding; the
  // 8-bit halves of TransDataTo5HD (bit 0 for the source's, bit 1 for the result's); the Atomic mode of CopyOut.
  uint8_t mode = 0;
  uint64_t scalar = 0;  // raw bits. For ReadResult, the number of the instruction whose count is read.

  // Vector instructions.
  uint32_t repeats = 0;
  Mask lanes = 0;        // enabled in each repeat but the last
  Mask lastLanes = 0;    // and in the last
  bool counted = false;  // issued in counter mode

  // Copies.
  Padding padding = Padding::kNone;
  uint8_t leftPadBytes = 0;
  bool bypassesCache = false;  // L2 for a copy, the scalar cache for GetValue and SetValue

  // Flags.
  Pipe otherPipe = Pipe::kS;  // the flag's other end
  uint8_t flag = 0;

  Instruction(Op operation, const Site& where) : op(operation), pipe(Info(operation).pipe), site(CopySite(where)) {}
};

// Returns a bit for each lane that one of GatherMask's fixed patterns keeps. Patterns 1 and 2 keep every second lane,
// patterns 3 to 6 keep every fourth lane, and pattern 7 keeps all lanes.
constexpr uint64_t FixedPattern(uint8_t pattern) {
  if (pattern == 7) return ~uint64_t{0};
  return pattern <= 2 ? 0x5555555555555555U << (pattern - 1) : 0x1111111111111111U << (pattern - 3);
}

}  // namespace ascend_sim
