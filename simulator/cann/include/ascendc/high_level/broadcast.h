// Broadcast, for one or two dimensions.
#pragma once

#include "ascendc/high_level/tile.h"

namespace AscendC {
namespace detail {

// Repeats each of `rows` values `width` times. Rows that do not end on a block are made in the scratch, and then
// packed.
template <class T>
void BroadcastColumn(const Routine& routine, const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t rows,
                     uint32_t width, const Scratch& scratch) {
  const bool packs = width % kPerBlock<T> != 0;
  const uint32_t pitch = AlignUp(width, kPerBlock<T>);
  const auto bytesFor = [&](uint32_t count) {
    return ((AlignUp(count, 8) * kPerBlock<T>)+(packs ? count * pitch : 0)) * sizeof(T);
  };
  routine.RequireScratch(scratch, bytesFor(Std::min(rows, kPerBlock<T>)));
  const uint32_t group =
      bytesFor(rows) <= scratch.GetSize() ? rows : scratch.GetSize() / bytesFor(kPerBlock<T>) * kPerBlock<T>;
  if (group != rows) routine.RequireApart({dst, rows * width}, {src, rows});  // One group reads all values first.
  routine.RequireOwnScratch({scratch, bytesFor(group)}, Span(dst, rows * width), Span(src, rows));
  const auto blocks = scratch.ReinterpretCast<T>();
  const LocalTensor<T> padded = blocks[AlignUp(group, 8) * kPerBlock<T>];
  ForEachPiece(rows, group, [&](uint32_t row, uint32_t count) {
    const Rows<T> size{count, pitch, routine.site};
    size.Spread(blocks, src[row]);
    // In counter mode, each repeat of Copy moves the whole count.
    SetMaskCount(routine.site);
    SetVectorMask<T, MaskMode::COUNTER>(0, pitch, routine.site);
    ForEachPiece(count, MAX_REPEAT_TIMES, [&](uint32_t first, uint32_t repeats) {
      Copy<T, false>((packs ? padded : dst[row * width])[first * pitch], blocks[first * kPerBlock<T>], MASK_PLACEHOLDER,
                     repeats, CopyRepeatParams(1, 0, pitch / kPerBlock<T>, 1), routine.site);
    });
    SetMaskNorm(routine.site);
    routine.Barrier();
    if (!packs) return;
    constexpr uint8_t kKeepAll = 7;
    uint64_t kept = 0;
    GatherMask(dst[row * width], padded, kKeepAll, true, width, GatherMaskParams(1, count, pitch / kPerBlock<T>, 0),
               kept, routine.site);
    routine.Barrier();
  });
}

// Repeats one row, by Or with a block of zeros in the scratch. As in CANN, each repeat writes one block of eight rows,
// unless the rows are too long for that.
template <class T>
void BroadcastRow(const Routine& routine, const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t rows,
                  uint32_t width, const Scratch& scratch) {
  using Word = uint16_t;
  routine.Require(width % kPerBlock<T> == 0, "for axis 0, a row is a whole number of blocks");
  routine.RequireScratch(scratch, ascend_sim::kBlockBytes);
  const uint32_t ready = dst.At().address == src.At().address ? 1 : 0;  // In place, the first row is there already.
  const Rows<Word> size{rows - ready, width / kPerBlock<T> * kPerBlock<Word>, routine.site};
  const Tile<Word> all{dst[ready * width].template ReinterpretCast<Word>(), size.width};
  const Tile<Word> zeros{scratch.ReinterpretCast<Word>(), 0, true};
  Vec<Word>{zeros.first, kPerBlock<Word>, routine.site}.Fill(0);
  if (!Rows<Word>::Fits(all)) return size.Apply(Op::kOr, all, {src.template ReinterpretCast<Word>(), 0}, zeros);
  ForEachPiece(size.rows, 8, [&](uint32_t row, uint32_t count) {
    size.Issue(Op::kOr, {all.At(row).At(), all.RowBlocks(), 1}, {src.At(), 0, 1}, {zeros.first.At(), 0, 0},
               count * kPerBlock<Word>, all.RowBlocks());
  });
  routine.Barrier();
}

// T has 16 or 32 bits. The shapes have two dimensions.
template <class T>
void BroadcastWords(const Routine& routine, const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t to[],
                    const uint32_t from[], int32_t axis, const Scratch& scratch) {
  const uint32_t count = to[0] * to[1];
  if (from[0] * from[1] == count) {
    Rows<T>{1, count, routine.site}.Copy({dst, 0}, {src, 0});
  } else if (from[0] * from[1] == 1) {
    Vec<T>{dst, count, routine.site}.Fill(ReadResult(src, routine.site));
  } else {
    routine.Require(from[axis] == 1 && from[1 - axis] == to[1 - axis],
                    "the shapes differ only on the axis, where the source has size 1");
    routine.RequireSameOrApart({dst, count}, {src, to[1 - axis]});
    (axis == 0 ? BroadcastRow<T> : BroadcastColumn<T>)(routine, dst, src, to[0], to[1], scratch);
  }
}

}  // namespace detail

template <class T, int32_t rank, int32_t axis, bool isReuseSource = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[],
               const uint32_t srcShape[], const detail::Scratch& scratch, ASCEND_SIM_SITE) {
  static_assert(sizeof(T) <= 4, "on an Atlas A2, Broadcast takes elements of at most 32 bits");
  static_assert((rank == 1 || rank == 2) && (axis == 0 || axis == 1),
                "on an Atlas A2, Broadcast takes 1 or 2 dimensions");
  const detail::Routine routine("Broadcast", site);
  const uint32_t to[] = {rank == 1 ? 1 : dstShape[0], dstShape[rank - 1]};
  const uint32_t from[] = {rank == 1 ? 1 : srcShape[0], srcShape[rank - 1]};
  if (to[0] == 0 || to[1] == 0) return;
  if constexpr (sizeof(T) == 1) {
    // The vector pipe cannot move single bytes, so they are converted to halves in the scratch.
    const detail::Vec<half> small{scratch.ReinterpretCast<half>(), from[0] * from[1], site};
    const uint32_t smallRoom = AlignUp(small.count, detail::kPerBlock<half>);
    const uint32_t bytes = (smallRoom + AlignUp(to[0] * to[1], detail::kPerBlock<half>)) * sizeof(half);
    routine.RequireScratch(scratch, bytes);
    small.Convert(src.template ReinterpretCast<uint8_t>());
    detail::BroadcastWords(routine, small.tensor[smallRoom], small.tensor, to, from, axis, scratch[bytes]);
    detail::Vec<uint8_t>{dst.template ReinterpretCast<uint8_t>(), to[0] * to[1], site}.Convert(small.tensor[smallRoom]);
  } else {
    detail::BroadcastWords(routine, dst, src, to, from, axis, scratch);
  }
}

template <class T, int32_t rank, int32_t axis, bool isReuseSource = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[],
               const uint32_t srcShape[], ASCEND_SIM_SITE) {
  Broadcast<T, rank, axis>(dst, src, dstShape, srcShape, detail::FreeMemory(), site);
}

// The older spelling.
template <class T, int32_t rank, int32_t axis, bool isReuseSource = false>
void BroadCast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[],
               const uint32_t srcShape[], const detail::Scratch& scratch = detail::FreeMemory(), ASCEND_SIM_SITE) {
  Broadcast<T, rank, axis>(dst, src, dstShape, srcShape, scratch, site);
}

}  // namespace AscendC
