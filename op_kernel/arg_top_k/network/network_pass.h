// The first pass for short rows or columns of 8- and 16-bit elements. It selects from a tile with SelectionNetwork.
#pragma once

#include "../pass_context.h"
#include "keys.h"

namespace ascend_reduce::kernel::top_k {

// The network's two buffers are allocated first and last. In a large tile they then lie in different banks.
class NetworkPass {
 public:
  __aicore__ NetworkPass(const PassContext& context, const Source& source, const IndexedArrays& dst,
                         const NetworkPassTiling& pass, uint32_t cores)
      : info_(context.info),
        source_(source),
        pass_(pass),
        k_(static_cast<uint32_t>(context.segments.k)),
        first_(NetworkPhase::First(pass.rows, pass.length, k_)),
        innerTiles_(CeilDiv(source.inner, pass.rows)),
        share_(CoreShare(pass.takesColumns ? source.outer * innerTiles_ : CeilDiv(source.outer, pass.rows), cores)),
        keys_(Allocate<int32_t>(context.pipe, pass.keys)),
        input_(context.pipe, pass.input),
        builder_(context.pipe, context.info, context.order, pass, first_),
        winnerOffsets_(Allocate<int32_t>(context.pipe, pass.winnerOffsets)),
        rowStarts_(Allocate<int32_t>(context.pipe, pass.rowStarts)),
        output_(context.pipe, pass.output, dst),
        scratch_(context.pipe, pass.scratch) {}

  __aicore__ void Run() {
    for (uint64_t index = share_.begin; index < share_.end; ++index) {
      if (index == share_.begin) {
        Load(TileAt(index));
        builder_.BuildTable();
        BuildResultTables(scratch_);
      }
      if (index + 1 < share_.end) Load(TileAt(index + 1));
      SelectFrom(TileAt(index), scratch_);
    }
    output_.Close();
    input_.Close();
  }

 private:
  struct Tile {
    uint64_t firstOuter;
    uint64_t firstInner;
    uint32_t rows;
  };

  __aicore__ Tile TileAt(uint64_t index) const {
    const uint64_t first = (pass_.takesColumns ? index % innerTiles_ : index) * pass_.rows;
    const auto rows =
        static_cast<uint32_t>(ScalarMin((pass_.takesColumns ? source_.inner : source_.outer) - first, pass_.rows));
    return pass_.takesColumns ? Tile{index / innerTiles_, first, rows} : Tile{first, 0, rows};
  }

  __aicore__ void Load(const Tile& tile) {
    const uint32_t bytes = info_.bytes;
    const uint32_t length = pass_.length;
    input_.Load(source_.data + (tile.firstOuter * source_.outerPitch + tile.firstInner) * bytes,
                pass_.takesColumns
                    ? Bursts{length, tile.rows * bytes, source_.innerPitch * bytes, pass_.loadPitch * bytes}
                    : Bursts{tile.rows, length * bytes, source_.outerPitch * bytes, pass_.loadPitch * bytes});
  }

  // The row and the rank of result i are the quotient and the remainder of i / resultPitch. For columns it is the other
  // way round.
  __aicore__ void BuildResultTables(Scratch scratch) const {
    const uint32_t count = pass_.ResultCount(k_);
    const Ints remainders = scratch.Take<int32_t>(count);
    const Ints quotients = scratch.Take<int32_t>(count);
    Iota(remainders, count);
    DivideBy(quotients, remainders, pass_.resultPitch, count);
    AddMultiple(remainders, remainders, quotients, -pass_.resultPitch, count, scratch);
    const Ints& rows = pass_.takesColumns ? remainders : quotients;
    const Ints& ranks = pass_.takesColumns ? quotients : remainders;
    Muls(rowStarts_, rows, static_cast<int32_t>((pass_.takesColumns ? 1 : pass_.loadPitch) * kWordBytes), count);
    MultiplyBy(ranks, ranks, kWordBytes, count);
    ListRankOffsets(keys_);
    GatherLanes(winnerOffsets_, keys_, ranks, count);  // AddMultiple has a barrier before it reads these.
    AddMultiple(winnerOffsets_, winnerOffsets_, rows, kWordBytes, count, scratch);
  }

  // Lists the byte offset of the vector in which the network leaves each rank.
  __aicore__ void ListRankOffsets(const Ints& offsets) const {
    NetworkPhase last = first_;
    while (!last.IsLast()) last = last.Next();
    uint32_t reversed = 0;
    for (uint32_t rank = 0; rank < k_; ++rank) {
      offsets.SetValue(rank, static_cast<int32_t>(reversed * last.Pitch() * kWordBytes));
      // This adds 1 to a number whose carries run from the high bits to the low ones.
      uint32_t bit = last.kept / 2;
      for (; (reversed & bit) != 0; bit /= 2) reversed ^= bit;
      reversed |= bit;
    }
    SYNC_PIPES(S_V);
  }

  __aicore__ void SelectFrom(const Tile& tile, Scratch scratch) {
    const Bytes elements = WidenBytes(info_, input_.BeginConsume(), pass_.LoadedLanes(), scratch);
    const Ints spare = As<int32_t>(scratch.Rest());
    builder_.Build(keys_, elements, spare);
    SelectionNetwork network(first_, keys_, spare);
    const Rows<int32_t> winners = network.Run();
    const uint32_t count = pass_.takesColumns ? pass_.ResultCount(k_) : tile.rows * k_;
    if (pass_.takesColumns && tile.rows < pass_.resultPitch) {
      // The tables also name the columns that the last tile lacks.
      FillLanesOfVectors(winners, first_.kept, tile.rows, pass_.resultPitch, 0);
      PipeBarrier<PIPE_V>();
    }
    // The winners may lie where the positions go, so they are gathered into the buffer that the network has left free.
    GatherLanes(network.FreeBuffer(), winners.data, winnerOffsets_, count);
    PipeBarrier<PIPE_V>();
    const Ints positions = scratch.Take<int32_t>(count);
    ShiftUp(positions, network.FreeBuffer(), 16, count);
    ShiftDown(positions, positions, 16, count);
    const Ints& offsets = keys_;
    MultiplyBy(offsets, positions, (pass_.takesColumns ? pass_.loadPitch : 1) * kWordBytes, count);
    AddLanes(offsets, offsets, rowStarts_, count);
    GatherValues(output_, info_, elements, offsets, count, scratch);
    input_.EndConsume();
    output_.PutIndices(positions, count);
    const uint64_t at = tile.firstOuter * k_ * source_.innerPitch + tile.firstInner;
    pass_.takesColumns ? output_.Store(at, tile.rows, k_, source_.innerPitch, pass_.resultPitch)
                       : output_.Store(at, count);
  }

  ElementInfo info_;
  Source source_;
  const NetworkPassTiling& pass_;
  uint32_t k_;
  NetworkPhase first_;
  uint64_t innerTiles_;
  Range share_;
  Ints keys_;
  InputBuffer input_;
  NetworkKeys builder_;
  Ints winnerOffsets_;
  Ints rowStarts_;
  IndexedOutput output_;
  Scratch scratch_;
};

}  // namespace ascend_reduce::kernel::top_k
