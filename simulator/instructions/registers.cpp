// The calls that write and read the registers of the vector pipe and of the copies.
#include "instructions/registers.h"

#include <cstring>

namespace ascend_sim {
namespace {

constexpr uint64_t kCounterModeBit = uint64_t{1} << 56;

IssuePoint ChangeMode(Core& core, Site site, bool ofMask = false) {
  Instruction instruction(Op::kSetMode, site);
  instruction.mode = ofMask ? 1 : 0;
  core.Issue(instruction);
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
    core.registers.counterModeSet = ChangeMode(core, site, true);
  });
}

void SetMask(uint64_t high, uint64_t low, Site site) {
  OnCore([&](Core& core) {
    core.registers.mask = Mask{high} << 64 | low;
    ChangeMode(core, site, true);
  });
}

void SetAtomicOperation(Atomic atomic, Site site) {
  OnCore([&](Core& core) {
    core.registers.atomic = atomic;
    if (atomic == Atomic::kNone) core.registers.atomicType.reset();
    core.registers.atomicSet = ChangeMode(core, site);
  });
}

void SetAtomicType(Type type, Site site) { SetRegister(&Registers::atomicType, type, site); }
void SetPadValue(uint64_t bits, Site site) { SetRegister(&Registers::padValue, bits, site); }
void SetDeqScale(uint64_t bits, Site site) { SetRegister(&Registers::deqScale, bits, site); }

void SwapMask(MaskState& state) {
  OnCore([&](Core& core) {
    const Mask mask = std::exchange(core.registers.mask, Mask{state.high} << 64 | state.low);
    state = {static_cast<uint64_t>(mask >> 64), static_cast<uint64_t>(mask),
             std::exchange(core.registers.counterMode, state.counterMode)};
  });
}

void FailInCounterMode(const Core& core, Op op, Site site) {
  core.Fail(FaultKind::kBadParameter, op, site, "this call does not work in counter mode",
            "the vendor's library sets masks for steps of its own, and a device reads their bits as counts.");
}

void RequireNormalMode(Op op, Site site) {
  OnCore([&](Core& core) {
    if (core.registers.counterMode) FailInCounterMode(core, op, site);
  });
}

uint64_t Control(Site site) {
  return OnCore([&](Core& core) {
    core.Issue(Instruction(Op::kScalarOp, site));
    return core.registers.control | (core.registers.counterMode ? kCounterModeBit : 0);
  });
}

void SetControl(uint64_t bits, Site site) {
  OnCore([&](Core& core) {
    constexpr uint64_t kSaturationBits = kKeepsInfinities | uint64_t{1} << 53 | uint64_t{1} << 59;
    if ((bits & kSaturationBits) != kKeepsInfinities) {
      core.Fail(FaultKind::kBadParameter, Op::kSetMode, site, "only the default saturation modes are simulated",
                "keep bit 48 of the control register set, and bits 53 and 59 clear.");
    }
    core.registers.control = bits & ~kCounterModeBit;
    core.registers.counterMode = (bits & kCounterModeBit) != 0;
    core.registers.counterModeSet = ChangeMode(core, site);
  });
}

void SetAddressRegister(uint32_t which, const uint64_t* addresses, Site site) {
  OnCore([&](Core& core) {
    const InstructionBuilder builder(core, Op::kSetMode, site);
    builder.RequireRange("the address register", which, 0, kAddressRegisters - 1);
    for (uint32_t i = 0; i < kAddressesInRegister; ++i) {
      const auto address = static_cast<uint32_t>(addresses[i]);
      builder.Require("an address", Rows(Space::kLocal, address, 1, kBlockBytes, 0, 1), {address, 0, kUbBytes});
      core.registers.blockNumbers[which][i] = static_cast<uint16_t>(address / kBlockBytes);
    }
    core.registers.addressesSet |= 1U << which;
    ChangeMode(core, site);
  });
}

void LoadAddressRegister(uint32_t which, const Local& from, Site site) {
  OnCore([&](Core& core) {
    InstructionBuilder builder(core, Op::kLoadAddresses, site);
    builder.RequireRange("the address register", which, 0, kAddressRegisters - 1);
    auto& numbers = core.registers.blockNumbers[which];
    const Region read = Rows(Space::kLocal, from.address, 1, sizeof(numbers), 0, sizeof(numbers[0]));
    builder.Require("src", read, from, sizeof(numbers));
    std::memcpy(numbers, core.Read(read) + read.address, sizeof(numbers));
    core.registers.addressesSet |= 1U << which;
    builder.Issue({}, {&read, 1});
  });
}

bool AwaitResult(Core& core, uint64_t producer, const char* name, const char* help, Site site) {
  if (producer == 0) {
    core.Record(FaultKind::kUninitialized, Op::kReadResult, site, Text(name, " is read, but nothing has written it"),
                help);
  }
  Instruction instruction(Op::kReadResult, site);
  instruction.scalar = producer;
  core.Issue(instruction);
  return producer != 0;
}

uint64_t ValueOf(Core& core, const Region& region, Op op, const char* outcome, Site site) {
  if (CoreChecker* checker = core.Checker()) checker->RequireInitialized(Instruction(op, site), region, outcome);
  return LoadElement(core.Memory().Bytes() + region.address, region.rowBytes);
}

void ReadSizeNeverGiven(Site site) {
  OnCore([&](Core& core) {
    core.Record(
        FaultKind::kUninitialized, Op::kReadResult, site, "GetSize is called on a GlobalTensor that was given no size",
        "pass the size to SetGlobalBuffer. Without it, only the vendor's CPU build gives 0; a device gives any value.");
  });
}

}  // namespace ascend_sim
