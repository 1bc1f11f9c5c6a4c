// Calls that move elements between lanes.
#include <algorithm>
#include <cstring>
#include <new>
#include <vector>

#include "executor/simd/routines.h"
#include "instructions/registers.h"
#include "instructions/vector.h"

namespace ascend_sim {
namespace {

constexpr uint32_t kTileRows = 16;

// Reads the offsets of a gather. They decide which bytes the instruction reads, so they are needed before it is built.
const uint8_t* ReadIndexOperand(InstructionBuilder& builder, const Region& region) {
  if (CoreChecker* checker = builder.core.Checker()) checker->RequireInitialized(builder.instruction, region);
  return builder.core.Read(region);
}

uint64_t CountBits(const uint8_t* bytes, uint32_t bits) {
  uint64_t count = 0;
  for (uint32_t done = 0; done < bits; done += 64) {
    uint64_t word = 0;
    std::memcpy(&word, bytes + (done / 8), sizeof(word));
    count += __builtin_popcountll(word & static_cast<uint64_t>(FirstLanes(bits - done)));
  }
  return count;
}

uint64_t CountFixed(uint8_t pattern, uint32_t lanes) {
  const uint64_t word = FixedPattern(pattern);
  return (uint64_t{lanes / 64} * __builtin_popcountll(word)) +
         __builtin_popcountll(word & static_cast<uint64_t>(FirstLanes(lanes % 64)));
}

// The vendor's documents forbid a Gather in place, but its kernels permute the lanes of a repeat in that way. So a
// repeat reads all its elements before it writes any. As for other calls, it must not read what an earlier repeat has
// changed.
[[gnu::noinline]] void CheckGatherInPlace(InstructionBuilder& builder, const Region& dst, const Region& offsets,
                                          uint64_t base) {
  Core& core = builder.core;
  const uint8_t* memory = core.Read(offsets);
  const uint32_t size = dst.laneBytes;
  // Calls visit(from, to) with the addresses of each enabled lane's element.
  const auto forEachLane = [&](uint32_t row, auto&& visit) {
    const uint32_t lanes = (row + 1 == dst.rows ? dst.lastRowBytes : dst.rowBytes) / size;
    for (uint64_t lane = 0; lane < lanes; ++lane) {
      if (dst.masked && (dst.mask >> lane & 1) == 0) continue;
      uint32_t offset = 0;
      std::memcpy(&offset, memory + offsets.address + (row * offsets.pitch) + (lane * sizeof(offset)), sizeof(offset));
      visit(base + offset, dst.address + (row * dst.pitch) + (lane * size));
    }
  };
  std::vector<bool> changed(dst.end - dst.address);  // by the element's first byte
  for (uint32_t row = 0; row < dst.rows; ++row) {
    forEachLane(row, [&](uint64_t from, uint64_t /*to*/) {
      if (from < dst.address || from >= dst.end || !changed[from - dst.address]) return;
      builder.Fail(FaultKind::kBadParameter, Text("repeat ", row, " reads what an earlier repeat wrote"),
                   "gather into another buffer.", core.DescribeLocal(from, from + size));
    });
    forEachLane(row, [&](uint64_t from, uint64_t to) {
      if (from != to) changed[to - dst.address] = true;
    });
  }
  core.Warn(FaultKind::kBadParameter, Op::kGather, builder.instruction.site, "Gather works in place",
            "the vendor's documents forbid that, but its kernels do it; to be safe, gather into another buffer.");
}

void DecodeBroadcast(InstructionBuilder& builder, const VectorCall& call, Local /*bits*/) {
  builder.ResetMask(call.extent);
  builder.RequireRange("the repeat count", call.extent.repeats, 0, kMaxRepeats);
  const uint32_t size = SizeOf(call.type);
  const Lanes lanes = Lanes::Whole(static_cast<uint32_t>(call.extent.repeats), kRepeatBytes / size);
  if (lanes.Empty()) return;
  builder.SetLanes(lanes);
  const Region dst = builder.Destination(call.dst, size, lanes);
  const Region src =
      Rows(Space::kLocal, call.src[0].at.address, lanes.repeats, uint64_t{8} * size, uint64_t{8} * size, size);
  builder.Require("src", src, call.src[0].at);
  builder.RequireApart(dst, src);
  builder.Issue({&dst, 1}, {&src, 1});
}

// The vendor's library gathers a count in normal mode: first the whole repeats, and then the rest under a mask. Here
// those two are one instruction.
Lanes LanesOfCount(InstructionBuilder& builder, uint64_t count, uint32_t perRepeat) {
  Core& core = builder.core;
  const uint64_t most = ((kMaxRepeats + 1) * perRepeat) - 1;
  if (count > most) {
    builder.Fail(FaultKind::kBadParameter,
                 Text("the count is ", static_cast<int64_t>(count), ", but must be from 0 to ", most),
                 "Gather keeps only 8 bits of its repeat count, so a device leaves elements out; use several calls.");
  }
  Lanes lanes = Lanes::Counted(static_cast<uint32_t>(count), perRepeat);
  if (lanes.Empty()) return lanes;
  if (core.registers.counterMode) FailInCounterMode(core, Op::kGather, builder.instruction.site);
  lanes.counted = false;
  core.registers.mask = FirstLanes(lanes.lastCount);
  builder.instruction.fused = lanes.lastCount != lanes.count;
  return lanes;
}

// Returns false, and issues nothing, for a count with a tail that is gathered in place. Its two steps may race.
bool IssueGather(Core& core, const VectorCall& call) {
  InstructionBuilder builder(core, call);
  const uint32_t size = SizeOf(call.type);
  const uint32_t perRepeat = kRepeatBytes / size;
  const Lanes lanes = call.extent.form == Extent::kCount ? LanesOfCount(builder, call.extent.low, perRepeat)
                                                         : builder.ApplyMask(call.extent, perRepeat);
  if (lanes.Empty()) return true;
  builder.SetLanes(lanes);
  const Region dst = builder.Vector("dst", call.dst, size, lanes);
  const Region offsets =
      InstructionBuilder::Strided(call.src[0].at.address, uint64_t{perRepeat} * 4, kBlockBytes, 4, lanes);
  builder.Require("the offsets", offsets, call.src[0].at);
  const OffsetRange range = ActiveRoutines().offsetRange(ReadIndexOperand(builder, offsets), offsets);

  const Local from = call.src[1].at;
  const uint64_t base = from.address + call.scalar;
  const Region reads[2] = {
      offsets, Rows(Space::kLocal, base + range.lowest, 1, uint64_t{range.highest} - range.lowest + size, 0, size)};
  if (((range.anyBits | call.scalar) & (size - 1)) != 0) {
    builder.Fail(FaultKind::kMisaligned,
                 Text("an offset or the base is not a multiple of the element's ", size, " bytes"),
                 "Gather's offsets count bytes, not elements.");
  }
  builder.Require("src", Rows(Space::kLocal, from.address, 1, 0, 0, size), from, size);
  if (from.address % kBlockBytes != 0) {
    core.Warn(FaultKind::kMisaligned, call.op, call.site,
              "the source of Gather does not start on a multiple of 32 bytes",
              "the documents ask for that, but the vendor's library only adds the address to the base; to be safe, put "
              "the offset into the base.");
  }
  builder.Require("an offset into src", reads[1], from, size);
  builder.RequireLegalOverlap(dst, offsets);
  if (BoundsOverlap(dst, reads[1])) {
    if (builder.instruction.fused) return false;
    CheckGatherInPlace(builder, dst, offsets, base);
  }
  builder.instruction.scalar = base;
  builder.instruction.sourceType = call.type;
  builder.Issue({&dst, 1}, {reads, 2});
  return true;
}

[[gnu::noinline]] void GatherInTwoSteps(Core& core, VectorCall call) {
  const uint32_t perRepeat = PerRepeat(SizeOf(call.type));
  const auto count = static_cast<uint32_t>(call.extent.low);
  const uint32_t tail = count % perRepeat;
  call.extent.low = count - tail;
  IssueGather(core, call);
  call.dst.at.address += (count - tail) * SizeOf(call.type);
  call.src[0].at.address += (count - tail) * sizeof(uint32_t);
  call.extent.low = tail;
  IssueGather(core, call);
}

// Returns the number of lanes that it keeps.
uint32_t IssueCompress(Core& core, const VectorCall& call) {
  InstructionBuilder builder(core, call);
  const uint32_t size = SizeOf(call.type);
  if (call.sources == 1) builder.RequireRange("the pattern", call.mode, 1, 7);
  const bool counterMode = core.registers.counterMode;
  const auto count = static_cast<uint32_t>(counterMode ? core.registers.mask : PerRepeat(size));
  builder.RequireRange("the count in the mask register", count, 0, kUbBytes);
  builder.RequireRange("the repeat count", call.extent.repeats, 0, UINT16_MAX);
  Lanes lanes = Lanes::Whole(static_cast<uint32_t>(call.extent.repeats), count);
  lanes.counted = counterMode;
  if (lanes.Empty()) return 0;
  builder.SetLanes(lanes);
  builder.instruction.repeats *= (lanes.count * size + kRepeatBytes - 1) / kRepeatBytes;

  Region reads[2];
  new (reads) Region(builder.Vector("src0", call.src[0], size, lanes));
  uint64_t kept = 0;
  if (call.sources == 1) {
    kept = lanes.repeats * CountFixed(call.mode, lanes.count);
  } else {
    const Operand& pattern = call.src[1];
    reads[1] = Rows(Space::kLocal, pattern.at.address, lanes.repeats, (lanes.count + 7) / 8,
                    uint64_t{pattern.repeatStride} * kBlockBytes, 1);
    builder.Require("the pattern", reads[1], pattern.at);
    const uint8_t* bits = core.Read(reads[1]) + reads[1].address;
    for (uint32_t row = 0; row < lanes.repeats; ++row) kept += CountBits(bits + (row * reads[1].pitch), lanes.count);
  }
  // The instruction also overwrites the rest of its last block, with garbage.
  const uint64_t bytes = std::max<uint64_t>((kept * size + kBlockBytes - 1) / kBlockBytes, 1) * kBlockBytes;
  Region dst = Rows(Space::kLocal, call.dst.at.address, 1, bytes, 0, size);
  builder.Require("dst", Rows(Space::kLocal, dst.address, 1, kept * size, 0, size), call.dst.at);
  if (dst.end > call.dst.at.end) dst = Rows(Space::kLocal, dst.address, 1, call.dst.at.end - dst.address, 0, size);
  // One of the vendor's samples clears dst first, and expects zeros after the kept elements. So if the rest of the
  // block holds zeros, they stay. Nothing more is known about a device's behaviour.
  const uint8_t* local = core.Memory().Materialized(dst.address + (kept * size), dst.end);
  if (kept != 0 &&
      std::all_of(local + dst.address + (kept * size), local + dst.end, [](uint8_t byte) { return byte == 0; })) {
    dst = Rows(Space::kLocal, dst.address, 1, kept * size, 0, size);
  }
  if (dst.address != reads[0].address) builder.RequireApart(dst, reads[0]);
  if (call.sources == 2) builder.RequireApart(dst, reads[1]);
  builder.instruction.scalar = kept;
  builder.Issue({&dst, 1}, {reads, call.sources});
  return static_cast<uint32_t>(kept);
}

void IssueTransposeRows(Core& core, const TransposeRowsCall& call) {
  DecodedCalls* const cache = core.Decoded();
  if (Instruction* known = cache != nullptr ? cache->Find(call) : nullptr) {
    known->site = CopySite(call.site);
    return core.Issue(*known);
  }
  InstructionBuilder builder(core, Op::kTransDataTo5HD, call.site);
  const uint32_t size = SizeOf(call.type);
  builder.instruction.type = builder.instruction.sourceType = call.type;
  builder.instruction.mode = size == 1 ? call.halves : 0;
  if (call.repeats == 0) return;
  builder.SetLanes(Lanes::Whole(call.repeats, kRepeatBytes / size));
  // 8-bit elements move half a block at a time. If there is only one repeat, the chip adds the strides before it, not
  // after it.
  const auto regions = [&](const char* name, const Local* list, uint32_t stride, bool highHalf, Region* into) {
    const uint64_t pitch = uint64_t{stride} * kBlockBytes;
    const uint32_t bytes = size == 1 ? kBlockBytes / 2 : kBlockBytes;
    for (uint32_t i = 0; i < kTileRows; ++i) {
      const uint64_t address = list[i].address + (call.repeats == 1 ? pitch : 0);
      builder.Require(name, Rows(Space::kLocal, address, call.repeats, kBlockBytes, pitch, size), list[i]);
      new (into + i) Region(Rows(Space::kLocal, address + (highHalf ? bytes : 0), call.repeats, bytes, pitch, size));
    }
  };
  Region writes[kTileRows];
  Region reads[kTileRows];
  regions("a dst block", call.dst, call.dstStride, (builder.instruction.mode & 2) != 0, writes);
  regions("a src block", call.src, call.srcStride, (builder.instruction.mode & 1) != 0, reads);
  if (BoundsOverlap(BoundingRegion({writes, kTileRows}), BoundingRegion({reads, kTileRows})))
    builder.RequireNoReadOfEarlierRepeat({writes, kTileRows}, {reads, kTileRows});
  builder.instruction.writes = {writes, kTileRows};
  builder.instruction.reads = {reads, kTileRows};
  if (cache != nullptr) cache->Add(call, builder.instruction);
  core.Issue(builder.instruction);
}

}  // namespace

void Broadcast(const VectorCall& call) {
  OnCore([&](Core& core) { InstructionBuilder::IssueCached(core, call, DecodeBroadcast); });
}

void Gather(const VectorCall& call) {
  OnCore([&](Core& core) {
    if (!IssueGather(core, call)) GatherInTwoSteps(core, call);
  });
}

void GatherBlocks(const VectorCall& call) {
  OnCore([&](Core& core) {
    InstructionBuilder builder(core, call);
    builder.ResetMask(call.extent);
    builder.RequireRange("the repeat count", call.extent.repeats, 0, kMaxRepeats);
    const Lanes lanes = Lanes::Whole(static_cast<uint32_t>(call.extent.repeats), kRepeatBytes / kBlockBytes);
    if (lanes.Empty()) return;
    builder.SetLanes(lanes);
    const Region dst = builder.Vector("dst", {call.dst.at, std::max(call.dst.blockStride, 1U), call.dst.repeatStride},
                                      kBlockBytes, lanes);
    const Region offsets = InstructionBuilder::Strided(call.src[0].at.address, kBlockBytes, kBlockBytes, 4, lanes);
    builder.Require("the offsets", offsets, call.src[0].at);
    const OffsetRange range = ActiveRoutines().offsetRange(ReadIndexOperand(builder, offsets), offsets);
    if (range.anyBits % kBlockBytes != 0) {
      builder.Fail(FaultKind::kMisaligned, "an offset is not a multiple of 32 bytes",
                   "Gatherb's offsets count bytes, not blocks.");
    }
    const Local from = call.src[1].at;
    const Region reads[2] = {offsets, Rows(Space::kLocal, uint64_t{from.address} + range.lowest, 1,
                                           uint64_t{range.highest} - range.lowest + kBlockBytes, 0, 1)};
    builder.Require("an offset into src", reads[1], from);
    for (const Region& read : reads) builder.RequireApart(dst, read);
    builder.instruction.scalar = from.address;
    builder.Issue({&dst, 1}, {reads, 2});
  });
}

void Compress(const VectorCall& call) {
  OnCore([&](Core& core) { core.registers.keptCount = IssueCompress(core, call); });
}

// The vendor's library reads the count with no flag before it, so this read is not checked for a race.
uint64_t KeptCount(Site site) {
  return OnCore([&](Core& core) {
    if (!core.registers.keptCount) {
      core.Record(FaultKind::kUninitialized, Op::kReadResult, site,
                  "the count of GatherMask is read, but nothing has written it", "call GatherMask or vreducev2 first.");
    }
    core.IssueSync(Op::kReadResult, Pipe::kS, Pipe::kS, 0, site);
    return core.registers.keptCount.value_or(0);
  });
}

uint64_t GatherMask(const VectorCall& call, bool counterMode) {
  OnCore([&](Core& core) {
    if (counterMode && call.extent.low == 0) InstructionBuilder(core, call).RequireRange("the mask", 0, 1, kUbBytes);
    core.registers.counterMode = counterMode;
    core.registers.mask = call.extent.low;
    core.registers.keptCount = IssueCompress(core, call);
    core.registers.counterMode = false;
  });
  return KeptCount(call.site);
}

void Transpose(Type type, Local dst, Local src, Site site) {
  OnCore([&](Core& core) {
    InstructionBuilder builder(core, Op::kTranspose, site);
    builder.instruction.type = builder.instruction.sourceType = type;
    builder.SetLanes(Lanes::Whole(1, 128));
    const Region write = Rows(Space::kLocal, dst.address, 1, uint64_t{kTileRows} * kBlockBytes, 0, 2);
    const Region read = Rows(Space::kLocal, src.address, 1, uint64_t{kTileRows} * kBlockBytes, 0, 2);
    builder.Require("dst", write, dst);
    builder.Require("src", read, src);
    builder.RequireLegalOverlap(write, read);
    builder.Issue({&write, 1}, {&read, 1});
  });
}

void TransposeRows(const TransposeRowsCall& call) {
  OnCore([&](Core& core) {
    core.registers.addressesSet &= ~0xFU;  // The vendor's library passes the addresses in the first four registers.
    IssueTransposeRows(core, call);
  });
}

void TransposeByRegisters(TransposeRowsCall call, uint32_t firstDst, uint32_t firstSrc) {
  OnCore([&](Core& core) {
    const Registers& registers = core.registers;
    const InstructionBuilder builder(core, Op::kTransDataTo5HD, call.site);
    builder.RequireRange("the repeat count", call.repeats, 0, kMaxRepeats);
    for (const auto& [first, list] : {std::pair(firstDst, call.dst), std::pair(firstSrc, call.src)}) {
      builder.RequireRange("the first address register", first, 0, kAddressRegisters - 2);
      if ((registers.addressesSet >> first & 3) != 3) {
        builder.Fail(FaultKind::kUninitialized,
                     Text("the addresses in VA", first, " and VA", first + 1, " are not set"),
                     "call set_va_reg_sb for both. TransDataTo5HD overwrites VA0 to VA3.");
      }
      for (uint32_t i = 0; i < kTileRows; ++i) {
        const uint32_t block = registers.blockNumbers[first + (i / kAddressesInRegister)][i % kAddressesInRegister];
        list[i] = BufferAt(core, block * kBlockBytes);
      }
    }
    IssueTransposeRows(core, call);
  });
}

}  // namespace ascend_sim
