// Comparisons, selection, and the compare register between them.
#include <cstring>

#include "instructions/registers.h"
#include "instructions/vector.h"

namespace ascend_sim {
namespace {

using AscendC::CMPMODE;
using AscendC::SELMODE;

constexpr Local kRegister = {kCompareRegister, kCompareRegister, kCompareRegister + kCompareRegisterBytes};

// As on a device, a comparison ignores the mask, and packs its result bits whatever the destination's strides are.
void DecodeCompare(InstructionBuilder& builder, const VectorCall& call, Local /*bits*/) {
  const uint32_t perRepeat = PerRepeat(SizeOf(call.sourceType));
  if (call.sourceType == Type::kInt32 && static_cast<CMPMODE>(call.mode) != CMPMODE::EQ) {
    builder.Fail(FaultKind::kBadParameter, "int32 can only be compared for equality", "a >= b is Max(a, b) EQ a.");
  }
  const int64_t repeats = call.extent.form == Extent::kCount
                              ? static_cast<int64_t>(call.extent.low >> __builtin_ctz(perRepeat))
                              : call.extent.repeats;
  builder.RequireRange("the repeat count", repeats, 0, kMaxRepeats);
  const Lanes lanes = Lanes::Whole(static_cast<uint32_t>(repeats), perRepeat);
  if (lanes.Empty()) return;
  builder.SetLanes(lanes);
  const Region dst = Rows(Space::kLocal, call.dst.at.address, lanes.repeats, perRepeat / 8, perRepeat / 8, 1);
  builder.Require("dst", dst, call.dst.at);
  Region reads[2];
  Sources(builder, call, lanes, dst, reads);
  builder.Issue({&dst, 1}, {reads, call.sources});
}

// The most repeats whose bits end on a block, for elements of either size.
constexpr uint32_t kRepeatsInPiece = 252;

// A long count takes several instructions.
[[gnu::noinline]] void CompareInPieces(Core& core, VectorCall call) {
  const uint32_t piece = kRepeatsInPiece * PerRepeat(SizeOf(call.sourceType));
  const auto count = static_cast<int64_t>(call.extent.low);
  InstructionBuilder(core, call).RequireRange("the count", count, 0, INT32_MAX);
  for (int64_t left = count; left > 0; left -= piece) {
    call.extent.low = std::min<int64_t>(left, piece);
    InstructionBuilder::IssueCached(core, call, DecodeCompare);
    call.dst.at.address += piece / 8;
    for (Operand& src : call.src) src.at.address += kRepeatsInPiece * kRepeatBytes;
  }
}

void DecodeSelect(InstructionBuilder& builder, const VectorCall& call, Local bits) {
  const auto mode = static_cast<SELMODE>(call.mode);
  if ((mode == SELMODE::VSEL_TENSOR_SCALAR_MODE) != (call.sources == 1)) {
    builder.Fail(FaultKind::kBadParameter, "the mode does not fit the second source",
                 "a scalar goes with VSEL_TENSOR_SCALAR_MODE, and a tensor with the other two modes.");
  }
  const uint32_t perRepeat = PerRepeat(SizeOf(call.type));
  const Lanes lanes = builder.ApplyMask(call.extent, perRepeat);
  if (lanes.Empty()) return;
  builder.SetLanes(lanes);
  builder.instruction.fused = mode != SELMODE::VSEL_CMPMASK_SPR && call.extent.form != Extent::kCurrent;
  const Region dst = builder.Destination(call.dst, SizeOf(call.type), lanes);
  Region reads[3];
  const Lanes bytes = {lanes.repeats, (lanes.count + 7) / 8, (lanes.lastCount + 7) / 8, 0, false, lanes.counted};
  reads[0] = InstructionBuilder::Strided(bits.address, mode == SELMODE::VSEL_CMPMASK_SPR ? 0 : perRepeat / 8,
                                         kBlockBytes, 1, bytes);
  builder.Require("the selection mask", reads[0], bits);
  builder.RequireApart(dst, reads[0]);
  Sources(builder, call, lanes, dst, reads + 1);
  builder.Issue({&dst, 1}, {reads, call.sources + 1U});
}

// Moves 16 bytes between the unified buffer and the register. Their address must be a multiple of `alignment`.
void Move(Core& core, Op op, const Local& at, uint32_t alignment, Site site) {
  InstructionBuilder builder(core, op, site);
  const Region memory = Rows(Space::kLocal, at.address, 1, kCompareRegisterBytes, 0, 1);
  const Region bits = Rows(Space::kLocal, kCompareRegister, 1, kCompareRegisterBytes, 0, 1);
  const bool loads = op == Op::kSetCmpMask;
  builder.Require(loads ? "the selection mask" : "dst", memory, at, alignment);
  if (loads) core.registers.compareWriter = CompareWriter::kInstruction;
  builder.Issue({loads ? &bits : &memory, 1}, {loads ? &memory : &bits, 1});
}

// Returns false, after reporting it, if no instruction of the kernel has written the register last.
bool RequireWritten(Core& core, Op op, Site site) {
  const CompareWriter writer = core.registers.compareWriter;
  if (writer == CompareWriter::kNothing) {
    core.Record(FaultKind::kUninitialized, op, site,
                "the compare-mask register is read, but this kernel has not written it",
                "a device keeps the previous kernel's bits; call SetCmpMask, or Compare without a destination, first.");
  } else if (writer == CompareWriter::kSelect) {
    core.Record(FaultKind::kUninitialized, op, site,
                "the compare-mask register is read after a Select has overwritten it",
                "a Select with a selection mask passes one of its operands in that register; set it again afterwards.");
  }
  return writer == CompareWriter::kInstruction;
}

// Returns the scalar, or the address of the bits, that the register holds for a Select.
std::optional<uint32_t> OperandInRegister(Core& core, uint32_t bytes, Site site) {
  if (core.registers.compareWriter == CompareWriter::kSelect) return core.registers.selectOperand;
  if (!RequireWritten(core, Op::kSelect, site)) return std::nullopt;
  return ValueOf(core, RegisterAt(kCompareRegister, bytes), Op::kSelect, "is the scalar or the address of a Select",
                 site);
}

uint32_t LibraryStart(const Core& core) { return core.GetOptions().chip.ubBytes - kLibraryUbBytes; }

// Writes the 32 elements from which the vendor's library loads the register for a Select.
[[gnu::noinline]] void WriteSelectOperand(Core& core, const VectorCall& select) {
  constexpr uint32_t kElements = 32;
  const uint32_t start = LibraryStart(core);
  if (core.buffers.highest > start) {
    core.Warn(FaultKind::kOutOfBounds, Op::kSelect, select.site,
              "Select writes to the top 8 KiB of the unified buffer, which this kernel has allocated",
              Text("the documents ask to keep the buffers within ", start, " bytes."),
              core.DescribeLocal(start, core.buffers.highest));
  }
  const Type type = select.sources == 1 ? select.type : Type::kUint32;
  const Lanes lanes = Lanes::Whole(1, kElements);
  InstructionBuilder builder(core, Op::kDuplicate, select.site);
  builder.instruction.type = builder.instruction.sourceType = type;
  builder.instruction.scalar = core.registers.selectOperand;
  builder.instruction.fused = true;
  builder.SetLanes(lanes);
  const Region dst = builder.Destination({{start, 0, kUbBytes}}, SizeOf(type), lanes);
  builder.Issue({&dst, 1}, {});
}

[[gnu::noinline]] void SelectByOneRepeatOfBits(Core& core, const VectorCall& call, const Local& bits) {
  Move(core, Op::kSetCmpMask, bits, kBlockBytes, call.site);
  core.IssueSync(Op::kPipeBarrier, Pipe::kV, Pipe::kS, 0, call.site);
  InstructionBuilder::IssueCached<true>(core, call, DecodeSelect, kRegister);
  if (call.extent.form == Extent::kCount) core.IssueSync(Op::kPipeBarrier, Pipe::kV, Pipe::kS, 0, call.site);
}

}  // namespace

void Compare(const VectorCall& call) {
  OnCore([&](Core& core) {
    if (call.extent.form == Extent::kCount && call.extent.low > uint64_t{kRepeatsInPiece} * PerRepeat(sizeof(float)))
      return CompareInPieces(core, call);
    InstructionBuilder::IssueCached(core, call, DecodeCompare);
  });
}

void CompareIntoRegister(const VectorCall& call) {
  OnCore([&](Core& core) {
    InstructionBuilder builder(core, call);
    const Lanes lanes = builder.ApplyMask(call.extent, PerRepeat(SizeOf(call.sourceType)));
    if (lanes.Empty()) return;
    builder.RequireRange("the repeat count of a comparison into the register", lanes.repeats, 0, 1);
    builder.SetLanes(lanes);
    const Region bits = Rows(Space::kLocal, kCompareRegister, 1, kCompareRegisterBytes, 0, 1);
    Region reads[2];
    Sources(builder, call, lanes, bits, reads);
    // The routine reads whole repeats, so it must not read an input in place.
    for (const Region& read : reads) core.Read(read);
    // One of the vendor's samples expects zeros after the 64 bits of a repeat of floats.
    std::memset(core.Memory().Bytes() + kCompareRegister, 0, kCompareRegisterBytes);
    core.registers.compareWriter = CompareWriter::kInstruction;
    builder.Issue({&bits, 1}, {reads, 2});
  });
}

void LoadCompareRegister(const Local& from, Site site) {
  OnCore([&](Core& core) { Move(core, Op::kSetCmpMask, from, kCompareRegisterBytes, site); });
}

void StoreCompareRegister(const Local& to, Site site) {
  OnCore([&](Core& core) {
    RequireWritten(core, Op::kGetCmpMask, site);
    Move(core, Op::kGetCmpMask, to, kCompareRegisterBytes, site);
  });
}

// With a scalar or two tensors, the vendor's library first fills the top of the unified buffer with the scalar or with
// the address of the bits. It loads the register from there, between two barriers. Here all that is one instruction,
// and the top is written only if the kernel may keep data there.
void Select(const VectorCall& call, const Local& bits) {
  OnCore([&](Core& core) {
    const auto mode = static_cast<SELMODE>(call.mode);
    if (mode == SELMODE::VSEL_CMPMASK_SPR) return SelectByOneRepeatOfBits(core, call, bits);
    Registers& registers = core.registers;
    const bool counted = call.extent.form == Extent::kCount;
    if (registers.counterMode && !counted) FailInCounterMode(core, call.op, call.site);
    registers.compareWriter = CompareWriter::kSelect;
    registers.selectOperand = call.sources == 1 ? static_cast<uint32_t>(call.scalar) : bits.address;
    if (core.buffers.topIsPopped || core.buffers.highest > LibraryStart(core)) WriteSelectOperand(core, call);
    // The documents do not promise the barriers. So the mutation run, which tests our own kernels, does without them.
    const bool ordered = core.Checker() != nullptr && core.GetOptions().mutator == nullptr;
    if (ordered) AssumeVectorOrder(core, Pipe::kV, call.site);
    InstructionBuilder::IssueCached<true>(core, call, DecodeSelect, bits);
    if (ordered && counted && call.sources == 2) AssumeVectorOrder(core, Pipe::kV, call.site);
  });
}

void SelectByRegister(const VectorCall& given) {
  OnCore([&](Core& core) {
    VectorCall call = given;
    InstructionBuilder(core, call).RequireRange("the mode", call.mode, 0, 2);
    const auto mode = static_cast<SELMODE>(call.mode);
    Local bits = kRegister;
    if (mode == SELMODE::VSEL_CMPMASK_SPR) {
      RequireWritten(core, call.op, call.site);
    } else if (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE) {
      call.scalar = OperandInRegister(core, SizeOf(call.type), call.site).value_or(0);
      call.sources = 1;
      bits = call.src[1].at;
    } else if (const std::optional<uint32_t> address = OperandInRegister(core, sizeof(uint32_t), call.site)) {
      bits = BufferAt(core, *address);
    } else {
      return;
    }
    InstructionBuilder builder(core, call);
    DecodeSelect(builder, call, bits);
  });
}

}  // namespace ascend_sim
