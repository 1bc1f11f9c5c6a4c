// Bytes that are on their way into the unified buffer: where they lie meanwhile, and how to bring in any part of them.
#pragma once

#include <cstdint>

#include "arch/instruction.h"
#include "executor/simd/routines.h"

namespace ascend_sim {

// An element-wise instruction with one source, such as Cast or Adds, in a form that can be run later on any rows.
// Each repeat writes 256 bytes, and reads either 256 or 128 bytes.
struct Conversion {
  Routine routine = nullptr;
  uint64_t scalar = 0;
  uint8_t mode = 0;
  uint8_t laneBytes = 0;  // of the result
  uint8_t growth = 0;     // 1 if a result is twice as large as its source, and otherwise 0
  Type source = Type::kUint8;
  Type result = Type::kUint8;
  bool monotonic = false;  // Converting the maximum of some elements gives the maximum of the converted elements.
  bool shortcuts = false;  // for Work::shortcuts

  // Makes `rows` adjacent repeats at `into`, but only the first `bytes` of each.
  void Apply(const View& from, uint32_t rows, uint32_t bytes, uint8_t* into) const {
    const uint32_t lanes = (bytes + laneBytes - 1) >> __builtin_ctz(laneBytes);
    Work work;
    work.dst = {into, kRepeatBytes, kBlockBytes, into, 0};
    work.src[0] = from;
    work.rows = rows;
    work.lanes = lanes;
    work.mask = FirstLanes(lanes);
    work.scalar = scalar;
    work.mode = mode;
    work.shortcuts = shortcuts;
    routine(work);
  }
};

constexpr uint32_t kPrefetchBytes = 8192;

inline void PrefetchAlong(View& view, ptrdiff_t ahead) {
  view.prefetch = view.data + ahead;
  view.prefetchPitch = view.pitch;
}

// How many rows a view is good for. If they are one whole burst, the same may hold `again` times more, each time after
// a jump of `skip` bytes.
struct Segment {
  uint32_t rows;
  uint32_t again;
  ptrdiff_t skip;
  const Conversion* conversion;  // if not null, the view shows what has yet to be converted
};

// An inbound copy, a conversion of one, or what is left of either. Addresses and sizes are those in the buffer.
struct DeferredCopy {
  const uint8_t* source = nullptr;
  const uint8_t* firstElement = nullptr;  // of the first burst, which may have been cut off since
  uint64_t sourcePitch = 0;
  uint64_t padValue = 0;
  uint32_t begin = 0;
  uint32_t end = 0;
  uint32_t pitch = 0;  // of the bursts; 0 if there is only one
  uint32_t dataBytes = 0;
  uint32_t paddedBytes = 0;
  uint8_t leftPadBytes = 0;
  uint8_t padBytes = 0;
  Padding padding = Padding::kNone;
  Conversion conversion;  // only of bursts of whole repeats with no gaps between them

  static DeferredCopy OfCopy(const Instruction& copy);
  // As many of a flat conversion's first rows as `view` and `stretch`, which are its source's, cover in whole bursts.
  static DeferredCopy OfConversion(const Instruction& instruction, Routine routine, const View& view,
                                   const Segment& segment, bool shortcuts);

  bool Converts() const { return conversion.routine != nullptr; }
  uint32_t Bursts() const { return pitch == 0 ? 1 : ((end - begin - 1) / pitch) + 1; }
  // Whether the source is best fetched from end to end, gaps and all.
  bool IsNearlyContiguous() const { return pitch == 0 || sourcePitch <= SourceBytes() + (SourceBytes() / 4); }

  // The pieces that it can be cut into, and the start of the one that holds `address`.
  uint32_t PieceBytes() const { return pitch != 0 ? pitch : Converts() ? kRepeatBytes : kBlockBytes; }
  uint32_t PieceStart(uint64_t address) const {
    return begin + (static_cast<uint32_t>(address - begin) / PieceBytes() * PieceBytes());
  }
  // Both cut at a Floor, and give false if nothing is left.
  bool KeepBefore(uint32_t at);
  bool KeepFrom(uint32_t at);

  // Points `view` at the source, if row `row` of `region` lies within one burst.
  bool TryAlias(const Region& region, uint32_t row, View& view, Segment& segment) const;
  // These write into the buffer at `bytes`: all from one Floor to another, or the blocks at base + offsets[i].
  void CopyNow(uint8_t* bytes, uint32_t from, uint32_t to) const;
  void CopyBlocksNow(uint8_t* bytes, uint64_t base, const uint8_t* offsets, uint32_t count) const;

 private:
  uint32_t SourceBytes() const { return dataBytes >> conversion.growth; }
  ptrdiff_t PrefetchDistance() const;
  void CopyPieceNow(uint8_t* bytes, uint32_t address) const;
};

}  // namespace ascend_sim
