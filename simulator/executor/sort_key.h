// The order in which Sort32 and MrgSort put records.
#pragma once

#include <cstdint>

namespace ascend_sim {

constexpr uint32_t kSortGroup = 32;
constexpr uint32_t kRecordBytes = 8;

// A record with a greater key comes first; only the top 32 bits are set. `Bits` is uint64_t or a vector of them, and
// `Signed` its signed twin. Where the chip puts NaN and the two zeros is not documented, so here a NaN goes to either
// end by its sign, and -0 comes before +0.
template <class Signed, class Bits>
[[gnu::always_inline]] inline Bits SortKey(Bits record, uint32_t valueBytes) {
  constexpr uint64_t kSign = uint64_t{1} << 63;
  const Bits value = record << (64 - (8 * valueBytes));
  const Bits key = (Signed)value < 0 ? ~value : value | kSign;  // NOLINT(*-casting): the one cast that vectors have too
  return ((value << 1) == 0 ? ~key : key) & (~uint64_t{0} << 32);
}

}  // namespace ascend_sim
