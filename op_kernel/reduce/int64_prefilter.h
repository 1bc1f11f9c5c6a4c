// A fast path for long rows of 64-bit elements. One pass reduces their approximate keys. The winner of a row is among
// the elements with the best key, so the scalar pipe looks up those few and compares them exactly. A tile with many
// such elements, or with a key that is NaN, is left to the caller.
//
// Each row is first reduced to one repeat. So the candidates are found in two steps: the lanes of that repeat that
// have the best key, and then, for each such lane, the repeats of the row that have it there.
#pragma once

#include "../common/keys/approximate.h"
#include "../common/tile/fill.h"
#include "../common/tile/reduce_vertical.h"
#include "tiling.h"

namespace ascend_reduce::kernel::reduce {

template <class T>
class Int64Prefilter {
 public:
  __aicore__ Int64Prefilter(TPipe& pipe, Order order, const ReducePass& pass)
      : order_(order), repeatOffsets_(Allocate<int32_t>(pipe, pass.buffers.prefilterOffsets)) {
    if (pass.method == ReduceMethod::kPrefilteredRows) Iota(repeatOffsets_, kPrefilterRowRepeats, kRepeatBytes);
  }

  __aicore__ void BeginTask() { found_ = 0; }

  // Updates the winners of the task's rows from `firstRow` on. Returns whether that has dealt with the whole tile.
  // Data that defeats it tends to go on, so after a failure it does not try the next few tiles.
  // Sync: the scalar pipe reads the tile and scratch, and has finished with both on return.
  __aicore__ bool TryTile(const Bytes& tile, const StepShape& shape, uint32_t firstRow, Scratch scratch) {
    if (backoffTiles_ > 0) {
      --backoffTiles_;
      return false;
    }
    const Rows<float> keys{ToSparseKeys(kInfo<T>, tile, shape.Lanes(), scratch), kStride * shape.pitch};
    const Rows<float> reduced{scratch.Take<float>(shape.rows * kReducedPitch), kReducedPitch};
    const Floats bestAndLane = scratch.Take<float>(2 * shape.rows);
    FillBits(reduced.data, order_.Identity<float>(), shape.rows * kReducedPitch);
    AccumulateSlices(order_, reduced, keys, {shape.rows, kStride * shape.length, kRepeatWords});
    order_.WholeReduce(bestAndLane, reduced, shape.rows, LaneRange(0, kRepeatWords, SparseKeyLanes(kInfo<T>)), 1, true);
    SYNC_PIPES(V_S);
    bool done = true;
    for (uint32_t row = 0; done && row < shape.rows; ++row) {
      done =
          TryRow({As<int64_t>(tile)[row * shape.pitch], keys.Row(row), reduced.Row(row), shape.length, firstRow + row},
                 bestAndLane, row, scratch);
    }
    SYNC_PIPES(S_V);
    if (!done) backoffTiles_ = kBackoffTiles;
    return done;
  }

  // Writes the winners of the task's `rows` rows. If it `merges`, `results` holds those of the tiles that it left.
  // Sync: the scalar pipe does this between the earlier and the later work of the vector pipe.
  __aicore__ void WriteResults(const Bytes& results, uint32_t rows, bool merges) const {
    if (found_ == 0) return;
    const auto elements = As<int64_t>(results);
    SYNC_PIPES(V_S);
    for (uint32_t row = 0; row < rows; ++row) {
      if (HasWinner(row) && (!merges || Beats(winners_[row], elements.GetValue(row))))
        elements.SetValue(row, winners_[row]);
    }
    SYNC_PIPES(S_V);
  }

 private:
  static constexpr uint32_t kStride = SparseKeyStride(kInfo<T>);
  // Each row's keys, reduced to one repeat, are followed by room for all of its keys in one lane.
  static constexpr uint32_t kReducedPitch = kRepeatWords + kPrefilterRowRepeats;
  static constexpr uint32_t kMaxCandidates = 8;  // For one row of a tile. More cost as much as the exact reduction.
  static constexpr uint32_t kBackoffTiles = 7;

  struct Row {
    LocalTensor<int64_t> elements;
    Floats keys;
    Floats reduced;
    uint32_t length;
    uint32_t inTask;
  };

  // A NaN from the exact reduction lies at the winning end.
  __aicore__ bool Beats(int64_t a, int64_t b) const {
    return order_.Beats(ScalarKey(kInfo<T>, a), ScalarKey(kInfo<T>, b));
  }
  __aicore__ bool HasWinner(uint32_t row) const { return (found_ >> row & 1) != 0; }
  __aicore__ static uint32_t LowestSetBit(uint64_t bits) { return ScalarGetSFFValue<1>(bits); }

  __aicore__ void Update(uint32_t row, int64_t element) {
    if (!HasWinner(row) || Beats(element, winners_[row])) winners_[row] = element;
    found_ |= uint64_t{1} << row;
  }

  // Pair number `index` of `bestAndLane` is the row's best key and a lane that has it.
  __aicore__ bool TryRow(const Row& row, const Floats& bestAndLane, uint32_t index, Scratch scratch) {
    const float key = bestAndLane.GetValue(2 * index);
    if (IsNan(key)) return false;
    if (HasWinner(row.inTask) && order_.Beats(bestKeys_[row.inTask], key)) return true;
    bestKeys_[row.inTask] = key;
    if (kInfo<T>.IsInteger() && IsExactInteger(key)) {
      Update(row.inTask, static_cast<int32_t>(key));
      return true;
    }
    // Starting with a lane that has the key saves a round. But among both zeros, the reduction's lane is unspecified.
    // The lanes past a short row are left out, because their key may be the row's best too.
    uint64_t unseen = SparseKeyLanes(kInfo<T>) & BitsBelow(kStride * row.length);
    uint32_t lane = key != 0 ? As<uint32_t>(bestAndLane).GetValue(2 * index + 1) : LowestSetBit(unseen);
    const LocalTensor<uint64_t> matches = As<uint64_t>(scratch.Rest());
    for (uint32_t candidates = 0;; lane = LowestSetBit(unseen)) {
      const uint32_t repeats = CeilDiv(kStride * row.length - lane, kRepeatWords);
      MarkMatches(matches, row, key, lane, repeats);
      unseen &= matches.GetValue(0) & ~(uint64_t{1} << lane);
      for (uint32_t first = 0; first < repeats; first += 64) {
        for (uint64_t bits = matches.GetValue(1 + first / 64) & BitsBelow(repeats - first); bits != 0;
             bits &= bits - 1) {
          if (++candidates > kMaxCandidates) return false;
          Update(row.inTask, row.elements.GetValue(((first + LowestSetBit(bits)) * kRepeatWords + lane) / kStride));
        }
      }
      if (unseen == 0) return true;
    }
  }

  // Word 0 of `matches` gets the lanes of the reduced row that have `key`. The next words get the repeats of the row
  // that have it in `lane`.
  __aicore__ void MarkMatches(const LocalTensor<uint64_t>& matches, const Row& row, float key, uint32_t lane,
                              uint32_t repeats) const {
    SYNC_PIPES(S_V);
    GatherLanes(row.reduced[kRepeatWords], row.keys, repeatOffsets_, repeats, lane * kWordBytes);
    PipeBarrier<PIPE_V>();
    CompareLanes(As<uint8_t>(matches), row.reduced, CMPMODE::EQ, key, kRepeatWords + repeats);
    SYNC_PIPES(V_S);
  }

  Order order_;
  Ints repeatOffsets_;
  uint32_t backoffTiles_ = 0;  // It leaves this many tiles alone before it tries again.
  uint64_t found_ = 0;         // This has a bit for each row of the task that has a winner.
  int64_t winners_[kPrefilterTaskRows];
  float bestKeys_[kPrefilterTaskRows];
};

}  // namespace ascend_reduce::kernel::reduce
