// The scratch that the functions in this folder take. Each `Count...` function follows the function of that name.
#pragma once

#include "../tile/scratch.h"

namespace ascend_reduce {

constexpr uint32_t kMaxDigits = 3;

// The floats that it takes to order a type exactly. With more than one, its approximate keys are not always exact.
HOST_DEVICE constexpr uint32_t DigitCount(ElementInfo info) {
  return info.bytes == 8 ? kMaxDigits : info.bytes == 4 && info.IsInteger() ? 2 : 1;
}

// The bytes of an element after WidenBytes.
HOST_DEVICE constexpr uint32_t WidenedBytes(ElementInfo info) { return ScalarMax(info.bytes, 2U); }

// The lanes that ToSparseKeys has for each element.
HOST_DEVICE constexpr uint32_t SparseKeyStride(ElementInfo info) { return info.IsDouble() ? 2 : 1; }

HOST_DEVICE void CountToLanes(ScratchCount& scratch, ElementInfo info, uint64_t count) {
  if (!info.IsNative()) scratch.Take(count * info.LaneBytes());
}

HOST_DEVICE void CountWidenBytes(ScratchCount& scratch, ElementInfo info, uint64_t count) {
  if (info.bytes == 1) CountToLanes(scratch, info, count);
}

HOST_DEVICE void CountToWords(ScratchCount& scratch, uint64_t count) {
  scratch.Take(PlanesBytes(2, count, kWordBytes));
  scratch.Borrow(SplitWordsScratch(count));
}

HOST_DEVICE void CountToDoubleKeys(ScratchCount& scratch, uint64_t count) {
  scratch.Take(PlanesBytes(2, count, kWordBytes));
  scratch.Borrow(3 * MaskBytes(count) + count * kWordBytes);
}

HOST_DEVICE void CountToApproximateKeys(ScratchCount& scratch, ElementInfo info, uint64_t count) {
  if (info.IsDouble()) return CountToWords(scratch, count);
  if (!info.IsFloat32()) scratch.Take(count * kWordBytes);
  if (info.IsUnsigned() && info.bytes > 1) scratch.Borrow(count * info.LaneBytes());
}

HOST_DEVICE void CountToSparseKeys(ScratchCount& scratch, ElementInfo info, uint64_t count) {
  if (!info.IsDouble()) CountToApproximateKeys(scratch, info, count);
}

// For all digits of any type.
HOST_DEVICE void CountRadixKeys(ScratchCount& scratch, ElementInfo info, uint64_t count) {
  CountToApproximateKeys(scratch, info, count);
  if (info.IsDouble()) {
    scratch.Take(count * kWordBytes);
    scratch.Borrow(MaskBytes(count) + 2 * Padded(count * kWordBytes));
  } else if (info.bytes == 8) {
    CountToWords(scratch, count);
  } else if (DigitCount(info) > 1) {
    scratch.Take(count * kWordBytes);
  }
}

}  // namespace ascend_reduce
