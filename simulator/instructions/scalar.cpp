// The calls that run on the scalar pipe. They access single elements, and read the launch's parameters.
#include <cstring>

#include "instructions/scalar.h"

namespace ascend_sim {
namespace {

template <class Place>
uint64_t Get(Type type, Place at, Site site) {
  return OnCore([&](Core& core) { return LoadScalar(core, type, at, site); });
}

template <class Place>
void Set(Type type, Place at, uint64_t bits, Site site) {
  OnCore([&](Core& core) { StoreScalar(core, type, at, bits, site); });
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
    instruction.scalar = core.Translated(at).address;
    core.Issue(instruction);
    // A build without the checks of plain pointers shows only the flushes of a poll.
    core.NoteRead(~at.address, instruction);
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
  return OnCore([](Core& core) {
    const auto host = reinterpret_cast<uint64_t>(core.GetLaunch().workspace);
    DeviceMemory* const device = core.Device();
    return reinterpret_cast<uint8_t*>(device != nullptr ? device->InWindow(host) : host);
  });
}

void ReadTiling(void* into, const void* tiling, uint64_t bytes, Site site) {
  OnCore([&](Core& core) {
    InstructionBuilder builder(core, Op::kGetValue, site);
    const auto address = reinterpret_cast<uint64_t>(tiling);
    const Region read = builder.GlobalRows({address, address, false}, 1, bytes, 0, 1, false);
    builder.Issue({}, {&read, 1});
    std::memcpy(into, reinterpret_cast<const void*>(read.address), bytes);
  });
}

void DeclareKernelType(bool mixed) {
  OnCore([&](Core& core) { core.registers.maySyncAll = mixed; });
}

}  // namespace ascend_sim
