// The scalar pipe's reads and writes of one element. GetValue, SetValue and plain pointers are built from them.
#pragma once

#include "instructions/call.h"

namespace ascend_sim {

[[gnu::always_inline]] inline Region ElementAt(InstructionBuilder& builder, Type type, Local at, bool /*write*/) {
  builder.instruction.type = builder.instruction.sourceType = type;
  const Region region = Rows(Space::kLocal, at.address, 1, SizeOf(type), 0, SizeOf(type));
  builder.Require("the element", region, at, SizeOf(type));
  return region;
}

[[gnu::always_inline]] inline Region ElementAt(InstructionBuilder& builder, Type type, Global at, bool write) {
  builder.instruction.type = builder.instruction.sourceType = type;
  builder.instruction.bypassesCache = at.bypassesCache;
  return builder.GlobalRows(at, 1, SizeOf(type), 0, SizeOf(type), write);
}

// `Place` is Local or Global.
template <class Place>
[[gnu::always_inline]] inline uint64_t LoadScalar(Core& core, Type type, Place at, Site site) {
  InstructionBuilder builder(core, Op::kGetValue, site);
  Region read = ElementAt(builder, type, at, false);
  builder.Issue({}, {&read, 1});
  if constexpr (std::is_same_v<Place, Global>) core.Follow(read);
  uint64_t bits = core.Memory().Element(read);
  if (CoreChecker* checker = core.Checker()) bits = checker->OnScalarLoad(builder.instruction, bits);
  core.NoteRead(core.WatchKey(read), builder.instruction);
  return bits;
}

// Without `bits`, the element keeps its value, but it counts as written.
template <class Place>
[[gnu::always_inline]] inline void StoreScalar(Core& core, Type type, Place at, std::optional<uint64_t> bits,
                                               Site site) {
  InstructionBuilder builder(core, Op::kSetValue, site);
  const Region write = ElementAt(builder, type, at, true);
  builder.instruction.scalar = bits ? *bits : core.Memory().Element(write);
  builder.Issue({&write, 1}, {});
  if (write.space == Space::kGlobal) core.NoteGlobalWrite();
}

}  // namespace ascend_sim
