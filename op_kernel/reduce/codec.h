// All that a reduction needs to know of an element type: the way into lanes and back, and the picker for those lanes.
// Sync: every call is finished on return, but for Encode, whose slot a flag hands on.
#pragma once

#include "../common/picker.h"
#include "../common/word_keys.h"
#include "../reduce_tiling.h"

namespace ascend_reduce::kernel::reduce {

template <class T, class Direction, Coding kCoding = Element<T>::kCoding>
class Codec {
 public:
  using Lane = LaneOf<T>;
  using Lanes = LocalTensor<Lane>;
  using Picker = LanePicker<Lane, Direction>;

  __aicore__ Codec(const Lanes& scratch, const ReduceBuffers& buffers) : scratch_(scratch), result_(buffers.result) {}

  __aicore__ Picker MakePicker() const { return {}; }

  __aicore__ void FillWorst(const Lanes& dst, uint32_t count) const {
    FillBits(dst, LaneTraits<Lane>::template kWorst<Direction>, count);
  }

  __aicore__ Lanes Decode(const Bytes& tile, uint32_t count, bool /*anyOrder*/) const {
    return Widen<T>(scratch_, tile, count);
  }

  // Where to put the results that are bound for `slot`.
  __aicore__ Lanes Results(const Bytes& slot) const {
    return kCoding == Coding::kNative ? As<Lane>(slot) : scratch_[result_];
  }

  __aicore__ void Encode(const Bytes& slot, uint32_t count) const {
    if constexpr (kCoding != Coding::kNative) Narrow<T>(slot, Results(slot), count);
  }

 private:
  Lanes scratch_;
  uint32_t result_;
};

template <class T, class Direction>
class Codec<T, Direction, Coding::kWords> {
 public:
  using Picker = WordPicker<Direction>;

  __aicore__ Codec(const Words& scratch, const ReduceBuffers& buffers)
      : scratch_(scratch), spare_(scratch[2 * buffers.planeLanes]), buffers_(buffers) {}

  __aicore__ Picker MakePicker() const { return {buffers_.planeLanes, spare_, buffers_.wordSpareBytes}; }

  __aicore__ void FillWorst(const Words& dst, uint32_t count) const {
    const WordPair worst = WorstKey<Direction>(kWordOrder<T>);
    FillBits(dst, worst.low, count);
    FillBits(dst[buffers_.planeLanes], worst.high, count);
  }

  __aicore__ Words Decode(const Bytes& tile, uint32_t count, bool anyOrder) const {
    ToKeys<Direction>(kWordOrder<T>, scratch_, buffers_.planeLanes, tile, count, spare_, anyOrder);
    return scratch_;
  }

  __aicore__ Words Results(const Bytes& /*slot*/) const { return scratch_[buffers_.result]; }

  __aicore__ void Encode(const Bytes& slot, uint32_t count) const {
    FromKeys(kWordOrder<T>, slot, Results(slot), buffers_.planeLanes, count, spare_);
  }

 private:
  Words scratch_;
  Words spare_;
  const ReduceBuffers& buffers_;
};

}  // namespace ascend_reduce::kernel::reduce
