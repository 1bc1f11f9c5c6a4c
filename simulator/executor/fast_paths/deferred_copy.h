// Describes a copy into the unified buffer that may not have been made yet. It can say where any of its bytes are in
// the input, and it can copy any part of them.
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

  static Conversion Of(const Instruction& instruction, Routine routine, bool shortcuts);

  // Converts `rows` repeats and stores them contiguously at `into`. Only the first `bytes` bytes of each result are
  // computed.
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
  // Converts contiguous elements, whose results take `bytes` bytes. It prefetches `ahead` bytes beyond each source
  // byte.
  void ApplyToRun(const uint8_t* from, ptrdiff_t ahead, uint32_t bytes, uint8_t* into) const;
};

constexpr uint32_t kPrefetchBytes = 8192;

inline void PrefetchAlong(View& view, ptrdiff_t ahead) {
  view.prefetch = view.data + ahead;
  view.prefetchPitch = view.pitch;
}

// A segment is a number of consecutive rows of an operand that one View can describe. If these rows are one whole
// burst, the pattern may repeat: `again` more segments follow, each after a jump of `skip` bytes in the input.
struct Segment {
  uint32_t rows;
  uint32_t again;
  ptrdiff_t skip;
  const Conversion* conversion;  // If this is not null, the view shows elements that must still be converted.
};

// An inbound copy, a conversion of one, or the part of either that is still deferred. `source` and `sourcePitch` refer
// to the input. The other addresses and sizes refer to the unified buffer:
//
//   input            [data]......[data]......[data]       bursts, sourcePitch apart
//   unified buffer   [data|pad]..[data|pad]..[data|pad]   bursts, pitch apart; each fills paddedBytes
//                    ^ begin                           ^ end
struct DeferredCopy {
  const uint8_t* source = nullptr;
  // The first element of the first burst, for padding. `source` may have moved past it.
  const uint8_t* firstElement = nullptr;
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
  Conversion conversion;  // If there is one, the bursts have no padding.

  static DeferredCopy OfCopy(const Instruction& copy);
  // Describes the first rows of a conversion with contiguous operands. `view` and `segment` describe its source, and
  // only the whole bursts that they cover are included.
  static DeferredCopy OfConversion(const Instruction& instruction, const Conversion& conversion, const View& view,
                                   const Segment& segment);
  // Describes the conversion of the data of the first `bursts` bursts, whose results start at `dst`. It converts all
  // other bytes up to `sourceEnd` at once: the padding, the gaps, and what follows those bursts.
  DeferredCopy ConvertGapsNow(uint8_t* bytes, const Conversion& by, uint32_t bursts, uint32_t sourceEnd,
                              uint32_t dst) const;

  bool Converts() const { return conversion.routine != nullptr; }
  uint32_t Bursts() const { return pitch == 0 ? 1 : ((end - begin - 1) / pitch) + 1; }
  // Whether the gaps in the input are so small that it is best to prefetch them too.
  bool IsNearlyContiguous() const { return pitch == 0 || sourcePitch <= SourceBytes() + (SourceBytes() / 4); }

  // A deferred copy can be split only between pieces. A piece is a burst, or else a repeat of a conversion, or else a
  // block. PieceStart returns the start of the piece that contains `address`.
  uint32_t PieceBytes() const { return pitch != 0 ? pitch : Converts() ? kRepeatBytes : kBlockBytes; }
  uint32_t PieceStart(uint64_t address) const {
    return begin + (static_cast<uint32_t>(address - begin) / PieceBytes() * PieceBytes());
  }
  // These drop one end of the copy. `at` must be the start of a piece. They return false if nothing is left.
  bool KeepBefore(uint32_t at);
  bool KeepFrom(uint32_t at);

  // If row `row` of `region` lies inside one burst, points `view` at that row in the input and returns true.
  bool TryAlias(const Region& region, uint32_t row, View& view, Segment& segment) const;
  // These two copy data into the unified buffer, which starts at `bytes`. The first copies the pieces in [from, to).
  // The second copies the blocks that contain base + offsets[i].
  void CopyNow(uint8_t* bytes, uint32_t from, uint32_t to) const;
  void CopyBlocksNow(uint8_t* bytes, uint64_t base, const uint8_t* offsets, uint32_t count) const;

 private:
  uint32_t SourceBytes() const { return dataBytes >> conversion.growth; }
  ptrdiff_t PrefetchDistance() const;
  void CopyPieceNow(uint8_t* bytes, uint32_t address) const;
};

}  // namespace ascend_sim
