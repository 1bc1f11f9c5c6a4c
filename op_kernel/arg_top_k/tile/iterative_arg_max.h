// Selection for lines so short, or a k so small, that even one Sort32 a line is too much. The lines lie side by side,
// one to a lane. Each of k bouts finds every line's best key, then the first position that has it, and knocks that out.
// Sync: finished on return.
#pragma once

#include "key_builder.h"

namespace ascend_reduce::kernel::top_k {

class IterativeArgMax {
 public:
  // A tile has `length` rows of `pitch` lanes, a multiple of 32. `numbers` holds as many floats, and the grader's work
  // three times that.
  __aicore__ IterativeArgMax(KeyBuilder& grader, const Bytes& numbers, uint32_t length, uint32_t pitch)
      : grader_(grader), numbers_(As<float>(numbers)), length_(length), pitch_(pitch) {}

  // Gives each lane the number of its row. Sync: Run passes a barrier before it reads them.
  __aicore__ void Prepare() const {
    FillBits(numbers_, 0, pitch_);
    ExtendTable(As<int32_t>(numbers_), pitch_, Count(), 1);
    Cast(numbers_, As<int32_t>(numbers_), RoundMode::CAST_NONE, Count());
  }

  // Row r of `winners` gets the positions of the r-th best of the first `lines` lines, and some position in the rest.
  __aicore__ void Run(const Ints& winners, const Bytes& elements, uint32_t lines, uint32_t k) const {
    Digits digits{};
    grader_.Grade(&digits, elements, {length_, pitch_, lines, {}}, 0);
    Floats standing = numbers_;  // infinite once knocked out, since the worst key alone could still tie
    for (uint32_t bout = 0; bout < k; ++bout) {
      const Floats best = As<float>(winners[bout * pitch_]);
      for (uint32_t digit = 0; digit < digits.count; ++digit) {
        if (digit > 0) Keep(Contenders(), digits[digit], grader_.Worst());
        const Floats keys = digit > 0 ? Contenders() : digits.first;
        if (grader_.GetsMax()) {
          MarkBest<Greatest>(best, keys, CMPMODE::EQ);
        } else {
          MarkBest<Least>(best, keys, CMPMODE::EQ);
        }
      }
      Keep(Contenders(), standing, kInfinity);
      if (bout + 1 == k) {
        BestOfLines<Least>(best, Contenders());
        break;
      }
      MarkBest<Least>(best, Contenders(), CMPMODE::GT);
      Keep(Room(2), standing, kInfinity);
      Keep(digits.room, digits.first, grader_.Worst());
      standing = Room(2);
      digits.first = digits.room;
    }
    Cast(winners, As<float>(winners), RoundMode::CAST_RINT, k * pitch_);
    PipeBarrier<PIPE_V>();
  }

 private:
  __aicore__ uint32_t Count() const { return length_ * pitch_; }
  __aicore__ Floats Room(uint32_t index) const { return As<float>(grader_.Work())[index * RoundUp(Count(), kLanes)]; }
  __aicore__ Floats Contenders() const { return Room(1); }

  template <class Direction>
  __aicore__ void BestOfLines(const Floats& best, const Floats& keys) const {
    ReduceStrided(LanePicker<float, Direction>(), {best, pitch_}, {keys, Count()}, {1, Count(), pitch_}, Room(0));
  }

  // Finds each line's best, and marks the keys that compare with it so.
  template <class Direction>
  __aicore__ void MarkBest(const Floats& best, const Floats& keys, CMPMODE mode) const {
    BestOfLines<Direction>(best, keys);
    Combine2D(LanePicker<float, Direction>(), {Room(0), pitch_}, {keys, pitch_}, {best, 0}, length_, pitch_);
    Compare(grader_.Bits(), keys, Room(0), mode, RoundUp(Count(), kLanes));
    PipeBarrier<PIPE_V>();
  }

  // dst = the marked lanes of `src`, and the float with these bits elsewhere.
  __aicore__ void Keep(const Floats& dst, const Floats& src, int32_t otherwise) const {
    Select(dst, grader_.Bits(), src, FloatOf(otherwise), SELMODE::VSEL_TENSOR_SCALAR_MODE, Count());
    PipeBarrier<PIPE_V>();
  }

  KeyBuilder& grader_;
  Floats numbers_;
  uint32_t length_;
  uint32_t pitch_;
};

}  // namespace ascend_reduce::kernel::top_k
