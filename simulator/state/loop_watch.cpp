#include "state/loop_watch.h"

#include <unwind.h>

#include <string_view>

namespace ascend_sim {
namespace {

constexpr uint64_t kFirstComparison = 128;  // in visits. Comparing is slow, so it starts late and becomes rarer.
constexpr uint64_t kMaxComparisonGap = 2048;
constexpr uint64_t kLongPollVisits = 6144;
constexpr uint64_t kLongLoopReads = uint64_t{1} << 22;  // for a loop that reads nothing which another core can write
constexpr uint64_t kMaxWaitingGap = 512;

// The DWARF numbers of the registers that keep their values across a call.
#ifdef __x86_64__
constexpr int kSavedRegisters[] = {3, 6, 12, 13, 14, 15};
#else
constexpr int kSavedRegisters[] = {19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 72, 73, 74, 75, 76, 77, 78, 79};
#endif

struct Search {
  const LoopWatch::Read& read;
  uint64_t hash;
};

// The unwinder calls this for each frame. At the kernel's frame, it knows the registers as they were at the call.
_Unwind_Reason_Code HashAtKernel(_Unwind_Context* context, void* argument) {
  Search& search = *static_cast<Search*>(argument);
  if (_Unwind_GetIP(context) != reinterpret_cast<uintptr_t>(search.read.call->returnAddress)) return _URC_NO_REASON;
  const auto* const stack = reinterpret_cast<const char*>(_Unwind_GetCFA(context));
  search.hash = std::hash<std::string_view>()({stack, static_cast<size_t>(search.read.stackTop - stack)}) +
                _Unwind_GetIP(context);
  for (const int number : kSavedRegisters)
    search.hash = (search.hash * 0x9E3779B97F4A7C15) + _Unwind_GetGR(context, number);
  return _URC_END_OF_STACK;
}

uint64_t HashOfState(const LoopWatch::Read& read) {
  Search search = {read, read.issued};  // If the kernel's frame is not found, no two states are the same.
  _Unwind_Backtrace(HashAtKernel, &search);
  return search.hash;
}

}  // namespace

void LoopWatch::Reset() {
  reads_ = anchors_ = pollUntil_ = 0;
  poll_ = Poll::kNo;
  MoveAnchor(UINT64_MAX);
}

// The anchors stay for 1, 2, 1, 4, 1, 2, 1, 8, ... units of reads. So a loop of any length is found, and a short one is
// usually found soon.
void LoopWatch::MoveAnchor(uint64_t address) {
  constexpr uint64_t kUnit = 16;
  ++anchors_;
  anchor_ = address;
  moveAt_ = reads_ + (kUnit << __builtin_ctzll(anchors_));
  firstVisit_ = lastVisit_ = reads_;
  visits_ = longestGap_ = 0;
  compareFrom_ =
      poll_ == Poll::kYes ? kComparedVisits : kFirstComparison;  // A core that has waited may well wait again.
  collecting_ = false;
  instructions_ = 0;
}

LoopWatch::Finding LoopWatch::Examine(const Read& read) {
  if (!collecting_) {
    collecting_ = true;
    shared_ = false;
    hash_ = HashOfState(read) + otherState_;
    startIssued_ = read.issued;
    collected_.clear();
    return Finding::kNothing;
  }
  collected_.push_back(read.address);
  shared_ = shared_ || read.shared;
  if (visits_ < compareFrom_ + kComparedVisits) return Finding::kNothing;
  collecting_ = false;
  if (hash_ == HashOfState(read) + otherState_) return Pause(Poll::kYes, read.issued);
  if (shared_ ? visits_ >= kLongPollVisits : reads_ - firstVisit_ >= kLongLoopReads)
    return Pause(Poll::kPerhaps, read.issued);
  const bool goesOn =
      compareFrom_ == kComparedVisits && poll_ == Poll::kPerhaps && instructions_ == read.issued - startIssued_;
  compareFrom_ += std::clamp(compareFrom_, kFirstComparison, kMaxComparisonGap);
  return goesOn ? Finding::kGoesOn : Finding::kNothing;
}

LoopWatch::Finding LoopWatch::Pause(Poll poll, uint64_t issued) {
  poll_ = poll;
  pausedAt_ = issued;
  instructions_ = issued - startIssued_;
  pollUntil_ = reads_ + collected_.size();
  waitingReads_ = longestGap_ <= kMaxWaitingGap ? reads_ - firstVisit_ : 0;
  polled_.swap(collected_);
  std::sort(polled_.begin(), polled_.end());
  firstVisit_ = reads_;
  visits_ = 0;
  compareFrom_ = kComparedVisits;
  return poll == Poll::kYes ? Finding::kRepeats : Finding::kLong;
}

LoopWatch::Poll LoopWatch::PollOf(uint64_t address, uint64_t loadedAt) const {
  return Polling() && loadedAt > pausedAt_ && std::binary_search(polled_.begin(), polled_.end(), address) ? poll_
                                                                                                          : Poll::kNo;
}

}  // namespace ascend_sim
