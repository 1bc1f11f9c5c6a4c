#include "instructions/call.h"

#include <algorithm>

#include "instructions/sync.h"

namespace ascend_sim {
namespace {

constexpr uint32_t kMaskBits = 8 * sizeof(Mask);

uint64_t Offset(const Allocation& allocation, const Region& region) {
  return region.address - reinterpret_cast<uint64_t>(allocation.data);
}

bool Holds(const Allocation& allocation, const Region& region) {
  const uint64_t offset = Offset(allocation, region);
  return offset <= allocation.bytes && region.end - region.address <= allocation.bytes - offset;
}

// Returns the allocation whose bounds apply to `region`. That is one which contains `origin`, or else one which
// contains the region's first byte, or else one which ends at `origin`.
const Allocation* Owner(const std::vector<Allocation>& memory, uint64_t origin, const Region& region) {
  const Allocation* owner = nullptr;
#pragma GCC unroll 2
  for (const uint64_t probe : {origin, region.address}) {
    for (const Allocation& allocation : memory) {
      const auto begin = reinterpret_cast<uint64_t>(allocation.data);
      if (probe - begin >= allocation.bytes) continue;
      if (Holds(allocation, region)) return &allocation;
      owner = &allocation;
    }
    if (owner != nullptr) return owner;
  }
  for (const Allocation& allocation : memory) {
    if (origin == reinterpret_cast<uint64_t>(allocation.data) + allocation.bytes) return &allocation;
  }
  return nullptr;
}

}  // namespace

void InstructionBuilder::DecodeAndIssue(Core& core, const VectorCall& call, const Local* bits, Decode decode) {
  InstructionBuilder builder(core, call);
  if (UsesCache(core)) builder.cacheKey_ = &call;
  if (bits != nullptr) builder.bits_ = *bits;
  decode(builder, call, builder.bits_);
}

// The vendor's library turns a mask that is a number of lanes into that many bits, whatever the mode is.
void InstructionBuilder::CheckLaneCount(uint64_t lanes, uint32_t perRepeat) {
  const auto given = static_cast<int64_t>(lanes);
  if (core.registers.counterMode && lanes > 1) {
    Fail(FaultKind::kBadParameter, Text("in counter mode, the mask ", given, " does not mean ", given, " elements"),
         "the call sets that many bits, and a device reads them as the count. Use the call's form with a count, or "
         "SetVectorMask<T, MaskMode::COUNTER> and isSetMask = false.");
  }
  if (lanes <= perRepeat) return;
  const std::string headline = Text("the mask is ", given, ", but must be from 0 to ", perRepeat);
  const char* help = "a mask counts the lanes of one repeat; use more repeats, or the call's form with a count.";
  // A larger mask means a whole repeat. But WholeReduceMax and its kin make their bits in a way that overflows.
  if (lanes > (Info(instruction.op).flow == Flow::kReduceRepeat ? kMaskBits : INT32_MAX))
    Fail(FaultKind::kBadParameter, headline, help);
  cacheKey_ = nullptr;
  core.Warn(FaultKind::kBadParameter, instruction.op, instruction.site, headline, help);
}

Lanes InstructionBuilder::ApplyMaskRegister(const Extent& extent, uint32_t perRepeat) {
  Registers& registers = core.registers;
  if (extent.form == Extent::kCurrent) {
    cacheKey_ = nullptr;
    if (registers.mask == kInheritedMask) {
      const std::string headline = "the call uses the mask register, which this kernel has not set";
      const std::string help =
          "a device keeps the previous kernel's mask; call SetVectorMask, or InitSocState() at the start of a kernel "
          "that has no TPipe.";
      // Without a count, the call cannot go on.
      if (registers.counterMode) Fail(FaultKind::kUninitialized, headline, help);
      core.Record(FaultKind::kUninitialized, instruction.op, instruction.site, headline, help);
      registers.mask = ~Mask{0};
    }
  } else if (extent.form == Extent::kBits) {
    registers.mask = Mask{extent.high} << 64 | extent.low;
    if (!registers.counterMode && (registers.mask & ~FirstLanes(perRepeat)) != 0) {
      cacheKey_ = nullptr;
      core.Warn(FaultKind::kBadParameter, instruction.op, instruction.site,
                Text("the mask has bits beyond the ", perRepeat, " lanes of a repeat"),
                "they have no effect; the documents ask for a mask[1] of 0 for 32-bit elements.");
    }
  } else if (extent.form == Extent::kLanes) {
    CheckLaneCount(extent.low, perRepeat);
    registers.mask = FirstLanes(static_cast<uint32_t>(std::min<uint64_t>(extent.low, kMaskBits)));
  }
  if (registers.counterMode) {
    RequireRange("the count in the mask register", static_cast<int64_t>(registers.mask), 0, INT32_MAX);
    return Lanes::Counted(static_cast<uint32_t>(registers.mask), perRepeat);
  }
  RequireRange("the repeat count", extent.repeats, 0, kMaxRepeats);
  const Mask mask = registers.mask & FirstLanes(perRepeat);
  const uint32_t count = LanesUpToHighest(mask);
  return {static_cast<uint32_t>(extent.repeats), count, count, mask, (mask & (mask + 1)) != 0, false};
}

Region InstructionBuilder::GlobalRows(const Global& at, uint64_t rows, uint64_t bytes, uint64_t pitch,
                                      uint32_t alignment, bool write) const {
  DeviceMemory* const device = core.Device();
  const int window = device != nullptr ? device->WindowAt(at.origin) : -1;
  const Global now = core.Translated(at);
  Region region = Rows(Space::kGlobal, now.address, rows, bytes, pitch, SizeOf(instruction.type));
  const std::vector<Allocation>& memory = core.GetLaunch().memory;
  const Allocation* owner = window >= 0 ? &memory[window] : Owner(memory, now.origin, region);
  if (device != nullptr && !write && (owner == nullptr || (owner == &device->Constants() && !Holds(*owner, region)))) {
    core.RunAlone();
    owner = device->ExtendConstants(now.origin, region.end) ? &device->Constants() : nullptr;
  }
  if (owner == nullptr || !Holds(*owner, region) || (Offset(*owner, region) & (alignment - 1)) != 0 ||
      (write && owner->role == Role::kInput)) {
    FailGlobal(owner, region, alignment, write);
  }
  region.allocation = static_cast<uint16_t>(owner - memory.data());
  // A plain pointer of another core may be about to read these bytes; see Core::ShowLoaded.
  if (write && device != nullptr && bytes <= kMaxPollBytes && device->IsReadByPointer(region.allocation) &&
      core.RunAlone())
    device->Follow(region);
  return region;
}

void InstructionBuilder::FailGlobal(const Allocation* owner, const Region& region, uint32_t alignment,
                                    bool write) const {
  const char* verb = write ? "writes" : "reads";
  if (owner == nullptr || owner->data == nullptr) {
    Fail(FaultKind::kOutOfBounds, Text("the call ", verb, " global memory that belongs to no argument"),
         "check that SetGlobalBuffer was called, and the offset that it was given. An optional input that is absent "
         "has a null pointer.");
  }
  const std::string place = DescribeGlobal(*owner, region.address, region.end);
  if (!Holds(*owner, region) && owner->role == Role::kWorkspace && core.GetLaunch().isOperator) {
    Fail(
        FaultKind::kOutOfBounds, Text("the call ", verb, " outside the workspace"),
        Text("the tiling function has asked for a workspace that leaves ", owner->bytes,
             " bytes to the kernel. Set "
             "GetWorkspaceSizes(1)[0] to GetLibApiWorkSpaceSize() plus all that the kernel uses, or check the offset."),
        place);
  }
  if (!Holds(*owner, region)) {
    Fail(FaultKind::kOutOfBounds, Text("the call ", verb, " outside an argument in global memory"),
         "check the offset and the length; DataCopyPad moves a tail that is not whole blocks.", place);
  }
  if (Offset(*owner, region) % alignment != 0) {
    Fail(FaultKind::kMisaligned, Text("the global address is not a multiple of the element's ", alignment, " bytes"),
         "offset the tensor by whole elements, or use DataCopyPad.", place);
  }
  Fail(FaultKind::kBadParameter, "the call writes to an input",
       Text("write to an output or to the workspace. If it is meant to change in place, ",
            core.GetLaunch().isOperator
                ? Text("list it as an output in the OpDef too, or give load_op in_place=[\"", owner->name, "\"].")
                : "pass an array that is writable."),
       place);
}

void RefuseCall(Op op, const char* headline, const char* help, Site site) {
  OnCore([&](Core& core) { core.Fail(FaultKind::kBadParameter, op, site, headline, help); });
}

void WarnOfCall(Op op, const char* headline, const char* help, Site site) {
  OnCore([&](Core& core) { core.Warn(FaultKind::kBadParameter, op, site, headline, help); });
}

void AssumeVectorOrder(Core& core, Pipe after, Site site) {
  if (core.Checker() == nullptr) return;
  const auto show = [&](Op op, Pipe pipe, Pipe otherPipe, int32_t flag) {
    core.Checker()->OnInstruction(SyncInstruction(op, pipe, otherPipe, flag, site));
  };
  if (after == Pipe::kV) return show(Op::kPipeBarrier, Pipe::kV, Pipe::kS, 0);
  const int32_t flag = UnreservedFlag(core, {after, Pipe::kV}, site);
  show(Op::kSetFlag, after, Pipe::kV, flag);
  show(Op::kWaitFlag, Pipe::kV, after, flag);
}

void AssumeVectorOrder(Pipe after, Site site) {
  OnCore([&](Core& core) { AssumeVectorOrder(core, after, site); });
}

void InstructionBuilder::FailBounds(const char* name, uint64_t begin, uint64_t end, const Local& buffer) const {
  if (buffer.end == 0) {
    Fail(FaultKind::kOutOfBounds, Text(name, " is a tensor with no buffer"),
         "give its queue or TBuf to InitBuffer first.");
  }
  Fail(FaultKind::kOutOfBounds, Text(name, " reaches outside its buffer"),
       "check the offset, the count and the strides, or make the buffer larger.",
       core.DescribeLocal(begin, end, buffer.begin));
}

void InstructionBuilder::FailAlignment(const char* name, uint64_t begin, uint64_t end, uint32_t alignment) const {
  Fail(FaultKind::kMisaligned, Text(name, " does not start on a multiple of ", alignment, " bytes"),
       Text("round its offset, or the pitch of its rows, up to ", alignment, " bytes."),
       core.DescribeLocal(begin, end));
}

void InstructionBuilder::FailRange(const char* name, int64_t value, int64_t lowest, int64_t highest) const {
  Fail(FaultKind::kBadParameter, Text(name, " is ", value, ", but must be from ", lowest, " to ", highest),
       "a device does not check this and uses the low bits; split the work into several calls.");
}

void InstructionBuilder::FailMaskedLanes(const char* name, uint64_t begin, uint64_t end) const {
  Fail(FaultKind::kOutOfBounds, Text("masked-off lanes of ", name, " lie beyond the unified buffer"),
       "a device may trap on them; keep all eight blocks of each repeat inside it.", core.DescribeLocal(begin, end));
}

}  // namespace ascend_sim
