// Reads a core's share of an array tile by tile, and hands out each tile as lines, whatever axis they lie along.
#pragma once

#include "../../common/cores.h"
#include "../../common/double_buffer.h"
#include "../output.h"

namespace ascend_reduce::kernel::top_k {

// A tile's corner in the source, and its size. At the source's edges it is smaller than planned.
struct Place {
  uint64_t outer;
  uint64_t segment;
  uint64_t column;
  uint32_t depth;
  uint32_t length;
  uint32_t width;

  __aicore__ uint32_t Lines() const { return depth * width; }
};

// For each tile of Share(), in order: Begin, work on the lines, End. The next tile is always on its way.
class TileReader {
 public:
  __aicore__ TileReader(TPipe& pipe, Format format, const Source& source, const TopKTile& tile,
                        const TopKBuffers& sizes, uint32_t cores)
      : format_(format),
        source_(source),
        tile_(tile),
        segments_(CeilDiv(source.length, tile.length)),
        strips_(CeilDiv(source.width, tile.width)),
        share_(CoreShare(CeilDiv(source.outer, tile.depth) * segments_ * strips_, cores)),
        stream_(pipe, sizes.input),
        hasTable_(sizes.table > 0),
        table_(As<int32_t>(AllocateIfAny(pipe, sizes.table))) {
    if (share_.begin < share_.end) Load(share_.begin);
  }

  __aicore__ Range Share() const { return share_; }

  __aicore__ Place PlaceOf(uint64_t index) const {
    const uint64_t outer = index / (strips_ * segments_) * tile_.depth;
    const uint64_t segment = index / strips_ % segments_;
    const uint64_t column = index % strips_ * tile_.width;
    return {outer,
            segment,
            column,
            static_cast<uint32_t>(ScalarMin(source_.outer - outer, tile_.depth)),
            static_cast<uint32_t>(ScalarMin(source_.length - segment * tile_.length, tile_.length)),
            static_cast<uint32_t>(ScalarMin(source_.width - column, tile_.width))};
  }

  // The lines of tile `index` as they are held: in `lines`, unless they arrive that way. Rows end in garbage.
  // To rearrange them, `room` holds the 8-bit elements as halves, and the Addresses of a row.
  __aicore__ Bytes Begin(uint64_t index, const Bytes& lines, const Ints& room) {
    if (index + 1 < share_.end) Load(index + 1);
    const bool rearranges = HasColumns() && (tile_.across == 0 || tile_.depth > 1 || tile_.stride != tile_.pitch);
    if (hasTable_ && index == share_.begin) MakeTable(room);
    const Place place = PlaceOf(index);
    const uint32_t count = (tile_.across != 0 ? place.length : place.Lines()) * tile_.pitch;
    const Bytes raw = stream_.BeginConsume();
    if (!rearranges) return Hold(format_, lines, raw, count);
    const Bytes held = Hold(format_, As<uint8_t>(room), raw, place.depth * place.length * tile_.stride);
    if (hasTable_) {
      Fetch(lines, held, table_, count, format_.HeldBytes());
    } else if (format_.HeldBytes() == 2) {
      TransposeTile(As<int16_t>(lines), As<int16_t>(held), place);
    } else {
      TransposeTile(As<int32_t>(lines), As<int32_t>(held), place);
    }
    return lines;
  }

  __aicore__ void End() { stream_.EndConsume(); }
  __aicore__ void Close() { stream_.Close(); }

 private:
  __aicore__ bool HasColumns() const { return tile_.stride > 0; }

  __aicore__ void Load(uint64_t index) {
    const Place place = PlaceOf(index);
    const uint32_t bytes = format_.bytes;
    const uint64_t row = place.outer * source_.length + place.segment * tile_.length;
    Runs runs{place.depth, place.length * bytes, source_.length * bytes, tile_.pitch * bytes};
    if (HasColumns()) {
      runs = {place.depth * place.length, place.width * bytes, source_.pitch * bytes, tile_.stride * bytes};
    }
    CopyIn(stream_.BeginProduce(), source_.data + (row * source_.pitch + place.column) * bytes, runs);
    stream_.EndProduce();
  }

  // Each repeat takes 16 positions of a block of columns. Repeats run along whichever side has the most of those.
  template <class Word>
  __aicore__ void TransposeTile(const LocalTensor<Word>& dst, const LocalTensor<Word>& src, const Place& place) const {
    struct Side {
      uint32_t count;
      uint32_t from;  // its steps, in blocks
      uint32_t to;
    };
    constexpr uint32_t kBlock = kBlockLanes<Word>;
    const uint32_t stride = tile_.stride / kBlock;
    const uint32_t pitch = tile_.pitch / kBlock;
    const Side sides[] = {{CeilDiv(place.length, kStrips), kStrips * stride, kStrips / kBlock},
                          {CeilDiv(place.width, kBlock), 1, tile_.pitch},
                          {place.depth, tile_.length * stride, tile_.width * pitch}};
    uint32_t longest = sides[1].count > sides[0].count ? 1 : 0;
    if (sides[2].count > sides[longest].count) longest = 2;
    const Side& along = sides[longest];
    const Side& a = sides[(longest + 1) % 3];
    const Side& b = sides[(longest + 2) % 3];
    for (uint32_t i = 0; i < a.count; ++i) {
      for (uint32_t j = 0; j < b.count; ++j) {
        StartTransposing(dst[(i * a.to + j * b.to) * kBlock], {kStrips / kBlock, pitch, 1, along.to},
                         src[(i * a.from + j * b.from) * kBlock], EvenlySpaced(stride, along.from), along.count);
      }
    }
    PipeBarrier<PIPE_V>();
  }

  // Where the elements of the first row that is held arrive, if each takes `unit`. Its padding repeats the last.
  __aicore__ void FirstRow(uint32_t unit, const Ints& spare) const {
    const bool across = tile_.across != 0;
    const uint32_t count = across ? tile_.depth * tile_.width : tile_.length;
    const uint32_t step = (across ? 1 : tile_.stride) * unit;
    Iota(table_, tile_.pitch, static_cast<int32_t>(step));
    if (count < tile_.pitch) {
      Mins(table_, table_, static_cast<int32_t>((count - 1) * step), static_cast<int32_t>(tile_.pitch));
      PipeBarrier<PIPE_V>();
    }
    if (!across || tile_.depth == 1) return;
    // Each matrix skips the other rows of the one before.
    Divide(spare, table_, tile_.width * unit, tile_.pitch);
    AddMultiple(table_, table_, spare, (tile_.length - 1) * tile_.width * unit, tile_.pitch, spare);
  }

  __aicore__ void MakeTable(const Ints& room) const {
    const uint32_t bytes = format_.HeldBytes();
    const uint32_t words = tile_.pitch * CeilDiv(bytes, kKeyBytes);
    FirstRow(ScalarMin(bytes, kKeyBytes), room);
    if (bytes > kKeyBytes) {
      CopyBlocks(As<uint8_t>(table_), As<uint8_t>(Addresses(room, table_, tile_.pitch, bytes)), words * kKeyBytes);
    }
    if (tile_.across != 0) {
      ExtendTable(table_, words, words * tile_.length, static_cast<int32_t>(tile_.stride * bytes));
      return;
    }
    const uint32_t strip = words * tile_.width;
    ExtendTable(table_, words, strip, static_cast<int32_t>(bytes));
    ExtendTable(table_, strip, strip * tile_.depth, static_cast<int32_t>(tile_.length * tile_.stride * bytes));
  }

  Format format_;
  Source source_;
  TopKTile tile_;
  uint64_t segments_;
  uint64_t strips_;
  Range share_;
  InputBuffer stream_;
  bool hasTable_;  // Gather can rearrange any tile, but transpositions are quicker where its rows are whole blocks
  Ints table_;
};

// Copies [outer, length, width] to `dst` as [outer, width, length], with rows `pitch` elements apart.
__aicore__ inline void Turn(TPipe& pipe, uint32_t bytes, const Source& source, GM_ADDR dst, uint64_t pitch,
                            const TopKTurnPass& pass) {
  const Format format{Family::kUnsigned, bytes};
  TileReader reader(pipe, format, source, pass.tile, pass.buffers, static_cast<uint32_t>(GetBlockNum()));
  const Ints work = As<int32_t>(Allocate(pipe, pass.buffers.work));
  const Bytes held = AllocateIfAny(pipe, pass.buffers.elements);
  OutputBuffer out(pipe, pass.buffers.values);
  for (uint64_t index = reader.Share().begin; index < reader.Share().end; ++index) {
    const Place place = reader.PlaceOf(index);
    const Bytes slot = out.BeginProduce();
    const Bytes lines = reader.Begin(index, bytes == 1 ? held : slot, work);
    reader.End();
    if (bytes == 1) Release(format, slot, lines, place.width * pass.tile.pitch);
    out.EndProduce();
    const uint64_t at = (place.outer * source.width + place.column) * pitch + place.segment * pass.tile.length;
    CopyOut(dst + at * bytes, out.BeginConsume(),
            {place.width, place.length * bytes, pitch * bytes, pass.tile.pitch * bytes});
    out.EndConsume();
  }
  out.Close();
  reader.Close();
}

}  // namespace ascend_reduce::kernel::top_k
