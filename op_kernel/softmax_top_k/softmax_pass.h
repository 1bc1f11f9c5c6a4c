// Replaces the values that the selection has written with their probabilities:
//
//   probability = exp(value - greatest) / the sum of exp(term - greatest) over the row
//
// The greatest element of a row is its first value, so the terms are read only once. A row with no distribution needs
// no test. Its first value is NaN, +inf or -inf, so `term - greatest` is NaN for at least one term, and so is the sum.
#pragma once

#include "../common/cores.h"
#include "../common/double_buffer.h"
#include "../common/tile/fill.h"
#include "../common/tile/gather.h"
#include "../common/tile/index_math.h"
#include "../common/tile/sum.h"
#include "float_math.h"
#include "tiling.h"

namespace ascend_reduce::kernel::softmax {

// Sync: the selection must have finished the rows of this core. If rows have several parts, all cores must call Run.
class SoftmaxPass {
 public:
  __aicore__ SoftmaxPass(TPipe& pipe, ElementInfo info, const SoftmaxTopKTiling& tiling, GM_ADDR x, GM_ADDR values,
                         GM_ADDR workspace)
      : info_(info),
        pass_(tiling.softmax),
        outer_(tiling.selection.outer),
        k_(tiling.selection.k),
        terms_(pass_.renormalize ? values : x),
        values_(values),
        partSums_(workspace),
        termInput_(pipe, pass_.terms),
        valueInput_(pipe, pass_.values),
        output_(pipe, pass_.output),
        termOffsets_(Allocate<int32_t>(pipe, pass_.termOffsets)),
        firstValues_(Allocate<int32_t>(pipe, pass_.firstValues)),
        rowOffsets_(Allocate<int32_t>(pipe, pass_.rowOffsets)),
        scratch_(pipe, pass_.scratch) {}

  __aicore__ void Run() {
    const Range tasks = CoreShare(CeilDiv(outer_, pass_.shareRows) * pass_.parts, pass_.cores);
    if (!tasks.IsEmpty()) {
      part_ = tasks.begin % pass_.parts;
      RunRows({tasks.begin / pass_.parts * pass_.shareRows,
               ScalarMin(CeilDiv(tasks.end, pass_.parts) * pass_.shareRows, outer_)});
    } else if (pass_.parts > 1) {
      WaitForAllParts();
    }
    termInput_.Close();
    valueInput_.Close();
    output_.Close();
  }

 private:
  struct Tile {
    uint64_t firstRow;
    uint32_t rows;
  };

  // A core that has no part takes part in the wait too.
  __aicore__ static void WaitForAllParts() { SyncAll(); }

  // This core's part of a row of `length`, if every part has `partLength`.
  __aicore__ Range PartOf(uint64_t length, uint64_t partLength) const {
    return {ScalarMin(part_ * partLength, length), ScalarMin((part_ + 1) * partLength, length)};
  }

  __aicore__ void RunRows(Range share) {
    const Range terms = PartOf(pass_.length, pass_.partLength);
    const Range values = PartOf(k_, RoundUp(CeilDiv(k_, pass_.parts), kRepeatWords));
    for (uint64_t row = share.begin; row < share.end; row += pass_.rows) {
      const Tile tile{row, static_cast<uint32_t>(ScalarMin(share.end - row, pass_.rows))};
      Scratch scratch = scratch_;
      const Floats greatest = scratch.Take<float>(tile.rows);
      const Floats sums = scratch.Take<float>(tile.rows);
      valueInput_.Load(ValueAt(row, 0), Contiguous(UpToLastGreatest(tile) * info_.bytes));
      LoadTerms(tile, terms);
      if (row == share.begin) MakeTables();
      ReadGreatest(greatest, tile, scratch);
      SumTerms(sums, greatest, tile, terms, scratch);
      if (pass_.parts > 1) SumParts(sums, row, scratch);
      for (uint64_t start = values.begin; start < values.end; start += pass_.valueChunk) {
        const auto length = static_cast<uint32_t>(ScalarMin(values.end - start, pass_.valueChunk));
        WriteProbabilities(ValueAt(row, start), tile.rows * length, greatest, sums, scratch);
      }
    }
  }

  __aicore__ GM_ADDR ValueAt(uint64_t row, uint64_t rank) const { return values_ + (row * k_ + rank) * info_.bytes; }

  // The values of a tile, up to the first one of its last row.
  __aicore__ uint32_t UpToLastGreatest(const Tile& tile) const { return (tile.rows - 1) * pass_.valueChunk + 1; }

  __aicore__ uint32_t FirstChunkOf(Range terms) const {
    return static_cast<uint32_t>(ScalarMin(terms.end - terms.begin, pass_.termChunk));
  }

  __aicore__ void LoadTerms(const Tile& tile, Range terms) {
    const uint32_t bytes = info_.bytes;
    termInput_.Load(terms_ + (tile.firstRow * pass_.length + terms.begin) * bytes,
                    {tile.rows, FirstChunkOf(terms) * bytes, pass_.length * bytes, pass_.loadPitch * bytes});
  }

  __aicore__ void MakeTables() const {
    const uint32_t count = pass_.rows * pass_.valueChunk;
    Iota(rowOffsets_, count);
    MultiplyBy(firstValues_, rowOffsets_, static_cast<int32_t>(pass_.valueChunk * kWordBytes), pass_.rows);
    DivideBy(rowOffsets_, rowOffsets_, pass_.valueChunk, count);
    MultiplyBy(rowOffsets_, rowOffsets_, kWordBytes, count);
    if (!pass_.SpreadsRows()) return;
    Iota(termOffsets_, pass_.Pitch(), kWordBytes);
    ExtendTable(termOffsets_, pass_.Pitch(), pass_.rows * pass_.Pitch(),
                static_cast<int32_t>(pass_.loadPitch * kWordBytes));
  }

  // The next `count` elements of `input` as floats. Those of a 16-bit type are in scratch.
  __aicore__ Floats Consume(InputBuffer& input, uint32_t count, Scratch& scratch) const {
    return ToFloats(info_, scratch.Take<float>(info_.IsFloat32() ? 0 : count), input.BeginConsume(), count);
  }

  __aicore__ void ReadGreatest(const Floats& greatest, const Tile& tile, Scratch scratch) {
    GatherLanes(greatest, Consume(valueInput_, UpToLastGreatest(tile), scratch), firstValues_, tile.rows);
    PipeBarrier<PIPE_V>();
    valueInput_.EndConsume();
  }

  // The first chunk of `terms` must be on its way.
  __aicore__ void SumTerms(const Floats& sums, const Floats& greatest, const Tile& tile, Range terms, Scratch scratch) {
    const Floats blocks = scratch.Take<float>(tile.rows * kBlockWords);
    const Floats chunkSum = scratch.Take<float>(kBlockWords);
    const Floats excess = scratch.Take<float>(kBlockWords);
    BroadcastToBlocks(blocks, greatest, tile.rows);
    if (terms.end - terms.begin > pass_.termChunk) FillBits(excess, 0, kBlockWords);
    for (bool first = true; !terms.IsEmpty(); first = false) {
      const uint32_t length = FirstChunkOf(terms);
      terms.begin += length;
      if (!terms.IsEmpty()) LoadTerms(tile, terms);
      SumChunk(first ? sums : chunkSum, blocks, tile.rows, length, scratch);
      if (!first) AddCompensated(sums, excess, chunkSum, scratch);
    }
  }

  __aicore__ void SumChunk(const Floats& sums, const Floats& greatestBlocks, uint32_t rows, uint32_t length,
                           Scratch scratch) {
    const uint32_t pitch = pass_.Pitch();
    const uint32_t count = (rows - 1) * pitch + length;
    const Floats powers = scratch.Take<float>(rows * pitch);
    Floats terms = powers;
    if (pass_.SpreadsRows()) {
      Scratch temporary = scratch;
      GatherLanes(powers, Consume(termInput_, rows * length, temporary), termOffsets_, count);
      PipeBarrier<PIPE_V>();
    } else {
      terms = ToFloats(info_, powers, termInput_.BeginConsume(), count);
    }
    SubtractFromRows(powers, {terms, pitch}, greatestBlocks, rows, length);
    termInput_.EndConsume();
    Exponentiate(powers, count);
    SumRows(sums, {powers, pitch}, rows, length, scratch);
  }

  // Turns the sum of this core's part into that of the whole row. The wait also keeps the row's first value, and with
  // `renormalize` its terms, unchanged until every core has read them.
  __aicore__ void SumParts(const Floats& sum, uint64_t row, Scratch scratch) {
    GM_ADDR rowSums = partSums_ + row * pass_.parts * kWordBytes;
    SYNC_PIPES(V_MTE3);
    CopyOut(rowSums + part_ * kWordBytes, As<uint8_t>(sum), Contiguous(kWordBytes));
    WaitForAllParts();
    termInput_.Load(rowSums, Contiguous(pass_.parts * kWordBytes));
    SumRows(sum, {As<float>(termInput_.BeginConsume()), 0}, 1, pass_.parts, scratch);
    termInput_.EndConsume();
  }

  __aicore__ void WriteProbabilities(GM_ADDR values, uint32_t count, const Floats& greatest, const Floats& sums,
                                     Scratch scratch) {
    const Bursts bursts = Contiguous(count * info_.bytes);
    valueInput_.Load(values, bursts);
    const Floats powers = scratch.Take<float>(count);
    const Floats divisors = scratch.Take<float>(count);
    GatherLanes(powers, greatest, rowOffsets_, count);
    GatherLanes(divisors, sums, rowOffsets_, count);
    PipeBarrier<PIPE_V>();
    Sub(powers, Consume(valueInput_, count, scratch), powers, count);
    PipeBarrier<PIPE_V>();
    valueInput_.EndConsume();
    Exponentiate(powers, count);
    const Bytes results = output_.BeginProduce();
    Div(info_.IsFloat32() ? As<float>(results) : powers, powers, divisors, count);
    PipeBarrier<PIPE_V>();
    if (!info_.IsFloat32()) RoundToElements(info_, results, powers, count);
    output_.EndProduce();
    CopyOut(values, output_.BeginConsume(), bursts);
    output_.EndConsume();
  }

  ElementInfo info_;
  const SoftmaxTiling& pass_;
  uint64_t outer_;
  uint64_t k_;
  GM_ADDR terms_;
  GM_ADDR values_;
  GM_ADDR partSums_;
  InputBuffer termInput_;
  InputBuffer valueInput_;
  OutputBuffer output_;
  Ints termOffsets_;
  Ints firstValues_;
  Ints rowOffsets_;
  Scratch scratch_;
  uint64_t part_ = 0;
};

}  // namespace ascend_reduce::kernel::softmax
