// The first pass for lines, or segments of them, that fit a tile: many at a time, along any axis.
#pragma once

#include "../tile/iterative_arg_max.h"
#include "../tile/tile_top_k.h"
#include "tile_reader.h"

namespace ascend_reduce::kernel::top_k {

class TilePass {
 public:
  __aicore__ TilePass(TPipe& pipe, const Job& job, const Source& source, const Sink& sink, const TopKSelectPass& pass)
      : job_(job),
        pass_(pass),
        inner_(source.pitch),
        firstRun_(source.firstRun),
        stride_(ScalarMax(pass.tile.stride, 1)),
        reader_(pipe, job.format, source, pass.tile, pass.buffers, pass.cores),
        elements_(AllocateIfAny(pipe, pass.buffers.elements)),
        ranker_(pipe, job.format, job.getMax, pass.buffers),
        results_(pipe, job, sink, pass.buffers),
        sources_(As<int32_t>(AllocateIfAny(pipe, pass.buffers.extra[0]))),
        lineStarts_(As<int32_t>(AllocateIfAny(pipe, pass.buffers.extra[1]))),
        knockout_(ranker_, AllocateIfAny(pipe, pass.buffers.extra[2]), pass.tile.length, pass.tile.pitch) {}

  __aicore__ void Run() {
    const Range share = reader_.Share();
    if (pass_.buffers.extra[1] > 0) MakeTables();
    if (Across()) knockout_.Prepare();
    for (uint64_t index = share.begin; index < share.end; ++index) {
      const Place place = reader_.PlaceOf(index);
      const auto k = static_cast<uint32_t>(job_.RunLength(firstRun_ + place.segment));
      const Bytes elements = reader_.Begin(index, elements_, ranker_.Work());
      if (Across()) {
        knockout_.Run(ranker_.Order(), elements, place.Lines(), k);
      } else {
        Rank(elements, place, k);
      }
      Emit(elements, place, k);
    }
    results_.Close();
    reader_.Close();
  }

 private:
  __aicore__ bool Across() const { return pass_.tile.across != 0; }
  __aicore__ bool Rearranges() const { return pass_.buffers.extra[0] > 0; }

  // How far a winner lies from that of the next rank, and of the next line; and an element from that of the next line.
  __aicore__ uint32_t RankStep() const { return Across() ? pass_.tile.pitch : 1; }
  __aicore__ uint32_t LineStep() const { return Across() ? 1 : OrderPitch(static_cast<uint32_t>(job_.k)); }
  __aicore__ uint32_t LineGap() const { return Across() ? 1 : pass_.tile.pitch; }

  // Results leave as [depth, k, width], with rows stride_ apart. For each of them, sources_ tells where it is
  // found, and lineStarts_ the offset of its line. Both are sums of multiples of its own offset and quotients of that.
  __aicore__ void MakeTables() const {
    const TopKTile& tile = pass_.tile;
    const auto k = static_cast<uint32_t>(job_.k);
    const uint32_t count = tile.depth * k * stride_;
    const Ints spare = ranker_.Work();
    const Ints matrices = spare[RoundUp(count, kLanes)];
    ranker_.FirstOffsets(lineStarts_, count);
    if (tile.depth > 1) Divide(matrices, lineStarts_, k * stride_ * kKeyBytes, count);
    Ints sources = lineStarts_;
    if (stride_ > 1) {
      MakeTablesOfOneMatrix(count, matrices[RoundUp(count, kLanes)]);
      sources = sources_;
    } else if (Rearranges() && Across()) {
      Muls(sources_, lineStarts_, static_cast<int32_t>(RankStep()), static_cast<int32_t>(count));
      sources = sources_;
    }
    if (tile.depth == 1) return;
    const uint32_t sourceStep = (tile.width * LineStep() - k * RankStep()) * kKeyBytes;
    const uint32_t startStep = tile.width * LineGap() * kKeyBytes;
    if (Rearranges()) AddMultiple(sources_, sources, matrices, sourceStep, count, spare);
    if (stride_ > 1) return AddMultiple(lineStarts_, lineStarts_, matrices, startStep, count, spare);
    Muls(lineStarts_, matrices, static_cast<int32_t>(startStep), static_cast<int32_t>(count));
    PipeBarrier<PIPE_V>();
  }

  // The tables as if all rows of results were ranks of the first matrix, from the offsets in lineStarts_. Lanes past
  // the width repeat the last line. Sync: lineStarts_ is finished only after the next barrier.
  __aicore__ void MakeTablesOfOneMatrix(uint32_t count, const Ints& ranks) const {
    const auto lanes = static_cast<int32_t>(count);
    const Ints columns = lineStarts_;
    Divide(ranks, columns, stride_ * kKeyBytes, count);
    AddMultiple(columns, columns, ranks, 0 - stride_ * kKeyBytes, count, ranker_.Work());
    if (stride_ > pass_.tile.width) {
      Mins(columns, columns, static_cast<int32_t>((pass_.tile.width - 1) * kKeyBytes), lanes);
      PipeBarrier<PIPE_V>();
    }
    if (Rearranges()) {
      if (!Across()) Muls(sources_, columns, static_cast<int32_t>(LineStep()), lanes);
      AddMultiple(sources_, Across() ? columns : sources_, ranks, RankStep() * kKeyBytes, count, ranker_.Work());
    }
    if (!Across()) Muls(lineStarts_, columns, static_cast<int32_t>(LineGap()), lanes);
  }

  __aicore__ void Rank(const Bytes& elements, const Place& place, uint32_t k) {
    const Layout layout{place.Lines(), LinePitch(place.length, k, pass_.levels), place.length, {}};
    const Ints offsets = ranker_.Rank(elements, layout, k, pass_.levels);
    const uint32_t missing = pass_.tile.width - place.width;  // sources_ still names these lines
    if (missing > 0) FillBits(offsets[place.width * OrderPitch(k)], 0, missing * OrderPitch(k));
  }

  // The ranker has found the winners' offsets, and a knockout their positions; each gives the other.
  __aicore__ void Emit(const Bytes& elements, const Place& place, uint32_t k) {
    const uint32_t count = place.depth * k * stride_;
    const auto lanes = static_cast<int32_t>(count);
    Ints found = ranker_.Order();
    Ints room = ranker_.Work();
    if (Rearranges()) {
      Fetch(As<uint8_t>(room), As<uint8_t>(found), sources_, count, kKeyBytes);
      found = room;
      room = room[RoundUp(count, kLanes)];
    }
    const Ints offsets = Across() ? room : found;
    if (Across()) {
      Muls(offsets, found, static_cast<int32_t>(pass_.tile.pitch * kKeyBytes), lanes);
      PipeBarrier<PIPE_V>();
      Add(offsets, offsets, lineStarts_, lanes);
      PipeBarrier<PIPE_V>();
      room = room[RoundUp(count, kLanes)];
    }
    results_.PutValues(elements, offsets, count, room);
    reader_.End();
    if (!Across()) {
      if (place.Lines() > 1 || Rearranges()) {
        Sub(found, found, lineStarts_, lanes);
        PipeBarrier<PIPE_V>();
      }
      ShiftRight(found, found, kOffsetShift, lanes);
      PipeBarrier<PIPE_V>();
    }
    const uint64_t run = firstRun_ + place.segment;
    results_.PutIndices(found, count, run * job_.segment);
    const uint64_t at = job_.RunStart(place.outer, run) * inner_ + place.column;
    results_.Store(at, place.width, place.depth * k, inner_, stride_);
  }

  Job job_;
  const TopKSelectPass& pass_;
  uint64_t inner_;
  uint64_t firstRun_;
  uint32_t stride_;
  TileReader reader_;
  Bytes elements_;
  TileTopK ranker_;
  Results results_;
  Ints sources_;
  Ints lineStarts_;
  IterativeArgMax knockout_;
};

}  // namespace ascend_reduce::kernel::top_k
