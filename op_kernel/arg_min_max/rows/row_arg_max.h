// Chooses between the two searches of rows of keys.
#pragma once

#include "compare_select_search.h"
#include "hardware_index_search.h"

namespace ascend_reduce::kernel::arg {

// Finds positions in rows of keys: quickly for as long as that works, and otherwise in the way that always does.
// Sync: everything is finished on return.
template <class Key>
class RowArgMax {
 public:
  // `oddKeys` says that a best key may be -0 or look like NaN, even if it is not to be taken for one.
  __aicore__ RowArgMax(const ArgPass& pass, SearchMode goal, bool hasNan, const Buffers& buffers, bool oddKeys = false)
      : pass_(pass),
        rowBest_(buffers.Get<Key>(kArgRowBest)),
        groupStarts_(buffers.Get<int32_t>(kArgGroupStarts)),
        search_(pass, goal, hasNan, buffers),
        quickSearch_(pass, goal.max, buffers),
        mayFail_(hasNan || oddKeys),
        quick_(pass.quickLanes > 0) {}

  // Once a pass, and best while the first tile is on its way. Rows that span several repeats have this `length`.
  __aicore__ void BuildTables(uint32_t length) {
    const bool grouped = length > pass_.quickLanes;
    if (!quick_ || grouped || pass_.rounded != 0) search_.BuildTables();
    if (quick_) quickSearch_.BuildTable(grouped ? CeilDiv(length, kLanes) : length);
  }

  // Leaves the best keys in kArgRowBest if they are plain, or the rows at most 255. Returns whether the search was
  // quick, and so marked no hits.
  __aicore__ bool Find(const Positions& positions, const Rows<Key>& src, uint32_t rows, uint32_t length) {
    if constexpr (LaneTraits<Key>::kIsFloat) {
      if (quick_) {
        quick_ = FindQuickly(positions, src, rows, length);
        if (quick_) return true;
        search_.ExpectOddKeys();
      }
    }
    // Only a quick search that has failed leaves more rows than an instruction has repeats.
    const uint32_t batch = pass_.method == kArgRows && pass_.slabs > kMaxRepeats ? kArgRowBatch : rows;
    for (uint32_t row = 0; row < rows; row += batch) {
      Exact().Find(positions[row], src.From(row * src.pitch), ScalarMin(rows - row, batch), length);
    }
    return false;
  }

  // Whether the best keys are the winners' keys, bit for bit.
  __aicore__ bool Plain() const { return search_.Plain(); }

  __aicore__ CompareSelectSearch<Key>& Exact() {
    search_.BuildTables();
    return search_;
  }

 private:
  static constexpr uint32_t kLanes = kRepeatLanes<Key>;

  __aicore__ bool FindQuickly(const Positions& positions, const Rows<Key>& src, uint32_t rows, uint32_t length) {
    if (length <= pass_.quickLanes) return quickSearch_.Find(positions, rowBest_, src, rows, length, mayFail_);
    const Rows<Key> list = Exact().ListGroups(src, rows, length);
    if (!quickSearch_.Find(groupStarts_, rowBest_, list, rows, CeilDiv(length, kLanes), mayFail_)) return false;
    quickSearch_.Find(positions, rowBest_, search_.GatherGroups(src.data, groupStarts_, rows, length), rows, kLanes,
                      false);
    AddTo(positions, groupStarts_, rows);
    return true;
  }

  const ArgPass& pass_;
  LocalTensor<Key> rowBest_;
  Positions groupStarts_;
  CompareSelectSearch<Key> search_;
  HardwareIndexSearch<Key> quickSearch_;
  bool mayFail_;
  bool quick_;  // until it has failed once: where one row's best is zero or NaN, so are many
};

}  // namespace ascend_reduce::kernel::arg
