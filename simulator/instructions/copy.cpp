// Copies into, out of and within the unified buffer.
#include "instructions/call.h"

namespace ascend_sim {
namespace {

constexpr int64_t kMaxBursts = 4095;
constexpr int64_t kMaxBurstBytes = 2097151;

// Checks the parameters that all copies have. Returns false if there is nothing to copy.
[[gnu::always_inline]] inline bool Begin(InstructionBuilder& builder, Type type, const Bursts& bursts) {
  builder.instruction.type = builder.instruction.sourceType = type;
  builder.RequireRange("the burst count", static_cast<int64_t>(bursts.count), 0, kMaxBursts);
  builder.RequireRange("the burst length in bytes", static_cast<int64_t>(bursts.bytes), 0, kMaxBurstBytes);
  if ((bursts.bytes & (SizeOf(type) - 1)) != 0) {
    builder.Fail(FaultKind::kBadParameter, Text("a burst of ", bursts.bytes, " bytes is not whole elements"),
                 "DataCopyPad's blockLen counts bytes.");
  }
  return bursts.count != 0 && bursts.bytes != 0;
}

uint64_t WholeBlocks(uint64_t bytes) { return (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes; }

[[gnu::always_inline]] inline Region LocalBursts(const InstructionBuilder& builder, const char* name, const Local& at,
                                                 uint64_t count, uint64_t bytes, uint64_t gap) {
  const Region region =
      Rows(Space::kLocal, at.address, count, bytes, WholeBlocks(bytes) + gap, SizeOf(builder.instruction.type));
  builder.Require(name, region, at);
  return region;
}

Region GlobalBursts(InstructionBuilder& builder, const Global& at, const Bursts& bursts, uint64_t gap, bool write) {
  builder.instruction.bypassesCache = at.bypassesCache;
  return builder.GlobalRows(at, bursts.count, bursts.bytes, bursts.bytes + gap,
                            bursts.anyAddress ? 1 : SizeOf(builder.instruction.type), write);
}

// Records the padding in the instruction. Returns the size of a burst with its padding.
uint64_t Pad(InstructionBuilder& builder, uint64_t bytes, const Pads& pads) {
  const uint32_t size = SizeOf(builder.instruction.type);
  const uint64_t padded = WholeBlocks(bytes + (uint64_t{pads.left + pads.right} * size));
  if (padded == bytes) return bytes;
  builder.RequireRange("the left padding in bytes", int64_t{pads.left} * size, 0, kBlockBytes);
  builder.RequireRange("the right padding in bytes", int64_t{pads.right} * size, 0, kBlockBytes);
  if (size == 8 && pads.useValue && pads.value != 0) {
    builder.Fail(FaultKind::kBadParameter, "64-bit elements can only be padded with 0",
                 "fill the padding with Duplicate instead.");
  }
  const std::optional<uint64_t> value = builder.core.registers.padValue;
  const Padding asked = value ? Padding::kScalar : Padding::kGarbage;
  builder.instruction.padding = pads.left + pads.right == 0 ? Padding::kFirstElement : asked;
  builder.instruction.leftPadBytes = static_cast<uint8_t>(pads.left * size);
  builder.instruction.scalar = value.value_or(0);
  return padded;
}

void BeginAtomic(InstructionBuilder& builder) {
  Registers& registers = builder.core.registers;
  if (registers.atomic == Atomic::kNone || !registers.atomicType) {
    builder.Fail(FaultKind::kBadParameter, "only one of the operation and the type of atomic writes is set",
                 "set both, as SetAtomicAdd<T> does, or neither.");
  }
  builder.instruction.mode = static_cast<uint8_t>(registers.atomic);
  builder.instruction.type = builder.instruction.sourceType = *registers.atomicType;
}

// The vendor's own routines pack rows in place, so a copy reads each block before it writes a later one.
[[gnu::noinline]] void CheckLocalOverlap(InstructionBuilder& builder, const Region& dst, const Region& src) {
  if (dst.address > src.address || (dst.rows > 1 && dst.pitch > src.pitch)) return builder.RequireApart(dst, src);
  if (!SharedBlock(dst, src)) return;
  builder.core.Warn(FaultKind::kBadParameter, Op::kCopyLocal, builder.instruction.site,
                    "the destination of a copy overlaps its source, and stays behind it",
                    "the documents do not allow that, but the vendor's library does it; to be safe, copy to another "
                    "buffer.");
}

}  // namespace

void CopyIn(Type type, const Local& dst, const Global& src, const Bursts& bursts, const Pads& pads, const Site& site) {
  OnCore([&](Core& core) {
    InstructionBuilder builder(core, Op::kCopyIn, site);
    if (pads.useValue) core.registers.padValue = pads.value;
    if (!Begin(builder, type, bursts)) return;
    const Region write =
        LocalBursts(builder, "dst", dst, bursts.count, Pad(builder, bursts.bytes, pads), bursts.dstGap);
    const Region read = GlobalBursts(builder, src, bursts, bursts.srcGap, false);
    builder.Issue({&write, 1}, {&read, 1});
    core.NoteGlobalRead(builder.instruction);
  });
}

void CopyOut(Type type, const Global& dst, const Local& src, const Bursts& bursts, const Site& site) {
  OnCore([&](Core& core) {
    InstructionBuilder builder(core, Op::kCopyOut, site);
    if (!Begin(builder, type, bursts)) return;
    const Region read = LocalBursts(builder, "src", src, bursts.count, bursts.bytes, bursts.srcGap);
    // Atomic writes take effect in the order of their blocks, so that a sum is rounded in the same way on every run.
    if (core.registers.atomic != Atomic::kNone) core.AwaitEarlierBlocks(builder.instruction);
    const Region write = GlobalBursts(builder, dst, bursts, bursts.dstGap, true);
    if (core.registers.atomic != Atomic::kNone || core.registers.atomicType) BeginAtomic(builder);
    builder.Issue({&write, 1}, {&read, 1});
    core.NoteGlobalWrite();
  });
}

void CopyLocal(Type type, const Local& dst, const Local& src, const Bursts& bursts, const Site& site) {
  OnCore([&](Core& core) {
    InstructionBuilder builder(core, Op::kCopyLocal, site);
    if (!Begin(builder, type, bursts)) return;
    const Region write = LocalBursts(builder, "dst", dst, bursts.count, bursts.bytes, bursts.dstGap);
    const Region read = LocalBursts(builder, "src", src, bursts.count, bursts.bytes, bursts.srcGap);
    if (BoundsOverlap(write, read) && (write.address != read.address || write.pitch != read.pitch))
      CheckLocalOverlap(builder, write, read);
    builder.Issue({&write, 1}, {&read, 1});
  });
}

}  // namespace ascend_sim
