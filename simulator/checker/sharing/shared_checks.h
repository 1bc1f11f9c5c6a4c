// The fast path `shared_checks`. Most cores of a launch issue the same instructions on their unified buffers, and
// differ only in their data and their global addresses. The outcome of LocalChecks depends only on those instructions,
// and on the few values that go through OperandValues. So it is computed once for all such cores of a host thread.
//
// A core *follows* the thread's transcript for as long as its instructions and those values match, and skips
// LocalChecks. At the first difference it *catches up*: it runs LocalChecks on the steps that it has followed. Its
// state is then exactly what it would be without this fast path. It goes on to *record* a new branch, until it has a
// fault.
//
// Global memory is checked for each core. Nothing is kept from one launch to the next.
#pragma once

#include <vector>

#include "checker/local_checks.h"
#include "checker/sharing/transcript.h"

namespace ascend_sim::checker {

class SharedChecks {
 public:
  explicit SharedChecks(LocalChecks& local) : local_(local) {}

  // `transcript` may be null.
  void Start(CoreState& core, Transcript* transcript);
  void Finish();

  // Call this before LocalChecks::OnSync, which always runs, because the checks of global memory need it too.
  [[gnu::always_inline]] void OnSync(const Instruction& sync) {
    if (transcript_ == nullptr) return;
    const uint64_t key = KeyOfSync(sync);
    if (next_ == nullptr || next_->key != key || next_->number != core_->Issued()) return OnOtherSync(key);
    ++next_;
  }

  // Calls `check`, which does the local checks of the instruction, unless another core has passed them. `kind` is
  // Step::kAccess or Step::kSteering.
  template <class Check>
  [[gnu::always_inline]] void OnAccess(const Instruction& instruction, uint64_t kind, const Check& check) {
    if (transcript_ == nullptr) return check();
    const CheckCache* const cache = instruction.checkCache;
    if (next_ != nullptr && cache != nullptr && next_->key == cache->serial && next_->usedCount == 0 &&
        IsHere(*next_, instruction)) {
      ++next_;
    } else if (!BeginStep(instruction, kind)) {
      check();
      if (transcript_ != nullptr) EndStep(instruction);
    }
  }

  // Makes this core do all its checks itself. Call it before anything else uses LocalChecks::propagation, and before
  // the core waits for another, since its thread then goes on to other cores. Later cores would only get as far as this
  // one, so they do not follow either.
  void Abandon() {
    if (transcript_ != nullptr) CatchUpAndAbandon();
  }

 private:
  // A Gather of this core whose step has a GatherSource.
  struct OwnGather {
    uint64_t number;
    uint32_t source;
    Range span;  // the bounds of what it has read
  };
  // This core has followed the steps [begin, end).
  struct Run {
    const Step* begin;
    const Step* end;
  };

  static uint64_t KeyOfSync(const Instruction& sync) {
    return Step::kSync | static_cast<uint64_t>(sync.op) | static_cast<uint64_t>(sync.pipe) << 8 |
           static_cast<uint64_t>(sync.otherPipe) << 16 | uint64_t{sync.flag} << 24 | uint64_t{sync.mode} << 32;
  }
  static Instruction SyncOfKey(uint64_t key);
  bool IsHere(const Step& step, const Instruction& instruction) const {
    return step.number == core_->Issued() && step.site.line == instruction.site.line &&
           step.site.file == instruction.site.file &&
           step.site.callers == __atomic_load_n(&instruction.site.callers, __ATOMIC_RELAXED);  // see CopySite
  }

  // Moves past the next step, or past one of its alternatives, if it matches. Otherwise, it starts to record.
  template <class Predicate>
  bool Follow(const Predicate& matches);
  bool Matches(const Step& step, const Instruction& instruction, uint64_t kind);
  bool UsesSameValues(const Step& step, const Instruction& instruction);
  bool GathersSafely(const GatherSource& source, const Instruction& gather);

  void OnOtherSync(uint64_t key);
  // Returns true if it has followed a step. Otherwise the instruction must be checked.
  bool BeginStep(const Instruction& instruction, uint64_t kind);
  void EndStep(const Instruction& instruction);
  void AddStep();
  void DescribeGatherSource(const Instruction& gather);

  void CatchUp();
  void Replay(const Step& step, const OwnGather*& gather);
  void CatchUpAndAbandon();

  LocalChecks& local_;
  CoreState* core_ = nullptr;
  Transcript* transcript_ = nullptr;  // null if this core neither follows nor records
  const Step* next_ = nullptr;        // null unless it follows
  std::vector<Run> followed_;         // The last one ends at next_.
  std::vector<OwnGather> gathers_;
  Step recorded_;  // the step that is being checked
};

}  // namespace ascend_sim::checker
