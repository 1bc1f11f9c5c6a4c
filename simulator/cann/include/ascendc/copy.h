// Copies between global memory and the unified buffer.
#pragma once

#include "ascendc/operands.h"

namespace AscendC {

// Lengths and gaps count blocks; DataCopyPad reads the length and the global gap as bytes.
struct DataCopyParams {
  DataCopyParams() = default;
  constexpr DataCopyParams(detail::Field<uint16_t> count, detail::Field<uint16_t> length,
                           detail::Field<uint16_t> srcSkip, detail::Field<uint16_t> dstSkip)
      : blockCount(count), blockLen(length), srcStride(srcSkip), dstStride(dstSkip) {}

  detail::Field<uint16_t> blockCount = 1;
  detail::Field<uint16_t> blockLen = 0;
  union {
    detail::Field<uint16_t> srcStride = 0;
    detail::Field<uint16_t> srcGap;
  };
  union {
    detail::Field<uint16_t> dstStride = 0;
    detail::Field<uint16_t> dstGap;
  };
};

// The length and the global gap count bytes, the local gap blocks.
struct DataCopyExtParams {
  DataCopyExtParams() = default;
  constexpr DataCopyExtParams(detail::Field<uint16_t> count, detail::Field<uint32_t> length,
                              detail::Field<uint32_t> srcGap, detail::Field<uint32_t> dstGap, uint32_t reserved)
      : blockCount(count), blockLen(length), srcStride(srcGap), dstStride(dstGap), rsv(reserved) {}

  detail::Field<uint16_t> blockCount = 1;
  detail::Field<uint32_t> blockLen = 0;
  detail::Field<uint32_t> srcStride = 0;
  detail::Field<uint32_t> dstStride = 0;
  uint32_t rsv = 0;
};

template <class T>
struct DataCopyPadExtParams {
  DataCopyPadExtParams() = default;
  constexpr DataCopyPadExtParams(bool pad, detail::Field<uint8_t> left, detail::Field<uint8_t> right, T value)
      : isPad(pad), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  detail::Field<uint8_t> leftPadding = 0;
  detail::Field<uint8_t> rightPadding = 0;
  T paddingValue{};
};

// Its padding value is raw bits.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
  using DataCopyPadExtParams::DataCopyPadExtParams;
};

namespace detail {

constexpr uint64_t kBlock = ascend_sim::kBlockBytes;

// Returns the four fields as they are, each in the kernel's unit. A copy of one burst does not use its gaps.
template <class Params>
[[gnu::always_inline]] inline ascend_sim::Bursts BurstFields(const Params& params, Op op, const Site& site) {
  const auto field = [&](const char* name, ascend_sim::FieldValue value, bool used) __attribute__((always_inline)) {
    return static_cast<uint64_t>(used ? Fitting(name, value, op, site) : value.kept);
  };
  const uint64_t count = field("blockCount", params.blockCount, true);
  return {count, field("blockLen", params.blockLen, count != 0), field("srcStride", params.srcStride, count > 1),
          field("dstStride", params.dstStride, count > 1), false};
}

template <class T>
[[gnu::always_inline]] inline ascend_sim::Bursts ToBursts(uint64_t count, Op /*op*/, const Site& /*site*/) {
  return {1, count * sizeof(T) / kBlock * kBlock, 0, 0, false};
}

template <class T>
[[gnu::always_inline]] inline ascend_sim::Bursts ToBursts(const DataCopyParams& params, Op op, const Site& site) {
  const ascend_sim::Bursts given = BurstFields(params, op, site);
  return {given.count, given.bytes * kBlock, given.srcGap * kBlock, given.dstGap * kBlock, false};
}

template <class T, class Params, class U>
ASCEND_SIM_NO_HOOKS void CopyInPadded(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& params,
                                      const DataCopyPadExtParams<U>& pad, const Site& site) {
  const ascend_sim::Bursts given = BurstFields(params, Op::kCopyIn, site);
  Fitting("leftPadding", pad.leftPadding, Op::kCopyIn, site);
  Fitting("rightPadding", pad.rightPadding, Op::kCopyIn, site);
  ascend_sim::CopyIn(TypeOf<T>(), dst.At(), src.At(),
                     {given.count, given.bytes, given.srcGap, given.dstGap * kBlock, true},
                     {pad.isPad, pad.leftPadding, pad.rightPadding, ascend_sim::ToBits(pad.paddingValue)}, site);
}

template <class T, class Params>
ASCEND_SIM_NO_HOOKS void CopyOutExactly(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Params& params,
                                        const Site& site) {
  const ascend_sim::Bursts given = BurstFields(params, Op::kCopyOut, site);
  ascend_sim::CopyOut(TypeOf<T>(), dst.At(), src.At(),
                      {given.count, given.bytes, given.srcGap * kBlock, given.dstGap, true}, site);
}

}  // namespace detail

// `Size` is a count of elements, which rounds down to whole blocks, or a DataCopyParams.
template <class T, class Size = DataCopyParams>
ASCEND_SIM_NO_HOOKS void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, Size size, ASCEND_SIM_SITE) {
  ascend_sim::CopyIn(ascend_sim::TypeOf<T>(), dst.At(), src.At(), detail::ToBursts<T>(size, detail::Op::kCopyIn, site),
                     {}, site);
}

template <class T, class Size = DataCopyParams>
ASCEND_SIM_NO_HOOKS void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, Size size, ASCEND_SIM_SITE) {
  ascend_sim::CopyOut(ascend_sim::TypeOf<T>(), dst.At(), src.At(),
                      detail::ToBursts<T>(size, detail::Op::kCopyOut, site), site);
}

template <class T, class Size = DataCopyParams>
ASCEND_SIM_NO_HOOKS void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, Size size, ASCEND_SIM_SITE) {
  ascend_sim::CopyLocal(ascend_sim::TypeOf<T>(), dst.At(), src.At(),
                        detail::ToBursts<T>(size, detail::Op::kCopyLocal, site), site);
}

template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<T>& pad, ASCEND_SIM_SITE) {
  detail::CopyInPadded(dst, src, params, pad, site);
}

template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                 const DataCopyPadParams& pad, ASCEND_SIM_SITE) {
  detail::CopyInPadded(dst, src, params, pad, site);
}

template <class T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params,
                 ASCEND_SIM_SITE) {
  detail::CopyOutExactly(dst, src, params, site);
}

template <class T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params, ASCEND_SIM_SITE) {
  detail::CopyOutExactly(dst, src, params, site);
}

}  // namespace AscendC
