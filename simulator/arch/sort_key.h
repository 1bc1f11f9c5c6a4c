// The order in which Sort32 and MrgSort put records.
#pragma once

#include <cstddef>
#include <cstdint>

#include "support/raw_bytes.h"

namespace ascend_sim {

constexpr uint32_t kSortGroup = 32;
constexpr uint32_t kRecordBytes = 8;

// Maps the bits of a float to its rank: an unsigned integer that is greater for the value that is sorted first. It sets
// the sign bit of a positive value, and inverts all bits of a negative one:
//
//   2.0  0x40000000 -> 0xC0000000      -1.0  0xBF800000 -> 0x407FFFFF
//   1.0  0x3F800000 -> 0xBF800000      -2.0  0xC0000000 -> 0x3FFFFFFF
//
// The float must be in the top bits of `value`. `Bits` is an unsigned integer of `kBits` bits, or a vector of them, and
// `Signed` is the same with a sign. The documents do not say where the chip puts NaN and the two zeros. So the
// simulator is pessimistic: a NaN goes to either end by its sign, and -0 comes before +0.
template <int kBits, class Signed, class Bits>
[[gnu::always_inline]] inline Bits SortRank(Bits value) {
  const Bits sign = ~(~Bits{} >> 1);
  // This avoids the operator ~ on data. For it, g++ picks an instruction that waits for its register's previous value.
  const Bits swapped = (value << 1) == 0 ? value ^ sign : value;
  return swapped ^
         ((Bits)((Signed)swapped >> (kBits - 1)) | sign);  // NOLINT(*-casting): the one cast that vectors have too
}

// Returns the rank of a record's value in the top 32 bits. The other bits are 0.
template <class Signed, class Bits>
[[gnu::always_inline]] inline Bits SortKey(Bits record, uint32_t valueBytes) {
  return SortRank<64, Signed>(record << (64 - (8 * valueBytes))) & (~uint64_t{0} << 32);
}

inline uint64_t SortKeyAt(const uint8_t* value, uint32_t valueBytes) {
  return SortKey<int64_t>(LoadElement(value, valueBytes), valueBytes);
}

// Returns how many records of a sorted list a merge puts before a record with `key`.
inline uint32_t CountAhead(const uint8_t* list, uint32_t records, uint32_t valueBytes, uint64_t key, bool winsTies) {
  uint32_t low = 0;
  while (low < records) {
    const uint32_t middle = (low + records) / 2;
    const uint64_t other = SortKeyAt(list + (size_t{middle} * kRecordBytes), valueBytes);
    if (other > key || (other == key && winsTies)) {
      low = middle + 1;
    } else {
      records = middle;
    }
  }
  return low;
}

}  // namespace ascend_sim
