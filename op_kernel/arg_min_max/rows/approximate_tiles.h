// Searches tiles of rows by rounded keys. The winner by keys is the true one if no other element has its key, or if
// the key is an integer that a float holds exactly. A core that meets any other row leaves the rest of its share to
// an exact pass.
#pragma once

#include "../../common/keys/approximate.h"
#include "../pass_context.h"
#include "row_arg_max.h"

namespace ascend_reduce::kernel::arg {

// Has the calls of ExactTiles. Sync: finished on return, but for the copies out.
template <class T>
class RoundedTiles {
 public:
  using Key = float;
  static constexpr bool kMayFail = true;
  static constexpr uint32_t kStride = kRoundedStride<T>;

  // A key that looks like NaN equals nothing, so its row has no hit.
  __aicore__ explicit RoundedTiles(const PassContext& sweep)
      : sweep_(sweep),
        buffers_(sweep.buffers),
        finder_(sweep.pass, sweep.goal, false, buffers_, kIsSame<T, double>),
        positions_(buffers_.Get<int32_t>(kArgPositions)),
        words_{buffers_.Get<int32_t>(kArgWinners), RoundUp(sweep.pass.slabs, kSplitGranule)} {}

  __aicore__ RowArgMax<Key>& Finder() { return finder_; }

  __aicore__ LocalTensor<Key> KeysOf(const Bytes& elements, uint32_t count) const {
    return RoundKeys<T>(elements, count, buffers_);
  }

  __aicore__ bool Search(const Bytes& elements, uint32_t rows) {
    const ArgPass& pass = sweep_.pass;
    const uint32_t count = (rows - 1) * pass.slabPitch + pass.rows;
    decides_ = decides_ && Decide({PackedKeysOf(elements, count), pass.slabPitch}, rows, pass.rows);
    if (!decides_) {
      if constexpr (kPlanes == 2) {
        return false;
      } else {  // a search of 32-bit integers works with the same tables
        const Rows<int32_t> keys{Widen<T>(buffers_.Get<int32_t>(kArgKeys), elements, count), pass.slabPitch};
        CompareSelectSearch<int32_t>(pass, sweep_.goal, false, buffers_).Find(positions_, keys, rows, pass.rows);
      }
    }
    const Positions offsets = finder_.Exact().ByteOffsets(positions_, rows, sizeof(T));
    for (uint32_t plane = 0; plane < kPlanes; ++plane) {
      AscendC::Gather(words_[plane], As<int32_t>(elements), As<uint32_t>(offsets), plane * sizeof(int32_t), rows);
    }
    AscendC::PipeBarrier<PIPE_V>();
    return true;
  }

  __aicore__ Bytes Winners(uint32_t rows) const {
    if constexpr (kPlanes == 1) return As<uint8_t>(words_.low);
    JoinWords(buffers_.Get(kArgElements), words_.low, words_.gap, rows, buffers_.Get<int32_t>(kArgSpare));
    return buffers_.Get(kArgElements);
  }

  // Whether the keys name every row's winner. If so, it is in kArgPositions.
  __aicore__ bool Decide(const Rows<Key>& keys, uint32_t rows, uint32_t length) {
    const bool quickly = finder_.Find(positions_, keys, rows, length);
    if constexpr (kHasExactKeys<T>) {
      if (small_) small_ = NonePositive(Excess(Doubts(), rows), rows);
      if (small_) return true;
    }
    if (quickly) finder_.Exact().MarkBest(keys, rows, length, false);
    return NonePositive(Rivalry(keys, rows, length), rows);
  }

 private:
  static constexpr uint32_t kPlanes = Keys<T>::kPlanes;

  __aicore__ LocalTensor<float> Doubts() const { return As<float>(words_.low); }

  __aicore__ bool NonePositive(const LocalTensor<float>& lanes, uint32_t rows) const {
    return BitsOfBest(lanes, rows, true, buffers_.Get<float>(kArgSpare)) <= 0;
  }

  // Positive where a row's best key may have been rounded.
  __aicore__ LocalTensor<float> Excess(const LocalTensor<float>& dst, uint32_t rows) const {
    AscendC::Abs(dst, buffers_.Get<float>(kArgRowBest), static_cast<int32_t>(rows));
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Adds(dst, dst, 1 - kExactIntegers, static_cast<int32_t>(rows));
    AscendC::PipeBarrier<PIPE_V>();
    return dst;
  }

  // Positive where a row's first and last hits differ, unless its best key is exact. The hits are marked.
  __aicore__ LocalTensor<float> Rivalry(const Rows<Key>& keys, uint32_t rows, uint32_t length) {
    const auto count = static_cast<int32_t>(rows);
    const LocalTensor<float> doubts = Doubts();
    AscendC::Cast(doubts, positions_, AscendC::RoundMode::CAST_NONE, rows);
    AscendC::Sub(doubts, doubts, finder_.Exact().BestNumbers(keys, rows, length, !sweep_.goal.last), count);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Abs(doubts, doubts, count);
    if constexpr (kHasExactKeys<T>) AscendC::Min(doubts, doubts, Excess(buffers_.Get<float>(kArgSpare), rows), count);
    AscendC::PipeBarrier<PIPE_V>();
    return doubts;
  }

  __aicore__ LocalTensor<Key> PackedKeysOf(const Bytes& elements, uint32_t count) const {
    if constexpr (kStride == 1) return KeysOf(elements, count);
    const LocalTensor<Key> packed = buffers_.Get<Key>(kArgValues);
    TakeEverySecond(packed, KeysOf(elements, count), Parity::kOdd, count);
    AscendC::PipeBarrier<PIPE_V>();
    return packed;
  }

  const PassContext& sweep_;
  const Buffers& buffers_;
  RowArgMax<Key> finder_;
  Positions positions_;
  Planes<int32_t> words_;
  bool decides_ = true;  // until the keys have once left a row of a tile in doubt
  bool small_ = true;    // every best key so far was exact, so ties need no look
};

}  // namespace ascend_reduce::kernel::arg
