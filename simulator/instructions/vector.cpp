// Lanewise calls, comparisons, selection and reductions.
#include <algorithm>

#include "instructions/call.h"

namespace ascend_sim {
namespace {

using AscendC::CMPMODE;
using AscendC::ReduceOrder;
using AscendC::SELMODE;

constexpr const char* kSourceNames[] = {"src0", "src1"};

uint32_t PerRepeat(uint32_t laneBytes) { return kRepeatBytes >> __builtin_ctz(laneBytes); }

// The one way in which a repeat may read what the one before it wrote.
bool Accumulates(const VectorCall& call, const Region& dst, const Region& src1) {
  const bool op =
      call.op == Op::kAdd || call.op == Op::kSub || call.op == Op::kMul || call.op == Op::kMax || call.op == Op::kMin;
  return op && call.type != Type::kInt16 && dst.address == src1.address && dst.pitch == 0 && src1.pitch == 0 &&
         dst.blockPitch == src1.blockPitch;
}

Region Destination(const Call& on, const Operand& dst, uint32_t laneBytes, const Lanes& lanes) {
  const Region region = on.Vector("dst", dst, laneBytes, lanes);
  if (region.blockPitch == 0 && region.rowBytes > kBlockBytes) {
    on.Fail(FaultKind::kBadParameter, "the destination's block stride is 0", "what a device writes then is undefined.");
  }
  return region;
}

// Fills in reads[0 .. call.sources).
void Sources(const Call& on, const VectorCall& call, const Lanes& lanes, const Region& dst, Region* reads) {
  for (uint32_t i = 0; i < call.sources; ++i) {
    reads[i] = on.Vector(kSourceNames[i], call.src[i], SizeOf(call.sourceType), lanes);
    if (i == 0 || !Accumulates(call, dst, reads[i])) on.RequireLegalOverlap(dst, reads[i]);
  }
}

void RequireCastMode(const Call& on, const VectorCall& call) {
  if ((CastModes(call.type, call.sourceType) >> call.mode & 1) != 0) return;
  constexpr const char* kNames[] = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                    "CAST_ROUND", "CAST_TRUNC", "CAST_ODD"};
  std::string allowed;
  for (uint32_t mode = 0; mode < std::size(kNames); ++mode) {
    if ((CastModes(call.type, call.sourceType) >> mode & 1) != 0) allowed += Text(' ', kNames[mode]);
  }
  on.Fail(FaultKind::kBadParameter, "this Cast does not have that rounding mode",
          Text("a device would do nothing; use one of", allowed, '.'));
}

void IssueLanewise(Call& on, const VectorCall& call, const Lanes& lanes) {
  if (lanes.Empty()) return;
  on.Cover(lanes);
  Region reads[2];
  const Region dst = Destination(on, call.dst, SizeOf(call.type), lanes);
  Sources(on, call, lanes, dst, reads);
  on.Issue({&dst, 1}, {reads, call.sources});
}

// In counter mode Copy still repeats, and each repeat moves the whole count: here a repeat's width at a time.
void IssueCountedCopy(Call& on, VectorCall call, uint32_t elements, uint32_t perRepeat) {
  on.RequireRange("the repeat count", call.extent.repeats, 0, kMaxRepeats);
  for (uint32_t done = 0; done < elements; done += perRepeat) {
    Lanes lanes = Lanes::Whole(static_cast<uint32_t>(call.extent.repeats), std::min(perRepeat, elements - done));
    lanes.counted = true;
    IssueLanewise(on, call, lanes);
    call.dst.at.address += call.dst.blockStride * kRepeatBytes;
    call.src[0].at.address += call.src[0].blockStride * kRepeatBytes;
  }
}

// Which of the eight results of a repeat a block reduction writes.
Lanes BlocksOf(const Lanes& lanes, uint32_t perBlock) {
  Mask mask = 0;
  for (uint32_t block = 0; block < 8; ++block) {
    if ((lanes.mask >> (block * perBlock) & FirstLanes(perBlock)) != 0) mask |= 1U << block;
  }
  return {lanes.repeats,
          (lanes.count + perBlock - 1) / perBlock,
          (lanes.lastCount + perBlock - 1) / perBlock,
          mask,
          (mask & (mask + 1)) != 0,
          lanes.counted};
}

}  // namespace

void Lanewise(const VectorCall& call) {
  OnCore([&](Core& core) {
    Call on(core, call);
    const uint32_t size = SizeOf(call.type);
    const uint32_t sourceSize = SizeOf(call.sourceType);
    const uint32_t perRepeat = PerRepeat(std::max(size, sourceSize));
    const Lanes lanes = on.Enable(call.extent, perRepeat);
    if (call.op == Op::kShiftLeft || call.op == Op::kShiftRight) {
      on.RequireRange("the shift", static_cast<int64_t>(call.scalar), 0, int64_t{8} * size);
    } else if (call.op == Op::kCopy) {
      on.RequireRange("a repeat stride", std::max(call.dst.repeatStride, call.src[0].repeatStride), 0, 4095);
      if (lanes.counted) return IssueCountedCopy(on, call, static_cast<uint32_t>(core.registers.mask), perRepeat);
    } else if (call.op == Op::kCast) {
      RequireCastMode(on, call);
      if (call.extent.form == Extent::kCount) {
        VectorCall packed = call;
        packed.dst.repeatStride = perRepeat * size / kBlockBytes;
        packed.src[0].repeatStride = perRepeat * sourceSize / kBlockBytes;
        return IssueLanewise(on, packed, lanes);
      }
    }
    IssueLanewise(on, call, lanes);
  });
}

// The mask is ignored, a count rounds down to whole repeats, and the bits are packed whatever the strides say.
void Compare(const VectorCall& call) {
  OnCore([&](Core& core) {
    Call on(core, call);
    const uint32_t perRepeat = PerRepeat(SizeOf(call.sourceType));
    if (call.sourceType == Type::kInt32 && static_cast<CMPMODE>(call.mode) != CMPMODE::EQ) {
      on.Fail(FaultKind::kBadParameter, "int32 can only be compared for equality", "a >= b is Max(a, b) EQ a.");
    }
    const bool counted = call.extent.form == Extent::kCount;
    if (!counted) {
      on.Enable(call.extent, perRepeat);
      on.RequireRange("the repeat count", call.extent.repeats, 0, kMaxRepeats);
    }
    const Lanes lanes =
        Lanes::Whole(static_cast<uint32_t>(counted ? call.extent.low / perRepeat : call.extent.repeats), perRepeat);
    if (lanes.Empty()) return;
    on.Cover(lanes);
    const Region dst = Rows(Space::kLocal, call.dst.at.address, lanes.repeats, perRepeat / 8, perRepeat / 8, 1);
    on.Require("dst", dst, call.dst.at);
    Region reads[2];
    Sources(on, call, lanes, dst, reads);
    on.Issue({&dst, 1}, {reads, call.sources});
  });
}

void Select(const VectorCall& call, Local bits) {
  OnCore([&](Core& core) {
    Call on(core, call);
    const auto mode = static_cast<SELMODE>(call.mode);
    if ((mode == SELMODE::VSEL_TENSOR_SCALAR_MODE) != (call.sources == 1)) {
      on.Fail(FaultKind::kBadParameter, "the mode does not fit the second source",
              "a scalar goes with VSEL_TENSOR_SCALAR_MODE, and a tensor with the other two modes.");
    }
    const uint32_t budget = core.GetOptions().chip.ubBytes - kLibraryUbBytes;
    if (mode != SELMODE::VSEL_CMPMASK_SPR && core.buffers.highest > budget) {
      on.Fail(FaultKind::kOutOfBounds, "Select overwrites the top 8 KiB of the unified buffer, which this kernel uses",
              Text("keep the buffers within ", budget, " bytes."), core.DescribeLocal(budget, core.buffers.highest));
    }
    const uint32_t perRepeat = PerRepeat(SizeOf(call.type));
    const Lanes lanes = on.Enable(call.extent, perRepeat);
    if (lanes.Empty()) return;
    on.Cover(lanes);
    const Region dst = Destination(on, call.dst, SizeOf(call.type), lanes);
    Region reads[3];
    const Lanes bytes = {lanes.repeats, (lanes.count + 7) / 8, (lanes.lastCount + 7) / 8, 0, false, lanes.counted};
    reads[0] =
        Call::Strided(bits.address, mode == SELMODE::VSEL_CMPMASK_SPR ? 0 : perRepeat / 8, kBlockBytes, 1, bytes);
    on.Require("the selection mask", reads[0], bits);
    on.RequireApart(dst, reads[0]);
    Sources(on, call, lanes, dst, reads + 1);
    on.Issue({&dst, 1}, {reads, call.sources + 1U});
  });
}

void Reduce(const VectorCall& call) {
  OnCore([&](Core& core) {
    Call on(core, call);
    const uint32_t size = SizeOf(call.type);
    const Operand& src = call.src[0];
    for (const uint32_t stride : {call.dst.repeatStride, src.blockStride, src.repeatStride}) {
      on.RequireRange("a stride", static_cast<int32_t>(stride), 0, UINT16_MAX);
    }
    const Lanes lanes = on.Enable(call.extent, PerRepeat(size));
    if (lanes.Empty()) return;
    on.Cover(lanes);
    const auto order = static_cast<ReduceOrder>(call.mode);
    const bool byBlock = Info(call.op).flow == Flow::kReduceBlock;
    const uint32_t laneBytes = order == ReduceOrder::ORDER_ONLY_VALUE   ? size
                               : order == ReduceOrder::ORDER_ONLY_INDEX ? 4
                                                                        : 2 * size;
    const uint32_t unit = byBlock ? 8 * size : laneBytes;
    const Region dst =
        Call::Strided(call.dst.at.address, uint64_t{call.dst.repeatStride} * unit, kBlockBytes, laneBytes,
                      byBlock ? BlocksOf(lanes, kBlockBytes / size) : Lanes::Whole(lanes.repeats, 1));
    on.Require("dst", dst, call.dst.at, unit);
    Region read;
    Sources(on, call, lanes, dst, &read);
    on.Issue({&dst, 1}, {&read, 1});
  });
}

}  // namespace ascend_sim
