// Copies between global memory and the unified buffer.
#pragma once

#include "ascendc/tensor.h"

namespace AscendC {

// Lengths and gaps count blocks; DataCopyPad reads the length and the global gap as bytes.
struct DataCopyParams {
  DataCopyParams() = default;
  DataCopyParams(uint16_t count, uint16_t length, uint16_t srcGap, uint16_t dstGap)
      : blockCount(count), blockLen(length), srcStride(srcGap), dstStride(dstGap) {}

  uint16_t blockCount = 1;
  uint16_t blockLen = 0;
  uint16_t srcStride = 0;
  uint16_t dstStride = 0;
};

// The length and the global gap count bytes, the local gap blocks.
struct DataCopyExtParams {
  DataCopyExtParams() = default;
  DataCopyExtParams(uint16_t count, uint32_t length, uint32_t srcGap, uint32_t dstGap, uint32_t reserved)
      : blockCount(count), blockLen(length), srcStride(srcGap), dstStride(dstGap), rsv(reserved) {}

  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  uint32_t srcStride = 0;
  uint32_t dstStride = 0;
  uint32_t rsv = 0;
};

template <class T>
struct DataCopyPadExtParams {
  DataCopyPadExtParams() = default;
  DataCopyPadExtParams(bool pad, uint8_t left, uint8_t right, T value)
      : isPad(pad), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  uint8_t leftPadding = 0;
  uint8_t rightPadding = 0;
  T paddingValue{};
};

// Its padding value is raw bits.
using DataCopyPadParams = DataCopyPadExtParams<uint64_t>;

namespace detail {

constexpr uint64_t kBlock = ascend_sim::kBlockBytes;

template <class T>
ascend_sim::Bursts ToBursts(uint32_t count) {
  return {1, count * sizeof(T) / kBlock * kBlock, 0, 0, false};
}

template <class T>
ascend_sim::Bursts ToBursts(const DataCopyParams& params) {
  return {params.blockCount, params.blockLen * kBlock, params.srcStride * kBlock, params.dstStride * kBlock, false};
}

template <class T, class Params, class U>
void CopyInPadded(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& params,
                  const DataCopyPadExtParams<U>& pad, const ascend_sim::Site& site) {
  ascend_sim::CopyIn(ascend_sim::TypeOf<T>(), dst.At(), src.At(),
                     {params.blockCount, params.blockLen, params.srcStride, params.dstStride * kBlock, true},
                     {pad.isPad, pad.leftPadding, pad.rightPadding, ascend_sim::ToBits(pad.paddingValue)}, site);
}

template <class T, class Params>
void CopyOutExactly(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Params& params,
                    const ascend_sim::Site& site) {
  ascend_sim::CopyOut(ascend_sim::TypeOf<T>(), dst.At(), src.At(),
                      {params.blockCount, params.blockLen, params.srcStride * kBlock, params.dstStride, true}, site);
}

}  // namespace detail

// `Size` is a count of elements, which rounds down to whole blocks, or a DataCopyParams.
template <class T, class Size = DataCopyParams>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Size& size, ASCEND_SIM_SITE) {
  ascend_sim::CopyIn(ascend_sim::TypeOf<T>(), dst.At(), src.At(), detail::ToBursts<T>(size), {}, site);
}

template <class T, class Size = DataCopyParams>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Size& size, ASCEND_SIM_SITE) {
  ascend_sim::CopyOut(ascend_sim::TypeOf<T>(), dst.At(), src.At(), detail::ToBursts<T>(size), site);
}

template <class T, class Size = DataCopyParams>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Size& size, ASCEND_SIM_SITE) {
  ascend_sim::CopyLocal(ascend_sim::TypeOf<T>(), dst.At(), src.At(), detail::ToBursts<T>(size), site);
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
