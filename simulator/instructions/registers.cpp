// The calls that write and read the registers of the vector pipe and of the copies.
#include "instructions/call.h"

namespace ascend_sim {
namespace {

IssuePoint ChangeMode(Core& core, Site site) {
  core.Issue(Instruction(Op::kSetMode, site));
  return {site, core.Issued()};
}

template <class Register, class Value>
void SetRegister(Register Registers::* which, Value value, Site site) {
  OnCore([&](Core& core) {
    core.registers.*which = value;
    ChangeMode(core, site);
  });
}

}  // namespace

void SetCounterMode(bool on, Site site) {
  OnCore([&](Core& core) {
    core.registers.counterMode = on;
    core.registers.counterModeSet = ChangeMode(core, site);
  });
}

void SetMask(uint64_t high, uint64_t low, Site site) {
  OnCore([&](Core& core) {
    core.registers.mask = Mask{high} << 64 | low;
    ChangeMode(core, site);
  });
}

void SetAtomic(Atomic atomic, Type type, Site site) {
  OnCore([&](Core& core) {
    core.registers.atomic = atomic;
    core.registers.atomicType = type;
    core.registers.atomicSet = ChangeMode(core, site);
  });
}

void SetPadValue(uint64_t bits, Site site) { SetRegister(&Registers::padValue, bits, site); }
void SetDeqScale(uint64_t bits, Site site) { SetRegister(&Registers::deqScale, bits, site); }
void SetCompareMask(Local bits, Site site) { SetRegister(&Registers::compareMask, bits, site); }

Local CompareMask(Site site) {
  return OnCore([&](Core& core) {
    if (core.registers.compareMask) return *core.registers.compareMask;
    core.Fail(FaultKind::kUninitialized, Op::kReadResult, site,
              "the compare-mask register is read, but this kernel has not written it",
              "a device keeps the previous kernel's bits; call SetCmpMask, or Compare without a destination, first.");
    // The kernel goes on with whatever the last block of the unified buffer holds.
    return Local(kUbBytes - kBlockBytes, kUbBytes - kBlockBytes, kUbBytes);
  });
}

void ReadSizeNeverGiven(Site site) {
  OnCore([&](Core& core) {
    core.Fail(
        FaultKind::kUninitialized, Op::kReadResult, site, "GetSize is called on a GlobalTensor that was given no size",
        "pass the size to SetGlobalBuffer. Without it, only the vendor's CPU build gives 0; a device gives any value.");
  });
}

}  // namespace ascend_sim
