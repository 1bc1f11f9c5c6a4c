// The last axis, for rows of float keys that span many repeats but fit a tile. One pass over the tile lists the best
// key of each group of one repeat. The list's winner names the window of the row that holds the row's, and Gatherb
// lifts that out. The windows of several tiles are then searched together.
#pragma once

#include "whole_rows.h"

namespace ascend_reduce::kernel::arg {

// A task is the rows whose windows are searched together.
//
// Windows start on blocks, so the last window of a row may include the padding after the row. The padding has the
// worst key and comes last, so it is never the first winner. The planner keeps rows with padding away from here when
// the last winner is wanted.
template <class T, class Tiles>
class WindowSearch {
 public:
  __aicore__ explicit WindowSearch(const PassContext& sweep)
      : sweep_(sweep),
        pass_(sweep.pass),
        buffers_(sweep.buffers),
        tiles_(sweep),
        length_(static_cast<uint32_t>(pass_.length)),
        pitch_(RoundUp(length_, ScalarMax(kBlockLanes<T>, kBlockLanes<Key> / Tiles::kStride))),
        lists_{buffers_.Get<Key>(kArgChunkBest), RoundUp(pass_.partSteps, kBlockLanes<Key>)},
        starts_(buffers_.Get<int32_t>(kArgChunkStarts)),
        startBlocks_(buffers_.Get<int32_t>(kArgStartBlocks)),
        blockSteps_(buffers_.Get<int32_t>(kArgBlockSteps)),
        firstWindows_(buffers_.Get<int32_t>(kArgFirstWindows)),
        windows_(buffers_.Get(kArgWindowRows)) {}

  // Returns the rows that this core leaves undone.
  __aicore__ Range Run() {
    const Range own = OwnRows(pass_);
    Load(own.begin, 0);
    BuildTables();
    for (uint64_t first = own.begin; first < own.end; first += pass_.slabs) {
      const uint32_t rows = RowsFrom(pass_, first);
      const bool more = first + rows < own.end;
      sweep_.results.Reclaim();
      for (uint32_t done = 0; done < rows; done += pass_.tileChunks) {
        if (done + pass_.tileChunks < rows) {
          Load(first, done + pass_.tileChunks);
        } else if (more) {
          Load(first + rows, 0);
        }
        LiftWindows(sweep_.input.BeginConsume(), done, ScalarMin(rows - done, pass_.tileChunks));
        sweep_.input.EndConsume();
      }
      if (!SearchWindows(rows)) {
        if (more) sweep_.Drop();
        return {first, own.end};
      }
      WriteWinners(sweep_, tiles_, rows, first);
    }
    return {0, 0};
  }

 private:
  using Key = typename Tiles::Key;
  using Word = Conditional<sizeof(T) == 2, uint16_t, uint32_t>;
  static constexpr uint32_t kBytes = sizeof(T);
  static constexpr uint32_t kWindowBytes = kRepeatLanes<Key> / Tiles::kStride * kBytes;
  static constexpr uint32_t kWindowRepeats = (kWindowBytes + kRepeatBytes - 1) / kRepeatBytes;

  // The chip pads with a word of at most 32 bits, which a 64-bit element holds twice. Such an element is not always
  // the worst one, but it has the worst rounded key. If it ties with the row's best key, the exact search takes over.
  __aicore__ Word PadWord() const {
    constexpr Word kTopBit = Word{1} << (8 * sizeof(Word) - 1);
    constexpr bool kIsUnsigned = kIsSame<T, uint16_t> || kIsSame<T, uint32_t> || kIsSame<T, uint64_t>;
    const bool max = sweep_.goal.max;
    if constexpr (kIsSame<T, float> || kIsSame<T, double> || kIsSame<T, bfloat16_t>) {
      return static_cast<Word>(static_cast<uint32_t>(EitherPicker<float>(max).Worst()) >> (32 - 8 * sizeof(Word)));
    } else {
      return static_cast<Word>((max ? 0 : ~Word{0}) ^ (kIsUnsigned ? 0 : kTopBit));
    }
  }

  __aicore__ void Load(uint64_t first, uint32_t done) const {
    const auto rows = static_cast<uint16_t>(ScalarMin(RowsFrom(pass_, first) - done, pass_.tileChunks));
    const uint32_t rowBytes = length_ * kBytes;
    const uint64_t offset = (first + done) * rowBytes;
    if (pitch_ == length_) return sweep_.Load(offset, Contiguous(rows * rowBytes));
    const auto padWords = static_cast<uint8_t>((RoundUp(rowBytes, kBlockBytes) - rowBytes) / sizeof(Word));
    AscendC::GlobalTensor<Word> source;
    source.SetGlobalBuffer(reinterpret_cast<__gm__ Word*>(sweep_.source + offset));
    AscendC::DataCopyPad(As<Word>(sweep_.input.BeginProduce()), source,
                         AscendC::DataCopyExtParams{rows, rowBytes, 0, (pitch_ - length_) / kBlockLanes<T>, 0},
                         AscendC::DataCopyPadExtParams<Word>{true, 0, padWords, PadWord()});
    sweep_.input.EndProduce();
  }

  // A window of half a repeat is filled up with its last block.
  __aicore__ void BuildTables() {
    Iota(blockSteps_, ScalarMax(pass_.slabs, kRepeatBlocks), kBlockBytes);
    AscendC::Mins(firstWindows_, blockSteps_, int32_t{kWindowBytes - kBlockBytes}, kRepeatBlocks);
    AscendC::PipeBarrier<PIPE_V>();
    ExtendTable(firstWindows_, kRepeatBlocks, pass_.tileChunks * kRepeatBlocks, static_cast<int32_t>(pitch_ * kBytes));
    tiles_.Finder().BuildTables(pass_.partSteps);
  }

  // For the `rows` rows of a tile, which follow `done` others of their task. Sync: finished on return.
  __aicore__ void LiftWindows(const Bytes& tile, uint32_t done, uint32_t rows) {
    const Rows<Key> keys{tiles_.KeysOf(tile, (rows - 1) * pitch_ + length_), pitch_ * Tiles::kStride};
    const Rows<Key> list = lists_.From(Tiles::kMayFail ? done * lists_.pitch : 0);
    const Positions blocks = startBlocks_[done * kRepeatBlocks];
    const Positions offsets = buffers_.Get<int32_t>(kArgWork);
    BestOfGroups<Tiles::kStride>(list, keys, rows, length_ * Tiles::kStride, sweep_.goal.max, As<Key>(offsets));
    tiles_.Finder().Find(starts_, list, rows, pass_.partSteps);
    if constexpr (kIsSame<T, double>) {  // a row with no hit may have -1
      AscendC::Maxs(starts_, starts_, 0, static_cast<int32_t>(rows));
      AscendC::PipeBarrier<PIPE_V>();
    }
    StepsToStarts(starts_, rows, kWindowBytes, RoundUp(length_ * kBytes, kBlockBytes) - kWindowBytes);
    Spread(blocks, starts_, rows);
    Sum(offsets, blocks, firstWindows_, rows * kRepeatBlocks);
    for (uint32_t repeat = 0; repeat < kWindowRepeats; ++repeat) {
      AscendC::Gatherb(As<uint32_t>(windows_[(done * kWindowRepeats + repeat) * kRepeatBytes]),
                       As<uint32_t>(tile[repeat * kRepeatBytes]), As<uint32_t>(offsets), static_cast<uint8_t>(rows),
                       AscendC::GatherRepeatParams(1, kWindowRepeats * kRepeatBlocks));
    }
    AscendC::PipeBarrier<PIPE_V>();
  }

  __aicore__ bool SearchWindows(uint32_t rows) {
    if constexpr (Tiles::kMayFail) {
      if (!tiles_.Decide(lists_, rows, pass_.partSteps)) return false;
    }
    GatherLanes(starts_, startBlocks_, blockSteps_, rows);
    if (!tiles_.Search(windows_, rows)) return false;
    ShiftDown(starts_, starts_, Log2(kBytes), rows);
    return true;
  }

  const PassContext& sweep_;
  const ArgPass& pass_;
  const Buffers& buffers_;
  Tiles tiles_;
  uint32_t length_;
  uint32_t pitch_;
  Rows<Key> lists_;
  Positions starts_;
  Positions startBlocks_;
  Positions blockSteps_;
  Positions firstWindows_;
  Bytes windows_;
};

}  // namespace ascend_reduce::kernel::arg
