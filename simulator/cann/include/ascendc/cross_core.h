// Synchronises cores. Except for the cross-core flags, the calls use words of global memory, which must start as zeros.
// They are built from uncached scalar reads and writes, so they need none of the unified buffer that the device's
// version borrows.
#pragma once

#include "ascend_sim/cross_core.h"
#include "ascendc/sync.h"
#include "ascendc/system.h"

namespace AscendC {

template <uint8_t mode, pipe_t pipe>
void CrossCoreSetFlag(int64_t id, ASCEND_SIM_SITE) {
  static_assert(pipe != PIPE_S && pipe != PIPE_ALL, "CrossCoreSetFlag takes neither PIPE_S nor PIPE_ALL");
  ascend_sim::CrossCoreSet(mode, static_cast<ascend_sim::Pipe>(pipe), id, site);
}

// On an Atlas A2 the wait stops every pipe, whatever the template's arguments are.
template <uint8_t mode = 0, pipe_t pipe = PIPE_S>
void CrossCoreWaitFlag(int64_t id, ASCEND_SIM_SITE) {
  ascend_sim::CrossCoreWait(id, site);
}

template <class T>
T ReadGmByPassDCache(__gm__ T* address, ASCEND_SIM_SITE) {
  static_assert(std::is_integral_v<T>, "ReadGmByPassDCache takes only integers");
  const auto at = reinterpret_cast<uint64_t>(address);
  return static_cast<T>(ascend_sim::GetValue(ascend_sim::TypeOf<T>(), ascend_sim::Global{at, at, true}, site));
}

template <class T>
void WriteGmByPassDCache(__gm__ T* address, T value, ASCEND_SIM_SITE) {
  static_assert(std::is_integral_v<T>, "WriteGmByPassDCache takes only integers");
  const auto at = reinterpret_cast<uint64_t>(address);
  ascend_sim::SetValue(ascend_sim::TypeOf<T>(), ascend_sim::Global{at, at, true}, ascend_sim::ToBits(value), site);
}

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

// The scalar pipe's own accesses are already made in order here.
template <MemDsbT memory>
void DataSyncBarrier(ASCEND_SIM_SITE) {
  ascend_sim::ScalarOp(site);
}

namespace detail {

// Words that lie `pitch` words apart.
class FlagWords {
 public:
  FlagWords(const GlobalTensor<int32_t>& first, uint32_t pitch, ascend_sim::Site site)
      : first_(first), pitch_(pitch), site_(site) {}
  FlagWords(const GlobalTensor<int32_t>& first, ascend_sim::Site site)
      : FlagWords(first, ONE_BLK_SIZE / sizeof(int32_t), site) {}

  int32_t Read(uint64_t index) const { return static_cast<int32_t>(ascend_sim::GetValue(kType, At(index), site_)); }
  void Write(uint64_t index, int32_t value) const { ascend_sim::SetValue(kType, At(index), value, site_); }

  // Waits for `expected`, and leaves `value` in its place.
  void Swap(uint64_t index, int32_t expected, int32_t value) const {
    while (Read(index) != expected) {
    }
    Write(index, value);
  }

  void AwaitAll(uint64_t count, int32_t atLeast) const {
    for (uint64_t index = 0; index < count;) index += Read(index) >= atLeast ? 1 : 0;
  }

 private:
  static constexpr ascend_sim::Type kType = ascend_sim::Type::kInt32;

  ascend_sim::Global At(uint64_t index) const {
    ascend_sim::Global at = first_[index * pitch_].At();
    at.bypassesCache = true;
    return at;
  }

  GlobalTensor<int32_t> first_;
  uint32_t pitch_;
  ascend_sim::Site site_;
};

}  // namespace detail

template <bool isAIVOnly = true>
void IBSet(const GlobalTensor<int32_t>& words, const LocalTensor<int32_t>& /*scratch*/, int32_t block, int32_t event,
           ASCEND_SIM_SITE) {
  PipeBarrier<PIPE_ALL>(site);
  detail::FlagWords(words, site).Swap((GetBlockNum() * event) + block, 0, 1);
}

template <bool isAIVOnly = true>
void IBWait(const GlobalTensor<int32_t>& words, const LocalTensor<int32_t>& /*scratch*/, int32_t block, int32_t event,
            ASCEND_SIM_SITE) {
  detail::FlagWords(words, site).Swap((GetBlockNum() * event) + block, 1, 0);
  PipeBarrier<PIPE_ALL>(site);
}

template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<int32_t>& words, const LocalTensor<int32_t>& /*scratch*/, int32_t usedCores = 0,
             ASCEND_SIM_SITE) {
  const detail::FlagWords rounds(words, site);
  PipeBarrier<PIPE_ALL>(site);
  const int32_t round = rounds.Read(GetBlockIdx()) + 1;
  rounds.Write(GetBlockIdx(), round);
  rounds.AwaitAll(usedCores != 0 ? usedCores : GetBlockNum(), round);
  PipeBarrier<PIPE_ALL>(site);
}

// These three pass a token from block to block. Block 0's word is 1 while another block has the token. Any other
// block's word is 1 when it is that block's turn.
inline void InitDetermineComputeWorkspace(GlobalTensor<int32_t>& words, LocalTensor<int32_t>& /*scratch*/,
                                          ASCEND_SIM_SITE) {
  for (int64_t block = 0; GetBlockIdx() == 0 && block < GetBlockNum(); ++block)
    detail::FlagWords(words, site).Write(block, 0);
  PipeBarrier<PIPE_ALL>(site);
}

inline void WaitPreBlock(GlobalTensor<int32_t>& words, LocalTensor<int32_t>& /*scratch*/, ASCEND_SIM_SITE) {
  const int32_t turn = GetBlockIdx() == 0 ? 0 : 1;
  detail::FlagWords(words, site).Swap(GetBlockIdx(), turn, 1 - turn);
  PipeBarrier<PIPE_ALL>(site);
}

inline void NotifyNextBlock(GlobalTensor<int32_t>& words, LocalTensor<int32_t>& /*scratch*/, ASCEND_SIM_SITE) {
  const int64_t next = (GetBlockIdx() + 1) % GetBlockNum();
  PipeBarrier<PIPE_ALL>(site);
  detail::FlagWords(words, site).Write(next, next == 0 ? 0 : 1);
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE };

// One group of cores waits until all of another have arrived. Each member counts its rounds in a word of its own.
template <PipeMode mode>
class GroupBarrier {
 public:
  GroupBarrier(GM_ADDR workspace, uint32_t arrivers, uint32_t waiters) : arrivers_(arrivers), waiters_(waiters) {
    words_.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(workspace));
  }

  void Arrive(uint32_t index, ASCEND_SIM_SITE) {
    if (arrived_ > 0) Waits(site).AwaitAll(waiters_, arrived_);
    detail::Order<HardEvent::MTE3_S>(site);
    Arrivals(site).Write(index, ++arrived_);
  }

  void Wait(uint32_t index, ASCEND_SIM_SITE) {
    Arrivals(site).AwaitAll(arrivers_, ++waited_);
    Waits(site).Write(index, waited_);
  }

  uint64_t GetWorkspaceLen() const { return (arrivers_ > waiters_ ? arrivers_ : waiters_) * kPitch * sizeof(int32_t); }

 private:
  static constexpr uint32_t kPitch = 128;

  detail::FlagWords Arrivals(ascend_sim::Site site) const { return {words_, kPitch, site}; }
  detail::FlagWords Waits(ascend_sim::Site site) const { return {words_[kPitch / 2], kPitch, site}; }

  GlobalTensor<int32_t> words_;
  uint32_t arrivers_;
  uint32_t waiters_;
  int32_t arrived_ = 0;
  int32_t waited_ = 0;
};

// These let one launch overlap the next. Here a launch ends before the next starts.
template <pipe_t pipe = PIPE_MTE3>
void SetNextTaskStart() {}
template <bool force = false>
void WaitPreTaskEnd() {}

}  // namespace AscendC
