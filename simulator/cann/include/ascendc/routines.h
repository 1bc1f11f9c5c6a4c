// Calls that the vendor's library also builds from several instructions: sliced copies, fills, and a 4-D transpose.
#pragma once

#include "ascend_sim/register_calls.h"
#include "ascendc/copy.h"
#include "ascendc/lanewise.h"
#include "ascendc/pools.h"
#include "ascendc/rearrange.h"

namespace AscendC {

// One axis of a slice, innermost first. From startIndex to endIndex it takes pieces with gaps of `stride` elements
// between them: `burstLen` blocks on the innermost axis, and one element on the others.
struct SliceInfo {
  SliceInfo() = default;
  constexpr SliceInfo(detail::Field<uint32_t> start, detail::Field<uint32_t> end, detail::Field<uint32_t> gap,
                      detail::Field<uint32_t> blocks, detail::Field<uint32_t> size = 0)
      : startIndex(start), endIndex(end), stride(gap), burstLen(blocks), shapeValue(size) {}

  detail::Field<uint32_t> startIndex = 0;
  detail::Field<uint32_t> endIndex = ascend_sim::kBlockBytes - 1;
  detail::Field<uint32_t> stride = 0;
  detail::Field<uint32_t> burstLen = ascend_sim::kBlockBytes;
  detail::Field<uint32_t> shapeValue = 0;
};

namespace detail {

inline uint32_t Pieces(const SliceInfo& axis, uint32_t length) {
  return (axis.endIndex - axis.startIndex + 1 + axis.stride) / (length + axis.stride);
}

// One side of a sliced copy.
template <class Tensor>
struct Slice {
  // An axis's size is its shapeValue, or else comes from SetShapeInfo.
  uint32_t Size(uint32_t axis) const {
    return axes[0].shapeValue != 0 ? uint32_t{axes[axis].shapeValue} : tensor.GetShapeInfo().shape[axis];
  }

  uint64_t Rows() const {
    uint64_t rows = 1;
    for (uint32_t i = 1; i < rank; ++i) rows *= Pieces(axes[i], 1);
    return rows;
  }

  Tensor RowStart(uint32_t row) const {
    uint64_t start = axes[0].startIndex;
    uint64_t pitch = 1;
    for (uint32_t i = 1; i < rank; ++i) {
      pitch *= Size(i - 1);
      start += pitch * (axes[i].startIndex + (row % Pieces(axes[i], 1) * (1 + axes[i].stride)));
      row /= Pieces(axes[i], 1);
    }
    return tensor[start];
  }

  void Check(Op op, Site site) const {
    for (uint32_t i = 0; i < rank; ++i) {
      const SliceInfo& axis = axes[i];
      const Field<uint32_t> members[] = {axis.startIndex, axis.endIndex, axis.stride, axis.burstLen, axis.shapeValue};
      for (const auto& member : members) Fitting("a member of SliceInfo", member, op, site);
      if (axis.startIndex > axis.endIndex || axis.burstLen == 0)
        RefuseCall(op, "a slice is empty", "startIndex must not exceed endIndex, and burstLen must not be 0.", site);
      if (Size(i) != 0 && axis.endIndex >= Size(i))
        WarnOfCall(op, "a slice reaches beyond its axis", "endIndex is the last index that is copied.", site);
    }
  }

  Tensor tensor;
  const SliceInfo* axes;
  uint32_t rank;
};

// Calls copy(dst, src, bursts) for each row.
template <class Dst, class Src, class CopyRow>
void CopySlice(const Slice<Dst>& dst, const Slice<Src>& src, Op op, Site site, const CopyRow& copy) {
  constexpr uint32_t kSize = sizeof(typename Dst::PrimType);
  constexpr uint32_t kMaxRows = 1536;
  if (src.rank == 0 || src.rank > K_MAX_DIM) RefuseCall(op, "a slice must have 1 to 8 axes", "check its rank.", site);
  dst.Check(op, site);
  src.Check(op, site);
  if (dst.Rows() != src.Rows() || src.Rows() > kMaxRows) {
    RefuseCall(op, "the two slices must have the same number of rows, and at most 1536",
               "the vendor's library keeps the offsets of the rows in two arrays of that size.", site);
  }
  const SliceInfo& inner = src.axes[0];
  const uint32_t length = inner.burstLen * kBlock / kSize;
  const ascend_sim::Bursts bursts{Pieces(inner, length), uint64_t{length} * kSize, uint64_t{inner.stride} * kSize,
                                  uint64_t{dst.axes[0].stride} * kSize, true};
  if (bursts.count > 1 && (op == Op::kCopyIn ? bursts.dstGap : bursts.srcGap) % kBlock != 0) {
    RefuseCall(op, "in the unified buffer, the gap between the pieces of a slice is not whole blocks",
               "a device rounds it down; make stride a multiple of 32 bytes.", site);
  }
  if ((inner.endIndex - inner.startIndex + 1 + inner.stride) % (length + inner.stride) != 0)
    WarnOfCall(op, "a slice ends inside a piece or a gap", "only whole pieces are copied.", site);
  for (uint32_t i = 0; i < src.rank; ++i) {
    if (dst.axes[i].burstLen != src.axes[i].burstLen || (i != 0 && src.axes[i].burstLen != 1)) {
      WarnOfCall(op, "burstLen must be the same in both slices, and 1 on the outer axes",
                 "a device uses only that of the source's innermost axis.", site);
    }
  }
  for (uint32_t row = 0; row < src.Rows(); ++row) copy(dst.RowStart(row).At(), src.RowStart(row).At(), bursts);
}

}  // namespace detail

template <class T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const SliceInfo dstSlice[],
              const SliceInfo srcSlice[], uint32_t rank = 1, ASCEND_SIM_SITE) {
  detail::CopySlice<LocalTensor<T>, GlobalTensor<T>>({dst, dstSlice, rank}, {src, srcSlice, rank}, detail::Op::kCopyIn,
                                                     site, [&](const auto& to, const auto& from, const auto& bursts) {
                                                       CopyIn(ascend_sim::TypeOf<T>(), to, from, bursts, {}, site);
                                                     });
}

template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const SliceInfo dstSlice[],
              const SliceInfo srcSlice[], uint32_t rank = 1, ASCEND_SIM_SITE) {
  detail::CopySlice<GlobalTensor<T>, LocalTensor<T>>({dst, dstSlice, rank}, {src, srcSlice, rank}, detail::Op::kCopyOut,
                                                     site, [&](const auto& to, const auto& from, const auto& bursts) {
                                                       CopyOut(ascend_sim::TypeOf<T>(), to, from, bursts, site);
                                                     });
}

namespace detail {

// Fills global memory in pieces of at most `pieceBytes`. It uses the unallocated part of the unified buffer as the
// source.
template <class T>
void FillGlobal(const GlobalTensor<T>& dst, uint64_t count, T value, uint64_t pieceBytes, Site site) {
  LocalTensor<T> values;
  Assert(PopStackBuffer<T, TPosition::LCM>(values), "some of the unified buffer is free", site);
  const uint32_t piece = Std::min(values.GetSize(), pieceBytes / sizeof(T));
  Duplicate(values, value, piece, site);
  Order<HardEvent::V_MTE3>(site);
  for (uint64_t done = 0; done < count; done += piece) {
    DataCopyPad(dst[done], values, DataCopyExtParams(1, Std::min(piece, count - done) * sizeof(T), 0, 0, 0), site);
  }
}

}  // namespace detail

template <class T>
void InitOutput(GlobalTensor<T> dst, detail::Field<uint32_t> count, T value = 0, ASCEND_SIM_SITE) {
  const int64_t fitting = detail::Fitting("the count", count, detail::Op::kCopyOut, site);
  detail::FillGlobal(dst, fitting, value, MAX_REPEAT_TIMES * detail::kBlock, site);
}

enum class TransposeType : uint8_t { TRANSPOSE_ND2ND_B16, TRANSPOSE_NCHW2NHWC, TRANSPOSE_NHWC2NCHW };

struct TransposeParamsExt {
  detail::Field<uint16_t> nSize = 0;
  detail::Field<uint16_t> cSize = 0;
  detail::Field<uint16_t> hSize = 0;
  detail::Field<uint16_t> wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

// Each image is a matrix to transpose. Gather moves one block of pixels at a time, using one table of offsets in
// `work`.
template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,
               const TransposeParamsExt& params, ASCEND_SIM_SITE) {
  const detail::Field<uint16_t> sizes[] = {params.nSize, params.cSize, params.hSize, params.wSize};
  for (const auto& size : sizes) detail::Fitting("a size in TransposeParamsExt", size, detail::Op::kTranspose, site);
  if (params.transposeType == TransposeType::TRANSPOSE_ND2ND_B16) {
    detail::Assert(sizeof(T) == 2 && params.hSize == 16 && params.wSize == 16,
                   "ND2ND_B16 is one 16 x 16 tile of 16-bit elements", site);
    return Transpose(dst.template ReinterpretCast<uint16_t>(), src.template ReinterpretCast<uint16_t>(), site);
  }
  constexpr uint32_t kStep = detail::kBlock / sizeof(T);
  const uint32_t channels = params.cSize;
  const uint32_t pixels = uint32_t{params.hSize} * params.wSize;
  detail::Assert(pixels % kStep == 0, "H x W fills whole blocks", site);
  if (channels == 1) return DataCopy(dst, src, params.nSize * pixels, site);
  const bool toPixels = params.transposeType == TransposeType::TRANSPOSE_NCHW2NHWC;
  // The vendor's library needs this many tiles of 16 blocks in `work`.
  const uint32_t tiles = toPixels ? channels + 2 : (2 * channels) + 1;
  RequireFits(work.At(), work.At().address - work.At().begin, tiles * 16 * detail::kBlock, site);
  const uint32_t count = toPixels ? kStep * channels : kStep;
  const auto offsets = work.ReinterpretCast<uint32_t>();
  detail::Order<HardEvent::V_S>(site);
  for (uint32_t i = 0; i < count; ++i)
    offsets.SetValue(i, sizeof(T) * (toPixels ? (i % channels * pixels) + (i / channels) : i * channels), site);
  detail::Order<HardEvent::S_V>(site);
  ascend_sim::MaskState kernelsMask{};
  SwapMask(kernelsMask);
  for (uint32_t done = 0; done < params.nSize * channels * pixels; done += count) {
    const uint32_t within = done % (channels * pixels);
    const uint32_t first =
        done - within + (toPixels ? within / channels : (within % pixels * channels) + (within / pixels));
    Gather(dst[done], src, offsets, first * sizeof(T), count, site);
  }
  SwapMask(kernelsMask);
}

}  // namespace AscendC
