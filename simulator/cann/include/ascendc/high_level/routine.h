// What every high-level call does first and last, and the checks of its arguments.
#pragma once

#include "ascendc/lanewise.h"
#include "ascendc/pools.h"
#include "ascendc/system.h"

namespace AscendC::detail {

using Scratch = LocalTensor<uint8_t>;

// A call that is given no scratch uses the part of the unified buffer that has not been allocated.
inline Scratch FreeMemory() {
  Scratch free;
  PopStackBuffer<uint8_t, TPosition::LCM>(free);
  return free;
}

template <class T>
constexpr uint32_t kPerBlock = ascend_sim::kBlockBytes / sizeof(T);
template <class T>
constexpr uint32_t kPerRepeat = ascend_sim::kRepeatBytes / sizeof(T);

// Reads an element that the vector pipe has written. Later vector work comes after the read.
template <class T>
T ReadResult(const LocalTensor<T>& tensor, Site site) {
  Order<HardEvent::V_S>(site);
  const T value = tensor.GetValue(0, site);
  Order<HardEvent::S_V>(site);
  return value;
}

// The first `count` elements of a tensor, as a range of addresses. It ends with the tensor's buffer, so that a count
// which is too large is reported as such, and not as an overlap.
struct Span {
  template <class T>
  Span(const LocalTensor<T>& tensor, uint64_t count)
      : begin(tensor.At().address), end(Std::min(begin + (count * sizeof(T)), tensor.At().end)) {}

  bool Overlaps(const Span& other) const { return Std::max(begin, other.begin) < Std::min(end, other.end); }

  uint64_t begin;
  uint64_t end;
};

// One running call. Like CANN's, it leaves the mask in normal mode with all lanes on.
class Routine {
 public:
  Routine(const char* name, Site line) : site(line), name_(name) {
    SetMaskNorm(site);
    Barrier();
  }
  Routine(const Routine&) = delete;
  Routine& operator=(const Routine&) = delete;
  ~Routine() {
    SetMaskNorm(site);
    ResetMask(site);
  }

  void Barrier() const { PipeBarrier<PIPE_V>(site); }

  void Require(bool holds, const char* rule) const {
    if (!holds) Refuse("see the call's constraints in CANN's documents.", "%s requires that %s", name_, rule);
  }

  void RequireScratch(const Scratch& scratch, uint32_t bytes) const {
    if (scratch.GetSize() >= bytes) return;
    Refuse(
        "pass a larger sharedTmpBuffer. Without one, the call uses the part of the unified buffer that is not "
        "allocated.",
        "%s needs at least %u bytes of scratch, and has %u", name_, bytes, scratch.GetSize());
  }

  void RequireApart(const Span& dst, const Span& src) const {
    Require(!dst.Overlaps(src), "the destination does not overlap a source");
  }
  void RequireSameOrApart(const Span& dst, const Span& src) const {
    Require(dst.begin == src.begin || !dst.Overlaps(src), "the destination does not overlap a source in part");
  }
  template <class... Operands>
  void RequireOwnScratch(const Span& used, const Operands&... operands) const {
    Require((!used.Overlaps(operands) && ...), "the scratch does not overlap a source or the destination");
  }

  const Site site;

 private:
  template <class... Values>
  [[gnu::noinline]] void Refuse(const char* help, const char* format, Values... values) const {
    char headline[160];
    __builtin_snprintf(headline, sizeof(headline), format, values...);
    RefuseCall(Op::kScalarOp, headline, help, site);
  }

  const char* name_;
};

}  // namespace AscendC::detail
