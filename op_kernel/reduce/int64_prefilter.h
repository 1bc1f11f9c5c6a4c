// A short cut through long rows of 64-bit elements. Each element has a float key that may tie with other elements' but
// never contradicts their order, so a row's winner is among those with the best key. One pass folds the keys; then the
// scalar pipe looks up those few elements and compares them exactly. Tiles where that fails are left to the caller.
#pragma once

#include "../common/keys/words.h"
#include "../common/tile/index_math.h"
#include "../common/tile/reduce_vertical.h"
#include "codec.h"

namespace ascend_reduce::kernel::reduce {

template <class T, class Direction>
class Sieve {
 public:
  __aicore__ Sieve(AscendC::TPipe& pipe, const ReducePass& pass, const Words& scratch) {
    if (!pass.sieves) return;
    room_ = As<Key>(WordSpare(scratch, pass.buffers));
    offsets_ = As<int32_t>(Allocate(pipe, kSieveBytes));
    bests_ = As<float>(offsets_[kSieveDepth]);
    hits_ = As<uint64_t>(bests_[2 * kSieveRows]);
    lanes_ = As<float>(hits_[kBlockLanes<uint64_t>]);
    Iota(offsets_, kSieveDepth, kRepeatBytes);
    rest_ = 0;
  }

  // Enters the tile's rows in their task's winners, and gives whether that has settled them all. Such data tends to go
  // on, so after a failure the next few tiles are not tried.
  // Sync: `slot` is ready for the vector pipe. On return that pipe may overwrite it, and the spare room.
  __aicore__ bool Take(const Bytes& slot, const Tile& tile, const Extent& rows) {
    if (tile.first) found_ = 0;
    if (rest_ > 0) {
      --rest_;
      return false;
    }
    const Rows<Key> keys = MakeKeys(slot, rows);
    FindBestKeys(keys, rows);
    bool settled = true;
    for (uint32_t row = 0; settled && row < rows.count; ++row) {
      settled = TakeRow({As<int64_t>(slot)[row * rows.pitch], keys.Row(row), rows.length, row, tile.firstGroup + row});
    }
    SYNC_PIPES(S_V);
    if (!settled) rest_ = kSieveRest;
    return settled;
  }

  // Writes the task's winners to `results`. If it `merges`, those hold the results of the tiles that were not settled.
  // Sync: as if it were vector work, after a barrier.
  __aicore__ void Deliver(const Bytes& results, uint32_t groups, bool merges) const {
    if (found_ == 0) return;
    const auto elements = As<int64_t>(results);
    SYNC_PIPES(V_S);
    for (uint32_t group = 0; group < groups; ++group) {
      if (Found(group) && (!merges || Beats(winners_[group], elements.GetValue(group)))) {
        elements.SetValue(group, winners_[group]);
      }
    }
    SYNC_PIPES(S_V);
  }

 private:
  static constexpr WordOrder kOrder = kWordOrder<T>;
  // The key of an int64 is its rounded value. For the others every word has one, and those of the high words count.
  static constexpr uint32_t kKeysEach = kOrder == WordOrder::kSigned ? 1 : 2;
  static constexpr uint64_t kKeyLanes = kKeysEach == 1 ? ~uint64_t{0} : kOddLanes;
  static constexpr uint32_t kLanes = kRepeatLanes<float>;
  static constexpr uint32_t kPitch = kLanes + kSieveDepth;  // a row's folded keys, then all those of one lane

  // The signed high words of a uint64 are rounded only once they are few.
  using Key = Conditional<kOrder == WordOrder::kUnsigned, int32_t, float>;

  struct Row {
    LocalTensor<int64_t> elements;
    LocalTensor<Key> keys;
    uint32_t length;
    uint32_t index;  // in the tile
    uint32_t group;  // in the task
  };

  // A NaN from Codec is at the winning end.
  __aicore__ static bool Beats(int64_t a, int64_t b) {
    return Direction::kIsMax ? SignedOrder<T>(a) > SignedOrder<T>(b) : SignedOrder<T>(a) < SignedOrder<T>(b);
  }

  __aicore__ bool Found(uint32_t group) const { return (found_ >> group & 1) != 0; }

  // The high word of a double orders like a float as it is, but from 2^1017 on it looks like NaN.
  __aicore__ Rows<Key> MakeKeys(const Bytes& slot, const Extent& rows) const {
    if constexpr (kOrder == WordOrder::kFloat) return {As<Key>(slot), kKeysEach * rows.pitch};
    const Rows<Key> keys{room_, kKeysEach * rows.pitch};
    for (uint32_t row = 0; row < rows.count; ++row) {
      const auto elements = As<int64_t>(slot)[row * rows.pitch];
      if constexpr (kOrder == WordOrder::kUnsigned) {
        FlipTopBit(keys.Row(row), As<Key>(elements), kKeysEach * rows.length);
      } else {
        AscendC::Cast(keys.Row(row), elements, AscendC::RoundMode::CAST_RINT, rows.length);
      }
    }
    return keys;
  }

  __aicore__ static void Round(const LocalTensor<float>& keys, uint32_t count) {
    if constexpr (kOrder == WordOrder::kUnsigned) {
      AscendC::Cast(keys, As<Key>(keys), AscendC::RoundMode::CAST_RINT, count);
      AscendC::PipeBarrier<PIPE_V>();
    }
  }

  // Folds each row's keys onto a repeat, and leaves the best of that, with a lane that holds it, for the scalar pipe.
  __aicore__ void FindBestKeys(const Rows<Key>& keys, const Extent& rows) const {
    FillBits(As<Key>(lanes_), LaneTraits<Key>::template kWorst<Direction>, rows.count * kPitch);
    Accumulate(LanePicker<Key, Direction>(), {As<Key>(lanes_), kPitch}, keys,
               {rows.count, kKeysEach * rows.length, kLanes});
    Round(lanes_, rows.count * kPitch);
    uint64_t mask[2] = {kKeyLanes, 0};
    Direction::BestOfRepeats(bests_, lanes_, mask, rows.count, kPitch / kBlockLanes<float>, 1,
                             AscendC::ReduceOrder::ORDER_VALUE_INDEX);
    SYNC_PIPES(V_S);
  }

  __aicore__ bool TakeRow(const Row& row) {
    const float key = bests_.GetValue(2 * row.index);
    if (IsNan(key)) return false;
    if (Found(row.group) && (Direction::kIsMax ? key < keys_[row.group] : key > keys_[row.group])) return true;
    keys_[row.group] = key;
    if (kOrder == WordOrder::kSigned && IsExactInteger(key)) {
      Enter(row.group, static_cast<int32_t>(key));
      return true;
    }
    // Any lane of the row would do to start with, and one that holds the key saves a turn. But the reduction's index is
    // unspecified among both zeros. Lanes past a short row hold the worst key, which may be the row's best too.
    uint64_t unseen = kKeyLanes & BitsBelow(static_cast<int32_t>(kKeysEach * row.length));
    const bool indexed = kOrder != WordOrder::kFloat || key != 0;
    uint32_t lane = indexed ? As<uint32_t>(bests_).GetValue(2 * row.index + 1) : Lowest(unseen);
    uint32_t budget = kSieveCandidates;
    for (;; lane = Lowest(unseen)) {
      const uint32_t depth = MatchLane(row, key, lane);
      unseen &= hits_.GetValue(0) & ~(uint64_t{1} << lane);
      if (!EnterHits(row, lane, depth, budget)) return false;
      if (unseen == 0) return true;
    }
  }

  // Marks in `hits_` the folded lanes that hold `key`, and then the keys of `lane` that do. Gives the latter's number.
  __aicore__ uint32_t MatchLane(const Row& row, float key, uint32_t lane) const {
    const uint32_t depth = CeilDiv(kKeysEach * row.length - lane, kLanes);
    const LocalTensor<float> folded = lanes_[row.index * kPitch];
    SYNC_PIPES(S_V);
    GatherKeys(folded[kLanes], row, lane, depth);
    AscendC::CompareScalar(As<uint8_t>(hits_), folded, key, AscendC::CMPMODE::EQ, kLanes + RoundUp(depth, kLanes));
    SYNC_PIPES(V_S);
    return depth;
  }

  __aicore__ void GatherKeys(const LocalTensor<float>& dst, const Row& row, uint32_t lane, uint32_t depth) const {
    const LocalTensor<Key> src = kOrder == WordOrder::kSigned ? row.keys : As<Key>(row.elements);
    AscendC::Gather(As<Key>(dst), src, As<uint32_t>(offsets_), lane * sizeof(Key), depth);
    AscendC::PipeBarrier<PIPE_V>();
    if constexpr (kOrder == WordOrder::kUnsigned) Widen<uint32_t>(As<Key>(dst), As<uint8_t>(dst), depth);
    Round(dst, depth);
  }

  __aicore__ bool EnterHits(const Row& row, uint32_t lane, uint32_t depth, uint32_t& budget) {
    for (uint32_t done = 0; done < depth; done += 64) {
      for (uint64_t hits = hits_.GetValue(1 + done / 64) & BitsBelow(depth - done); hits != 0; hits &= hits - 1) {
        if (budget-- == 0) return false;
        Enter(row.group, row.elements.GetValue(((done + Lowest(hits)) * kLanes + lane) / kKeysEach));
      }
    }
    return true;
  }

  __aicore__ void Enter(uint32_t group, int64_t element) {
    if (!Found(group) || Beats(element, winners_[group])) winners_[group] = element;
    found_ |= uint64_t{1} << group;
  }

  __aicore__ static uint32_t Lowest(uint64_t bits) {
    return static_cast<uint32_t>(AscendC::ScalarGetSFFValue<1>(bits));
  }

  LocalTensor<Key> room_;
  Positions offsets_;
  LocalTensor<float> bests_;
  LocalTensor<uint64_t> hits_;
  LocalTensor<float> lanes_;
  uint64_t rest_ = UINT64_MAX;  // tiles until the next try
  uint64_t found_ = 0;          // a bit for each group of the task that has a winner
  int64_t winners_[kSieveGroups];
  float keys_[kSieveGroups];
};

// The other types have no use for one.
struct NoSieve {
  template <class Lanes>
  __aicore__ NoSieve(AscendC::TPipe& /*pipe*/, const ReducePass& /*pass*/, const Lanes& /*scratch*/) {}
  __aicore__ static bool Take(const Bytes& /*slot*/, const Tile& /*tile*/, const Extent& /*rows*/) { return false; }
  __aicore__ static void Deliver(const Bytes& /*results*/, uint32_t /*groups*/, bool /*merges*/) {}
};

template <class T, class Direction>
using SieveFor = Conditional<Element<T>::kCoding == Coding::kWords, Sieve<T, Direction>, NoSieve>;

}  // namespace ascend_reduce::kernel::reduce
