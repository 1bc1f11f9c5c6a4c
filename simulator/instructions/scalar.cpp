// The calls that run on the scalar pipe. They access single elements, and read the launch's parameters.
#include <cstring>

#include "instructions/call.h"

namespace ascend_sim {
namespace {

Region Element(InstructionBuilder& builder, Type type, Local at, bool /*write*/) {
  builder.instruction.type = builder.instruction.sourceType = type;
  const Region region = Rows(Space::kLocal, at.address, 1, SizeOf(type), 0, SizeOf(type));
  builder.Require("the element", region, at, SizeOf(type));
  return region;
}

Region Element(InstructionBuilder& builder, Type type, Global at, bool write) {
  builder.instruction.type = builder.instruction.sourceType = type;
  builder.instruction.bypassesCache = at.bypassesCache;
  return builder.GlobalRows(at, 1, SizeOf(type), 0, SizeOf(type), write);
}

template <class Place>
uint64_t Get(Type type, Place at, Site site) {
  return OnCore([&](Core& core) {
    InstructionBuilder builder(core, Op::kGetValue, site);
    const Region read = Element(builder, type, at, false);
    builder.Issue({}, {&read, 1});
    uint64_t bits = core.Memory().Element(read);
    if (CoreChecker* checker = core.Checker()) bits = checker->OnScalarLoad(builder.instruction, bits);
    core.NoteRead(read.address, builder.instruction);
    return bits;
  });
}

template <class Place>
void Set(Type type, Place at, uint64_t bits, Site site) {
  OnCore([&](Core& core) {
    InstructionBuilder builder(core, Op::kSetValue, site);
    const Region write = Element(builder, type, at, true);
    builder.instruction.scalar = bits;
    builder.Issue({&write, 1}, {});
    if (write.space == Space::kGlobal) core.NoteGlobalWrite();
  });
}

}  // namespace

uint64_t GetValue(Type type, Local at, Site site) { return Get(type, at, site); }
uint64_t GetValue(Type type, Global at, Site site) { return Get(type, at, site); }
void SetValue(Type type, Local at, uint64_t bits, Site site) { Set(type, at, bits, site); }
void SetValue(Type type, Global at, uint64_t bits, Site site) { Set(type, at, bits, site); }

void FlushCache(Global at, bool wholeCache, Site site) {
  OnCore([&](Core& core) {
    Instruction instruction(Op::kFlushCache, site);
    instruction.mode = wholeCache ? 1 : 0;
    instruction.scalar = at.address;
    core.Issue(instruction);
    // A build without the checks of plain pointers shows only the flushes of a poll.
    core.NoteRead(~instruction.scalar, instruction);
  });
}

void ScalarOp(Site site) {
  OnCore([&](Core& core) { core.Issue(Instruction(Op::kScalarOp, site)); });
}

void* AnnotationAt(uint64_t address) {
  return OnCore([&](Core& core) -> void* {
    for (auto& [at, note] : core.registers.annotations) {
      if (at == address) return note.data();
    }
    core.registers.annotations.push_front({address, {}});
    return core.registers.annotations.front().second.data();
  });
}

uint64_t InstructionCount() {
  return OnCore([](Core& core) {
    core.loop.NoteOtherState();
    return core.Issued();
  });
}

uint32_t BlockIndex() {
  return OnCore([](Core& core) { return core.Block(); });
}

uint32_t BlockCount() {
  return OnCore([](Core& core) { return core.GetLaunch().blockDim; });
}

uint64_t TilingKey() {
  return OnCore([](Core& core) { return core.GetLaunch().tilingKey; });
}

uint8_t* Workspace() {
  return OnCore([](Core& core) { return static_cast<uint8_t*>(core.GetLaunch().workspace); });
}

void ReadTiling(void* into, const void* tiling, uint64_t bytes, Site site) {
  OnCore([&](Core& core) {
    InstructionBuilder builder(core, Op::kGetValue, site);
    const auto address = reinterpret_cast<uint64_t>(tiling);
    const Region read = builder.GlobalRows({address, address, false}, 1, bytes, 0, 1, false);
    builder.Issue({}, {&read, 1});
    std::memcpy(into, tiling, bytes);
  });
}

void DeclareKernelType(bool mixed) {
  OnCore([&](Core& core) { core.registers.maySyncAll = mixed; });
}

}  // namespace ascend_sim
