// The search of the last axis for rows of float keys that span many repeats, but fit a tile.
//
// A *window* is one repeat of a row's keys. One pass over the tile lists the best key of each window. The winner of
// that list names the window that holds the row's winner, and Gatherb copies that window out. A task is several tiles,
// whose windows are then searched together.
//
//   row:  [ window 0 ][ window 1 ][ window 2 ]     list:  4 9 7     ->  keep window 1
//
// Windows start on blocks, so the last window of a row may include the padding after the row. The padding has the worst
// key and comes last, so it is never the first winner. The planner does not use windows for rows with padding if the
// last winner is wanted.
#pragma once

#include "whole_rows.h"

namespace ascend_reduce::kernel::arg {

template <class T, class Tiles>
class WindowSearch {
 public:
  __aicore__ explicit WindowSearch(const PassContext& context)
      : context_(context),
        pass_(context.pass),
        tiles_(context),
        length_(static_cast<uint32_t>(pass_.length)),
        pitch_(WindowedRowPitch(kInfo<T>, length_)),
        lists_{Allocate<float>(context.pipe, pass_.rows.lists), RoundUp(pass_.partSteps, kBlockWords)},
        blockOffsets_(Allocate<int32_t>(context.pipe, pass_.rows.windows.blockOffsets)),
        firstWindows_(Allocate<int32_t>(context.pipe, pass_.rows.windows.firstWindows)),
        startBlocks_(Allocate<int32_t>(context.pipe, pass_.rows.windows.starts)),
        windows_(Allocate(context.pipe, pass_.rows.windows.elements)) {}

  __aicore__ void Run() {
    const Range own = OwnRows(pass_);
    const uint32_t perLoad = pass_.rows.rowsPerLoad;
    Load(own.begin, 0);
    BuildTables();
    for (uint64_t first = own.begin; first < own.end; first += pass_.taskOuter) {
      const uint32_t rows = TaskRows(pass_, first);
      for (uint32_t done = 0; done < rows; done += perLoad) {
        if (done + perLoad < rows) {
          Load(first, done + perLoad);
        } else if (first + rows < own.end) {
          Load(first + rows, 0);
        }
        KeepBestWindows(context_.input.BeginConsume(), done, ScalarMin(rows - done, perLoad), context_.scratch);
        context_.input.EndConsume();
      }
      SearchWindows(first, rows, context_.scratch);
      if (!context_.undecided.EndTask(rows)) return;
    }
  }

 private:
  using Word = Conditional<sizeof(T) == 2, uint16_t, uint32_t>;
  static constexpr uint32_t kBytes = sizeof(T);
  static constexpr uint32_t kStride = SparseKeyStride(kInfo<T>);
  static constexpr uint32_t kWindowBytes = kRepeatWords / kStride * kBytes;
  static constexpr uint32_t kWindowRepeats = CeilDiv(kWindowBytes, kRepeatBytes);

  // The chip pads with a word of at most 32 bits, which a 64-bit element holds twice. Such an element is not always the
  // worst one, but it has the worst approximate key. If that ties with the row's best key, the exact pass takes over.
  __aicore__ Word PadWord() const {
    const Order order = context_.mode.keys;
    const uint32_t worst = kInfo<T>.IsInteger() ? order.Identity<int32_t>() : order.Identity<float>();
    return static_cast<Word>((kInfo<T>.IsUnsigned() ? worst ^ INT32_MIN : worst) >> (32 - 8 * sizeof(Word)));
  }

  // Loads the rows of the task at row `first` that follow `done` others.
  __aicore__ void Load(uint64_t first, uint32_t done) const {
    const auto rows = static_cast<uint16_t>(ScalarMin(TaskRows(pass_, first) - done, pass_.rows.rowsPerLoad));
    const uint32_t rowBytes = length_ * kBytes;
    GM_ADDR src = context_.source + (first + done) * rowBytes;
    if (pitch_ == length_) return context_.input.Load(src, Contiguous(rows * rowBytes));
    const auto padWords = static_cast<uint8_t>((RoundUp(rowBytes, kBlockBytes) - rowBytes) / sizeof(Word));
    GlobalTensor<Word> source;
    source.SetGlobalBuffer(reinterpret_cast<__gm__ Word*>(src));
    DataCopyPad(As<Word>(context_.input.BeginProduce()), source,
                DataCopyExtParams{rows, rowBytes, 0, (pitch_ - length_) / kBlockLanes<T>, 0},
                DataCopyPadExtParams<Word>{true, 0, padWords, PadWord()});
    context_.input.EndProduce();
  }

  // A window of 16-bit elements is half a repeat, so its last block fills the rest.
  __aicore__ void BuildTables() {
    Iota(blockOffsets_, ScalarMax(pass_.taskOuter, kRepeatBlocks), kBlockBytes);
    LimitTo(firstWindows_, blockOffsets_, kWindowBytes - kBlockBytes, kRepeatBlocks);
    ExtendTable(firstWindows_, kRepeatBlocks, pass_.rows.rowsPerLoad * kRepeatBlocks, pitch_ * kBytes);
    tiles_.BuildTables();
  }

  // Lists the best key of each window. Two rounds of BlockReduce take a sixth of the time of one WholeReduce. The rest
  // of each row of `list` becomes uninitialized.
  __aicore__ void ListWindows(const Rows<float>& list, const Bytes& tile, uint32_t rows, Scratch scratch) const {
    const Order order = context_.mode.keys;
    const uint64_t lanes = SparseKeyLanes(kInfo<T>);
    const uint32_t length = length_ * kStride;
    const uint32_t whole = length / kRepeatWords;
    const Rows<float> keys{tiles_.KeysOf(tile, (rows - 1) * pitch_ + length_, scratch), pitch_ * kStride};
    const Rows<float> blockBests{scratch.Take<float>(rows * list.pitch * kRepeatBlocks), list.pitch * kRepeatBlocks};
    const uint32_t together = keys.pitch == length && length == list.pitch * kRepeatWords ? rows : 1;
    if (rows < 2 * whole * together) {
      for (uint32_t row = 0; row < rows; row += together) {
        order.BlockReduce(blockBests.Row(row), {keys.Row(row), kRepeatWords}, together * whole, lanes);
      }
    } else {
      for (uint32_t window = 0; window < whole; ++window) {
        order.BlockReduce(blockBests.data[window * kRepeatBlocks], keys.From(window * kRepeatWords), rows, lanes,
                          list.pitch);
      }
    }
    PipeBarrier<PIPE_V>();
    order.BlockReduce(list.data, {blockBests.data, kRepeatWords}, rows * list.pitch / kRepeatBlocks);
    PipeBarrier<PIPE_V>();
    if (length % kRepeatWords == 0) return;
    order.WholeReduce(list.data[whole], keys.From(whole * kRepeatWords), rows,
                      LaneRange(0, length % kRepeatWords, lanes), list.pitch);
    PipeBarrier<PIPE_V>();
  }

  // For the `rows` rows of a tile, which follow `done` others of their task. Approximate keys keep the lists of the
  // whole task, to check them.
  __aicore__ void KeepBestWindows(const Bytes& tile, uint32_t done, uint32_t rows, Scratch scratch) {
    const Rows<float> list = lists_.From(Tiles::kApproximate ? done * lists_.pitch : 0);
    ListWindows(list, tile, rows, scratch);
    const Ints starts = scratch.Take<int32_t>(rows);
    const Ints offsets = scratch.Take<int32_t>(RoundUp(rows, kStrips) * kRepeatBlocks);
    tiles_.ArgMax().Find(starts, As<float>(offsets), list, rows, pass_.partSteps, scratch);
    StepsToStarts(starts, rows, kWindowBytes, RoundUp(length_ * kBytes, kBlockBytes) - kWindowBytes);
    if constexpr (kInfo<T>.IsDouble()) {  // A row with no match has any start.
      Maxs(starts, starts, 0, rows);
      PipeBarrier<PIPE_V>();
    }
    BroadcastToBlocks(startBlocks_[done * kBlockWords], starts, rows);
    AddLanes(offsets, startBlocks_[done * kBlockWords], firstWindows_, rows * kRepeatBlocks);
    for (uint32_t repeat = 0; repeat < kWindowRepeats; ++repeat) {
      Gatherb(As<uint32_t>(windows_[(done * kWindowRepeats + repeat) * kRepeatBytes]),
              As<uint32_t>(tile[repeat * kRepeatBytes]), As<uint32_t>(offsets), rows,
              GatherRepeatParams(1, kWindowRepeats * kRepeatBlocks));
    }
    PipeBarrier<PIPE_V>();
  }

  __aicore__ void SearchWindows(uint64_t first, uint32_t rows, Scratch scratch) {
    const Ints positions = scratch.Take<int32_t>(rows);
    const Ints starts = scratch.Take<int32_t>(rows);
    if constexpr (Tiles::kApproximate) tiles_.FindAndCheck(positions, lists_, rows, pass_.partSteps, scratch);
    GatherLanes(starts, startBlocks_, blockOffsets_, rows);
    tiles_.Search(positions, windows_, rows, scratch);
    ShiftDown(starts, starts, kSizeShift<T>, rows);
    AddLanes(positions, positions, starts, rows);
    context_.output.Write(positions, first, rows, scratch);
  }

  const PassContext& context_;
  const ArgPass& pass_;
  Tiles tiles_;
  uint32_t length_;
  uint32_t pitch_;
  Rows<float> lists_;
  Ints blockOffsets_;
  Ints firstWindows_;
  Ints startBlocks_;
  Bytes windows_;
};

}  // namespace ascend_reduce::kernel::arg
