// Searches a tile of rows of elements, by exact keys or by approximate ones. The two classes have the same calls.
#pragma once

#include "row_arg_max.h"

namespace ascend_reduce::kernel::arg {

// Turns positions within the rows of a tile into byte offsets from the start of the tile.
class RowStarts {
 public:
  __aicore__ explicit RowStarts(const PassContext& context)
      : pass_(context.pass), starts_(Allocate<int32_t>(context.pipe, pass_.rows.rowStarts)) {}

  // Only the first call does anything.
  __aicore__ void BuildTable() {
    if (!built_) Iota(starts_, pass_.taskOuter, pass_.outerPitch);
    built_ = true;
  }

  // Gathers the element at each row's position, from a tile of `Element`.
  template <class Element>
  __aicore__ void GatherWinners(const Bytes& dst, const Bytes& tile, const Ints& positions, uint32_t rows,
                                Scratch scratch) {
    const Ints offsets = scratch.Take<int32_t>(rows);
    BuildTable();
    AddLanes(offsets, positions, starts_, rows);
    ShiftUp(offsets, offsets, kSizeShift<Element>, rows);
    GatherElements(dst, tile, offsets, rows, sizeof(Element), scratch);
  }

 private:
  const ArgPass& pass_;
  Ints starts_;
  bool built_ = false;
};

// For types of up to 32 bits.
template <class T>
class ExactRowTiles {
 public:
  using Key = KeyOf<T>;
  static constexpr bool kApproximate = false;

  __aicore__ explicit ExactRowTiles(const PassContext& context)
      : context_(context),
        argMax_(context, KeysMayBeNan(kInfo<T>) ? KeyKind::kFloats : KeyKind::kIntegers),
        rowStarts_(context) {}

  __aicore__ RowArgMax<Key>& ArgMax() { return argMax_; }

  __aicore__ void BuildTables() {
    argMax_.BuildTables(context_.scratch);
    if (kInfo<T>.IsBool()) rowStarts_.BuildTable();
  }

  // The keys of `count` elements, for a caller that only reduces them. A bool keeps the value of its byte.
  __aicore__ LocalTensor<Key> KeysOf(const Bytes& elements, uint32_t count, Scratch& scratch) const {
    if constexpr (kInfo<T>.IsBool()) return As<Key>(ToLanes(kInfo<T>, elements, count, scratch));
    return ToKeyTile<T>(context_.mode.keys, elements, count, count, scratch).keys.low;
  }

  // Gives the position of each row's winner, and puts the winners into the output.
  __aicore__ void Search(const Ints& positions, const Bytes& elements, uint32_t rows, Scratch scratch) {
    const ArgPass& pass = context_.pass;
    const uint32_t count = (rows - 1) * pass.outerPitch + pass.stepLength;
    const KeyTile<T> tile = ToKeyTile<T>(context_.mode.keys, elements, count, pass.tileLanes, scratch);
    const Bytes winners = context_.output.Begin();
    const LocalTensor<Key> best =
        KeysAreElements(kInfo<T>) ? As<Key>(winners) : scratch.Take<Key>(RoundUpToOdd(rows, kStrips));
    argMax_.Find(positions, best, {tile.keys.low, pass.outerPitch}, rows, pass.stepLength, scratch);
    if constexpr (kInfo<T>.IsBool()) {
      if (pass.rows.headsOnly) CheckHeads(best, rows, scratch);
      rowStarts_.GatherWinners<half>(As<uint8_t>(best), As<uint8_t>(tile.values.low), positions, rows, scratch);
    } else if (!argMax_.BestKeysAreExact()) {
      return rowStarts_.GatherWinners<T>(winners, elements, positions, rows, scratch);
    }
    if constexpr (kInfo<T>.kind == NumberKind::kBfloat) {
      FromLanes(kInfo<T>, winners, As<uint8_t>(best), rows);
    } else if constexpr (!KeysAreElements(kInfo<T>)) {
      FromValues<T>(winners, {best}, rows, scratch);
    }
  }

 private:
  // No bool beats true in a maximum, or false in a minimum. So a head that has that value decides its row.
  __aicore__ void CheckHeads(const LocalTensor<half>& best, uint32_t rows, Scratch scratch) const {
    const LocalTensor<half> distance = scratch.Take<half>(rows);
    Adds(distance, best, static_cast<half>(context_.mode.keys.max ? -1.0F : 0.0F), rows);
    PipeBarrier<PIPE_V>();
    Abs(distance, distance, rows);
    PipeBarrier<PIPE_V>();
    context_.undecided.Add(distance, rows, scratch);
  }

  const PassContext& context_;
  RowArgMax<Key> argMax_;
  RowStarts rowStarts_;
};

// For 32- and 64-bit integers and for double. The winner by approximate keys is the true one if no other element of its
// row has its key, or if only one integer has that key. Any other row is left to the exact pass.
template <class T>
class ApproximateRowTiles {
 public:
  using Key = float;
  static constexpr bool kApproximate = true;

  __aicore__ explicit ApproximateRowTiles(const PassContext& context)
      : context_(context),
        argMax_(context, kInfo<T>.IsDouble() ? KeyKind::kHighWords : KeyKind::kIntegers),
        rowStarts_(context) {}

  __aicore__ RowArgMax<Key>& ArgMax() { return argMax_; }

  __aicore__ void BuildTables() {
    argMax_.BuildTables(context_.scratch);
    rowStarts_.BuildTable();
  }

  __aicore__ Floats KeysOf(const Bytes& elements, uint32_t count, Scratch& scratch) const {
    return ToSparseKeys(kInfo<T>, elements, count, scratch);
  }

  __aicore__ void Search(const Ints& positions, const Bytes& elements, uint32_t rows, Scratch scratch) {
    const ArgPass& pass = context_.pass;
    const Floats keys = ToApproximateKeys(kInfo<T>, elements, (rows - 1) * pass.outerPitch + pass.stepLength, scratch);
    FindAndCheck(positions, {keys, pass.outerPitch}, rows, pass.stepLength, scratch);
    rowStarts_.GatherWinners<T>(context_.output.Begin(), elements, positions, rows, scratch);
  }

  // Gives the position of each row's best key, and notes the rows whose winner may be elsewhere.
  // Sync: the scalar pipe waits for the answer.
  __aicore__ void FindAndCheck(const Ints& positions, const Rows<float>& keys, uint32_t rows, uint32_t length,
                               Scratch scratch) {
    scratch.Take<float>(kRepeatWords);  // Compare may read this far past keys that lie in scratch.
    const Floats best = scratch.Take<float>(RoundUpToOdd(rows, kStrips));
    const Floats inexactness = scratch.Take<float>(rows);
    argMax_.Find(positions, best, keys, rows, length, scratch);
    if constexpr (kInfo<T>.IsInteger()) {
      // This is positive where several integers have the best key.
      Abs(inexactness, best, rows);
      PipeBarrier<PIPE_V>();
      Adds(inexactness, inexactness, 1 - kExactIntegerLimit, rows);
      PipeBarrier<PIPE_V>();
      keysWereSmall_ = keysWereSmall_ && ReduceToScalar(MaxOrder(), inexactness, rows, scratch) <= 0;
      if (keysWereSmall_) return;
    }
    // This is positive where the first and the last match differ.
    const Floats distance = scratch.Take<float>(rows);
    argMax_.FindOtherEnd(As<int32_t>(distance), best, keys, rows, length, scratch);
    SubtractLanes(As<int32_t>(distance), As<int32_t>(distance), positions, rows);
    Cast(distance, As<int32_t>(distance), RoundMode::CAST_RINT, rows);
    PipeBarrier<PIPE_V>();
    Abs(distance, distance, rows);
    PipeBarrier<PIPE_V>();
    if constexpr (kInfo<T>.IsInteger()) {
      Min(distance, distance, inexactness, rows);
      PipeBarrier<PIPE_V>();
    }
    if (context_.undecided.Add(distance, rows, scratch) && kInfo<T>.IsDouble()) {
      // A row with no match has a position outside the row.
      Maxs(positions, positions, 0, rows);
      PipeBarrier<PIPE_V>();
      LimitTo(positions, positions, static_cast<int32_t>(length - 1), rows);
    }
  }

 private:
  const PassContext& context_;
  RowArgMax<Key> argMax_;
  RowStarts rowStarts_;
  bool keysWereSmall_ = true;  // Every best key so far stood for one integer, so ties needed no look.
};

}  // namespace ascend_reduce::kernel::arg
