// The order in which Sort32 and MrgSort put records.
#pragma once

#include <cstddef>
#include <cstdint>

#include "support/raw_bytes.h"

namespace ascend_sim {

constexpr uint32_t kSortGroup = 32;
constexpr uint32_t kRecordBytes = 8;

// Of two floats that start at the top bit, the one with the greater rank comes first. `Bits` is an unsigned integer of
// `kBits` or a vector of them, and `Signed` its signed twin. Where the chip puts NaN and the two zeros is not
// documented, so here a NaN goes to either end by its sign, and -0 comes before +0.
template <int kBits, class Signed, class Bits>
[[gnu::always_inline]] inline Bits SortRank(Bits value) {
  const Bits sign = ~(~Bits{} >> 1);
  // Nothing here is inverted with ~, for which g++ picks an instruction that waits for its register's last value.
  const Bits swapped = (value << 1) == 0 ? value ^ sign : value;
  return swapped ^
         ((Bits)((Signed)swapped >> (kBits - 1)) | sign);  // NOLINT(*-casting): the one cast that vectors have too
}

// The rank of a record's value; only the top 32 bits are set.
template <class Signed, class Bits>
[[gnu::always_inline]] inline Bits SortKey(Bits record, uint32_t valueBytes) {
  return SortRank<64, Signed>(record << (64 - (8 * valueBytes))) & (~uint64_t{0} << 32);
}

inline uint64_t SortKeyAt(const uint8_t* value, uint32_t valueBytes) {
  return SortKey<int64_t>(LoadElement(value, valueBytes), valueBytes);
}

// How many records of a sorted list a merge puts before one with `key`.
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
