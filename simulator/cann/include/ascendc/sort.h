// Sorting and merging of 8-byte records, each a value and an index.
#pragma once

#include "ascendc/rearrange.h"
#include "ascendc/sync.h"

namespace AscendC {

constexpr uint8_t MRG_SORT_ELEMENT_LEN = 4;

template <class T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& values, const LocalTensor<uint32_t>& indexes,
            int64_t repeats, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(Sort32, T, ASCEND_SIM_FLOATS);
  ascend_sim::Sort32(ascend_sim::TypeOf<T>(), dst.At(), values.At(), indexes.At(), repeats, site);
}

template <class T>
struct MrgSortSrcList {
  MrgSortSrcList() = default;
  MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second, const LocalTensor<T>& third,
                 const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}

  LocalTensor<T> src1;
  LocalTensor<T> src2;
  LocalTensor<T> src3;
  LocalTensor<T> src4;
};

struct MrgSort4Info {
  MrgSort4Info() = default;
  // The lengths are an array of uint16_t, or those of another MrgSort4Info.
  template <class Length>
  constexpr MrgSort4Info(const Length* lengths, bool suspend, detail::Field<uint16_t> valid,
                         detail::Field<uint8_t> repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(suspend),
        validBit(valid),
        repeatTimes(repeats) {}

  detail::Field<uint16_t> elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  detail::Field<uint16_t> validBit = 0;
  detail::Field<uint8_t> repeatTimes = 1;
};

template <class T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& info, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(MrgSort, T, ASCEND_SIM_FLOATS);
  const auto* lengths = info.elementLengths;
  detail::Fitting("validBit", info.validBit, detail::Op::kMrgSort, site);
  detail::Fitting("repeatTimes", info.repeatTimes, detail::Op::kMrgSort, site);
  for (uint32_t list = 0; list < MRG_SORT_ELEMENT_LEN; ++list) {
    if ((info.validBit >> list & 1) != 0) detail::Fitting("a list's length", lengths[list], detail::Op::kMrgSort, site);
  }
  ascend_sim::Merge({ascend_sim::TypeOf<T>(),
                     info.ifExhaustedSuspension,
                     info.validBit,
                     info.repeatTimes,
                     dst.At(),
                     {src.src1.At(), src.src2.At(), src.src3.At(), src.src4.At()},
                     {lengths[0], lengths[1], lengths[2], lengths[3]},
                     site});
}

inline void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth, ASCEND_SIM_SITE) {
  const uint64_t taken = ascend_sim::MergeResult(site);
  first = static_cast<uint16_t>(taken);
  second = static_cast<uint16_t>(taken >> 16);
  third = static_cast<uint16_t>(taken >> 32);
  fourth = static_cast<uint16_t>(taken >> 48);
}

// Splits 32 records a repeat into their values and their indexes. For half, the vendor's library extracts twice as many
// indexes, so `records` and `indexes` need twice the room.
template <class T>
void Extract(const LocalTensor<T>& values, const LocalTensor<uint32_t>& indexes, const LocalTensor<T>& records,
             int64_t repeats, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(Extract, T, ASCEND_SIM_FLOATS);
  uint64_t kept = 0;
  GatherMask(values, records, sizeof(T) == 2 ? 3 : 1, false, 0, {1, repeats, 8, 0}, kept, site);
  PipeBarrier<PIPE_V>(site);
  GatherMask(indexes, records.template ReinterpretCast<uint32_t>(), 2, false, 0,
             {1, sizeof(T) == 2 ? 2 * repeats : repeats, 8, 0}, kept, site);
}

}  // namespace AscendC
