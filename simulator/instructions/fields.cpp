// Reports counts and strides that do not fit their fields.
#include "ascend_sim/fields.h"

#include <algorithm>

#include "instructions/call.h"

namespace ascend_sim {
namespace {

[[noreturn]] void Fail(const Core& core, const std::string& name, int64_t given, int64_t kept, uint32_t bits, Op op,
                       Site site) {
  core.Fail(FaultKind::kBadParameter, op, site,
            Text(name, " is ", given, ", which does not fit its field of ", bits, " bits"),
            Text("a device keeps only the low bits and uses ", kept, "; split the work into several calls."));
}

bool Uses(const Registers& registers, const VectorCall& call, Between between) {
  const Extent& extent = call.extent;
  const uint64_t size = std::max(SizeOf(call.type), SizeOf(call.sourceType));
  if (registers.counterMode && between == Between::kRepeats) {
    const uint64_t count = extent.form == Extent::kCurrent ? static_cast<uint64_t>(registers.mask) : extent.low;
    if (count > kRepeatBytes / size) return true;
  }
  if (between == Between::kRepeats) return extent.repeats > 1;
  // GatherMask ignores its mask outside counter mode.
  const bool oneBlock = extent.form == Extent::kLanes && extent.low <= kBlockBytes / size && call.op != Op::kGatherMask;
  return (extent.repeats != 0 || registers.counterMode) && !oneBlock;
}

}  // namespace

void FailField(const char* name, int64_t given, int64_t kept, uint32_t bits, Op op, Site site) {
  OnCore([&](Core& core) { Fail(core, name, given, kept, bits, op, site); });
}

void FailStrideIfUsed(const char* operand, int64_t given, int64_t kept, uint32_t bits, Between between,
                      const VectorCall& call) {
  OnCore([&](Core& core) {
    if (!Uses(core.registers, call, between)) return;
    Fail(core, Text("the ", between == Between::kBlocks ? "block" : "repeat", " stride of ", operand), given, kept,
         bits, call.op, call.site);
  });
}

}  // namespace ascend_sim
