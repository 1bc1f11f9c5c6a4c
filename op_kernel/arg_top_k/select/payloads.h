// The sorts move *records* of 64 bits. The low word is a float key. The high word is a *payload*, which says where the
// key came from: it is kPayloadBase plus the key's offset.
//
// Separating the payloads from the keys with GatherMask is slow. One Cast does it in a ninth of the time. Read as an
// integer, a record is payload x 2^32 + key bits. A float holds 24 significant bits, and a payload has exactly 24. So
// rounding the record down to a float drops the key, and the float's bits are kFloatPayloadBase plus the offset:
//
//   offset 12   ->   payload 0x0080000C   ->   record 0x0080000C'3F800000   ->   float with the bits 0x5B00000C
#pragma once

#include "../../common/tile/gather.h"
#include "../../common/tile/index_math.h"
#include "shape.h"

namespace ascend_reduce::kernel::top_k {

constexpr int32_t kPayloadBase = 1 << 23;
constexpr int32_t kFloatPayloadBase = 0x5B000000;  // These are the bits of 2^55.

using Records = LocalTensor<int64_t>;

// Writes the float payloads of the first `count` records of each row. There are at most kMaxRepeats rows.
__aicore__ inline void ExtractFloatPayloads(const Rows<int32_t>& dst, const Rows<int64_t>& src, uint32_t rows,
                                            uint32_t count) {
  constexpr uint32_t kRepeat = kRepeatLanes<int64_t>;
  if (count == src.pitch && count == dst.pitch) {
    Cast(As<float>(dst.data), src.data, RoundMode::CAST_FLOOR, rows * count);
  } else if (src.PitchBlocks() > kMaxStrideBlocks || count > rows * kRepeat) {
    for (uint32_t row = 0; row < rows; ++row) Cast(As<float>(dst.Row(row)), src.Row(row), RoundMode::CAST_FLOOR, count);
  } else {
    const UnaryRepeatParams strides(1, 1, dst.PitchBlocks(), src.PitchBlocks());
    for (uint32_t lane = 0; lane < count; lane += kRepeat) {
      Cast(As<float>(dst.data[lane]), src.data[lane], RoundMode::CAST_FLOOR, uint64_t{ScalarMin(count - lane, kRepeat)},
           static_cast<uint8_t>(rows), strides);
    }
  }
  PipeBarrier<PIPE_V>();
}

// Writes the offsets of the first `count` records of each row, in rows of WinnerPitch(count).
__aicore__ inline void ExtractOffsets(const Ints& dst, const Rows<int64_t>& src, uint32_t rows, uint32_t count) {
  ExtractFloatPayloads({dst, WinnerPitch(count)}, src, rows, count);
  AddScalar(dst, dst, -kFloatPayloadBase, rows * WinnerPitch(count));
}

// The payloads of the positions 0, 1, 2 and so on.
class PayloadTable {
 public:
  __aicore__ PayloadTable(TPipe& pipe, BufferSize size)
      : table_(Allocate<int32_t>(pipe, size)), count_(size.bytes / kWordBytes) {
    Iota(table_, count_, kWordBytes, kPayloadBase);
  }

  __aicore__ const Ints& Lanes() const { return table_; }

  // Writes the offsets 0, 4, 8 and so on. `count` may be more than the table has.
  __aicore__ void WriteOffsets(const Ints& dst, uint32_t count) const {
    AddScalar(dst, table_, -kPayloadBase, ScalarMin(count, count_));
    ExtendTable(dst, count_, count, static_cast<int32_t>(count_ * kWordBytes));
  }

  // Lists the offsets of the members of `groups` groups of each row. For example, the group at offset 4 has the members
  // at offsets 32, 36 ... 60. The rows of `picked` are WinnerPitch(groups) apart. Each entry is `base` plus a group's
  // offset, and is overwritten. `members` may be `picked`.
  __aicore__ void ListMembers(const Ints& members, const Ints& picked, int32_t base, uint32_t rows, uint32_t groups,
                              Scratch scratch) const {
    const uint32_t pitch = WinnerPitch(groups);
    const Ints firsts = scratch.Take<int32_t>(rows * pitch * kGroupLanes);
    // Each first member is made kPayloadBase too small, because the table's first block is added to it.
    AddScalar(picked, picked, -base - (kPayloadBase >> kGroupShift), rows * pitch);
    MultiplyBy(picked, picked, kGroupLanes, rows * pitch);
    BroadcastToBlocks(firsts, picked, rows * pitch);
    if (rows == 1 || groups == pitch) {
      Add(members, firsts, table_, uint64_t{kRepeatWords}, static_cast<uint8_t>(rows * pitch / kRepeatBlocks),
          BinaryRepeatParams(1, 1, 0, kRepeatBlocks, kRepeatBlocks, 0));
    } else {
      for (uint32_t lane = 0; lane < groups * kGroupLanes; lane += kRepeatWords) {
        Add(members[lane], firsts[lane], table_, uint64_t{ScalarMin(groups * kGroupLanes - lane, kRepeatWords)},
            static_cast<uint8_t>(rows), BinaryRepeatParams(1, 1, 0, groups, pitch, 0));
      }
    }
    PipeBarrier<PIPE_V>();
  }

 private:
  Ints table_;
  uint32_t count_;
};

// dst = the elements of `src` at `offsets`. An element has 2, 4 or 8 bytes. See GatherElements.
__aicore__ inline void GatherAtOffsets(const Bytes& dst, const Bytes& src, const Ints& offsets, uint32_t count,
                                       uint32_t elementBytes, Scratch scratch) {
  const Ints byteOffsets = elementBytes == kWordBytes ? offsets : scratch.Take<int32_t>(count);
  if (elementBytes < kWordBytes) ShiftDown(byteOffsets, offsets, 1, count);
  if (elementBytes > kWordBytes) ShiftUp(byteOffsets, offsets, 1, count);
  GatherElements(dst, src, byteOffsets, count, elementBytes, scratch);
}

// The same for the elements at `positions`, which it overwrites.
__aicore__ inline void GatherAtPositions(const Bytes& dst, const Bytes& src, const Ints& positions, uint32_t count,
                                         uint32_t elementBytes, Scratch scratch) {
  MultiplyBy(positions, positions, static_cast<int32_t>(elementBytes), count);
  GatherElements(dst, src, positions, count, elementBytes, scratch);
}

}  // namespace ascend_reduce::kernel::top_k
