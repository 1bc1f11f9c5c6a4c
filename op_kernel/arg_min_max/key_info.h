// The keys that ArgMinMax compares for each element type, and the values that give the element back bit for bit.
//
// | Elements         | Keys           | Values                                                         |
// | half, float      | the elements   | the keys                                                       |
// | 8-bit integers   | half           | the keys                                                       |
// | 16-bit integers  | float          | the keys; Compare takes no int16                               |
// | 32-bit integers  | int32          | the keys                                                       |
// | 64-bit integers  | word keys      | the keys                                                       |
// | bfloat16         | float          | the elements, because Cast may change the bits of a NaN        |
// | bool             | half, 0 or 1   | the byte as a half, because all true bytes have one key        |
// | double           | word keys      | its words, because both zeros, and all NaNs, have one key each |
#pragma once

#include "../common/keys/scratch.h"

namespace ascend_reduce {

// The type of one lane of the keys.
HOST_DEVICE constexpr ElementInfo KeyLaneOf(ElementInfo info) {
  return info.bytes == 2 && info.IsInteger()
             ? ElementInfo{NumberKind::kFloat, 4}
             : ElementInfo{info.HasFloatLanes() ? NumberKind::kFloat : NumberKind::kSigned, info.LaneBytes()};
}

HOST_DEVICE constexpr bool KeysMayBeNan(ElementInfo info) { return !info.IsInteger() && !info.IsDouble(); }
HOST_DEVICE constexpr bool KeysAreElements(ElementInfo info) {
  return info.IsNative() && KeyLaneOf(info).bytes == info.bytes;
}

HOST_DEVICE constexpr bool HasSeparateValues(ElementInfo info) {
  return info.kind == NumberKind::kBfloat || info.IsBool() || info.IsDouble();
}

HOST_DEVICE constexpr uint32_t ValueLaneBytes(ElementInfo info) {
  return info.kind == NumberKind::kBfloat ? 2 : KeyLaneOf(info).bytes;
}

// The scratch that ToKeyTile takes for a tile of `capacity` lanes.
HOST_DEVICE void CountToKeyTile(ScratchCount& scratch, ElementInfo info, uint32_t capacity) {
  if (info.Planes() == 2) {
    CountToWords(scratch, capacity);
    if (info.IsDouble()) CountToDoubleKeys(scratch, capacity);
  } else if (!KeysAreElements(info)) {
    if (info.IsBool()) CountToLanes(scratch, info, capacity);
    scratch.Take(capacity * KeyLaneOf(info).bytes + kRepeatBytes);
    if (info.bytes == 2 && info.IsUnsigned()) scratch.Borrow(capacity * info.bytes);
  }
}

HOST_DEVICE uint32_t AllNonzeroNumbersScratch(ElementInfo key, uint32_t count) {
  return Padded(count * key.bytes) + ReduceToScalarScratch(key, count);
}

}  // namespace ascend_reduce
