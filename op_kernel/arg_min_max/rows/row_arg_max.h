// Finds the best key of each row and its position. It uses the hardware's index for as long as that works, and
// otherwise comparisons, which always work.
#pragma once

#include "../pass_context.h"
#include "compare_select_search.h"
#include "hardware_index_search.h"
#include "transposed_search.h"

namespace ascend_reduce::kernel::arg {

// What a search must expect of its keys.
enum class KeyKind : uint8_t {
  kIntegers,   // They are whole numbers, so none is NaN or -0.
  kFloats,     // NaN wins, and the two zeros are equal.
  kHighWords,  // They are the approximate keys of doubles. A row whose best key is NaN has no match.
};

template <class Key>
class RowArgMax {
 public:
  __aicore__ RowArgMax(const PassContext& context, KeyKind kind)
      : pass_(context.pass),
        mode_(context.mode),
        kind_(kind),
        laneNumbers_(Allocate<FloatOf<Key>>(context.pipe, pass_.rows.search.laneNumbers)),
        compare_(laneNumbers_, pass_.rows.longestSearch, pass_.method == ArgMethod::kBlockRows),
        transposed_(laneNumbers_, Allocate<int32_t>(context.pipe, pass_.rows.search.transposedOrder), pass_.taskOuter,
                    pass_.stepLength),
        hardware_(Allocate<int32_t>(context.pipe, pass_.rows.search.pairStarts), pass_.taskOuter,
                  pass_.rows.longestSearch),
        usesHardware_(pass_.rows.triesHardwareIndex) {}

  // Call it once, and best while the first tile is on its way. A table that is seldom needed is built on first use.
  __aicore__ void BuildTables(Scratch scratch) {
    if (pass_.method == ArgMethod::kTransposedRows) return transposed_.BuildTables(scratch);
    if (usesHardware_) hardware_.BuildTable();
    if (!usesHardware_ || pass_.rows.approximate) compare_.BuildTable();
  }

  // `best` has room for an odd multiple of 16 rows.
  __aicore__ void Find(const Ints& positions, const LocalTensor<Key>& best, const Rows<Key>& src, uint32_t rows,
                       uint32_t length, Scratch scratch) {
    if constexpr (kIsFloat<Key>) {
      if (usesHardware_ && length <= LongestHardwareSearch(kRepeatLanes<Key>)) {
        if (hardware_.Find(mode_.keys, positions, best, src, rows, length, kind_ != KeyKind::kIntegers, scratch))
          return;
        usesHardware_ = false;  // Where the best key of one row is NaN or zero, so are those of many.
        bestKeysAreExact_ = kind_ != KeyKind::kFloats;
      }
    }
    if (pass_.method == ArgMethod::kTransposedRows) {
      const auto tile = transposed_.FindBestKeys(mode_.keys, best, src.data, rows, scratch);
      transposed_.Locate(mode_.positions, positions, tile, rows, MayHaveNan(best, rows, scratch), scratch);
    } else {
      ReduceRows(mode_.keys, best, src, rows, length, scratch);
      compare_.Locate(mode_.positions, positions, best, src, rows, length, MayHaveNan(best, rows, scratch), scratch);
    }
  }

  // After Find: the position of the match at the other end of each row.
  __aicore__ void FindOtherEnd(const Ints& positions, const LocalTensor<Key>& best, const Rows<Key>& src, uint32_t rows,
                               uint32_t length, Scratch scratch) {
    compare_.Locate({!mode_.SelectsLast()}, positions, best, src, rows, length, /*mayHaveNan=*/false, scratch);
  }

  // Whether the best keys are the winners' keys bit for bit. That is so until one has been NaN or zero.
  __aicore__ bool BestKeysAreExact() const { return bestKeysAreExact_; }

 private:
  // Looking at the best keys costs less than looking for NaN in the whole tile.
  __aicore__ bool MayHaveNan(const LocalTensor<Key>& best, uint32_t rows, Scratch scratch) {
    if constexpr (kIsFloat<Key>) {
      if (kind_ == KeyKind::kFloats && bestKeysAreExact_) bestKeysAreExact_ = AllNonzeroNumbers(best, rows, scratch);
    }
    return !bestKeysAreExact_;
  }

  const ArgPass& pass_;
  SearchMode mode_;
  KeyKind kind_;
  LocalTensor<FloatOf<Key>> laneNumbers_;
  CompareSelectSearch<Key> compare_;
  TransposedSearch<Key> transposed_;
  HardwareIndexSearch<Key> hardware_;
  bool usesHardware_;
  bool bestKeysAreExact_ = true;
};

}  // namespace ascend_reduce::kernel::arg
