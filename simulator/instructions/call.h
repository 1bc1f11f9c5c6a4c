// Turns one call of a kernel into an instruction. It checks the call's parameters, and computes the regions of its
// operands.
#pragma once

#include <algorithm>

#include "ascend_sim/calls.h"
#include "machine/core.h"

namespace ascend_sim {

constexpr int64_t kMaxRepeats = 255;

// The lanes that a vector instruction covers.
struct Lanes {
  uint32_t repeats;
  uint32_t count;      // up to and including the highest enabled lane
  uint32_t lastCount;  // like `count`, for the last repeat
  Mask mask;
  bool masked;  // the enabled lanes are not simply the first `count`
  bool counted;

  static Lanes Whole(uint32_t repeats, uint32_t count) {
    return {repeats, count, count, FirstLanes(count), false, false};
  }
  static Lanes Counted(uint32_t total, uint32_t perRepeat) {
    const uint32_t repeats = (total + perRepeat - 1) >> __builtin_ctz(perRepeat);
    const uint32_t count = std::min(total, perRepeat);
    return {repeats, count, total - ((repeats - 1) * perRepeat), FirstLanes(count), false, true};
  }
  bool Empty() const { return repeats == 0 || count == 0; }
};

// Returns a region of `rows` rows, each of `bytes` contiguous bytes.
[[gnu::always_inline]] inline Region Rows(Space space, uint64_t address, uint64_t rows, uint64_t bytes, uint64_t pitch,
                                          uint32_t laneBytes) {
  return {address,
          address + ((rows - 1) * pitch) + bytes,
          pitch,
          static_cast<uint32_t>(rows),
          static_cast<uint32_t>(bytes),
          static_cast<uint32_t>(bytes),
          kBlockBytes,
          0,
          0,
          static_cast<uint8_t>(laneBytes),
          space,
          false,
          rows == 1 || pitch <= bytes};
}

class InstructionBuilder {
 public:
  InstructionBuilder(Core& builder, Op op, const Site& site) : core(builder), instruction(op, site) {}
  InstructionBuilder(Core& builder, const VectorCall& call) : InstructionBuilder(builder, call.op, call.site) {
    instruction.type = call.type;
    instruction.sourceType = call.sourceType;
    instruction.mode = call.mode;
    instruction.scalar = call.scalar;
  }

  void Issue(Slice<Region> writes, Slice<Region> reads) {
    instruction.writes = writes;
    instruction.reads = reads;
    if (cacheKey_ != nullptr) core.Decoded()->Add(*cacheKey_, bits_, instruction, setsMask_, core.registers.mask);
    core.Issue(instruction);
  }

  using Decode = void (*)(InstructionBuilder& builder, const VectorCall& call, Local bits);

  // Issues the cached instruction for this call. If there is none, `decode` builds and issues one, and it is cached. So
  // the result of `decode` may depend only on the call. It must not read the scalar operand or the core's state, except
  // that it may call ApplyMask.
  template <bool kHasBits = false>
  [[gnu::always_inline]] static void IssueCached(Core& core, const VectorCall& call, Decode decode,
                                                 const Local& bits = {}) {
    DecodedVectorCall* known = !UsesCache(core) ? nullptr : core.Decoded()->Find<kHasBits>(call, bits);
    if (known == nullptr) return DecodeAndIssue(core, call, kHasBits ? &bits : nullptr, decode);
    if (known->setsMask) core.registers.mask = known->mask;
    known->stored.instruction.site = CopySite(call.site);
    known->stored.instruction.scalar = call.scalar;
    core.Issue(known->stored.instruction);
  }

  // ---- Vector operands

  // Sets the mask register as the call does on a device, and returns the lanes that are then enabled.
  [[gnu::always_inline]] Lanes ApplyMask(const Extent& extent, uint32_t perRepeat) {
    Registers& registers = core.registers;
    setsMask_ = true;
    if (extent.form == Extent::kCount) {
      RequireRange("the count", static_cast<int64_t>(extent.low), 0, INT32_MAX);
      registers.counterMode = false;
      registers.mask = ~Mask{0};
      return Lanes::Counted(static_cast<uint32_t>(extent.low), perRepeat);
    }
    if (extent.form != Extent::kLanes || registers.counterMode || extent.low > perRepeat)
      return ApplyMaskRegister(extent, perRepeat);
    RequireRange("the repeat count", extent.repeats, 0, kMaxRepeats);
    const Lanes lanes = Lanes::Whole(static_cast<uint32_t>(extent.repeats), static_cast<uint32_t>(extent.low));
    registers.mask = lanes.mask;
    return lanes;
  }

  // For a call that uses no mask. The vendor's library resets the mask before it, but an intrinsic does not.
  void ResetMask(const Extent& extent) {
    setsMask_ = extent.form != Extent::kCurrent;
    if (setsMask_) core.registers.mask = ~Mask{0};
  }

  void SetLanes(const Lanes& lanes) {
    instruction.repeats = lanes.repeats;
    instruction.lanes = lanes.mask;
    instruction.lastLanes = lanes.lastCount == lanes.count ? lanes.mask : FirstLanes(lanes.lastCount);
    instruction.counted = lanes.counted;
  }

  // Returns the region of a vector operand, after checking its bounds and alignment.
  [[gnu::always_inline]] Region Vector(const char* name, const Operand& operand, uint32_t laneBytes,
                                       const Lanes& lanes) const {
    const uint64_t pitch = uint64_t{operand.repeatStride} * kBlockBytes;
    // Both branches compute the same thing. With a constant block pitch, the first compiles to a third of the code.
    const Region region = operand.blockStride == 1
                              ? Strided(operand.at.address, pitch, kBlockBytes, laneBytes, lanes)
                              : Strided(operand.at.address, pitch, operand.blockStride * kBlockBytes, laneBytes, lanes);
    Require(name, region, operand.at);
    if (region.lastRowBytes < kRepeatBytes && !lanes.counted) RequireWholeRepeatsInside(name, region);
    return region;
  }

  // Like Vector, for the operand that a call writes.
  [[gnu::always_inline]] Region Destination(const Operand& dst, uint32_t laneBytes, const Lanes& lanes) const {
    const Region region = Vector("dst", dst, laneBytes, lanes);
    if (region.blockPitch == 0 && region.rowBytes > kBlockBytes)
      Fail(FaultKind::kBadParameter, "the destination's block stride is 0", "what a device writes then is undefined.");
    return region;
  }

  [[gnu::always_inline]] static Region Strided(uint64_t address, uint64_t pitch, uint32_t blockPitch,
                                               uint32_t laneBytes, const Lanes& lanes) {
    const uint32_t rowBytes = lanes.count * laneBytes;
    const uint32_t lastRowBytes = lanes.lastCount * laneBytes;
    const uint64_t reach = RowExtent(rowBytes, blockPitch);
    const uint64_t lastRow = address + ((lanes.repeats - 1) * pitch);
    uint64_t end = lastRow + reach;
    if (lastRowBytes != rowBytes) end = std::max(lastRow + RowExtent(lastRowBytes, blockPitch), end - pitch);
    const bool dense = !lanes.masked && reach <= rowBytes && (lanes.repeats == 1 || pitch <= reach);
    return {address,
            end,
            pitch,
            lanes.repeats,
            rowBytes,
            lastRowBytes,
            blockPitch,
            lanes.mask,
            0,
            static_cast<uint8_t>(laneBytes),
            Space::kLocal,
            lanes.masked,
            dense};
  }

  // Returns a region of `rows` rows of `bytes` bytes in global memory, after checking its bounds and alignment.
  Region GlobalRows(const Global& at, uint64_t rows, uint64_t bytes, uint64_t pitch, uint32_t alignment,
                    bool write) const;

  // ---- Checks

  void Require(const char* name, const Region& region, const Local& buffer, uint32_t alignment = kBlockBytes) const {
    if (region.address < buffer.begin || region.end > buffer.end) FailBounds(name, region.address, region.end, buffer);
    if ((region.address & (alignment - 1)) != 0) FailAlignment(name, region.address, region.end, alignment);
  }

  void RequireRange(const char* name, int64_t value, int64_t lowest, int64_t highest) const {
    if (value < lowest || value > highest) FailRange(name, value, lowest, highest);
  }

  void RequireApart(const Region& dst, const Region& src) const {
    if (BoundsOverlap(dst, src)) RequireNoSharedBlock(dst, src);
  }

  // Checks the rule for working in place. Within one repeat, dst and src must be either the same bytes or separate. No
  // repeat may read what an earlier one wrote.
  void RequireLegalOverlap(const Region& dst, const Region& src) const {
    const bool inPlace = dst.address == src.address && dst.end == src.end && dst.pitch == src.pitch &&
                         dst.pitch >= src.rowBytes && dst.blockPitch == kBlockBytes && src.blockPitch == kBlockBytes;
    if (BoundsOverlap(dst, src) && !inPlace) RequireSameOrApart(dst, src, true);
  }
  // Checks the rule within each repeat, and with `acrossRepeats` also the rule between repeats.
  void RequireSameOrApart(const Region& dst, const Region& src, bool acrossRepeats) const;
  // For the partial overlaps that shipped kernels have. Returns whether it has warned.
  bool WarnOfPartialOverlap(const Region& dst, const Region& src);
  void RequireNoReadOfEarlierRepeat(Slice<Region> writes, Slice<Region> reads) const;

  [[noreturn, gnu::cold]] void Fail(FaultKind kind, const std::string& headline, const std::string& help,
                                    const std::string& place = {}) const {
    core.Fail(kind, instruction.op, instruction.site, headline, help, place);
  }

  Core& core;
  Instruction instruction;

 private:
  // In counter mode, a call's instruction also depends on the mask register, so it is not cached.
  static bool UsesCache(Core& core) { return !core.registers.counterMode && core.Decoded() != nullptr; }
  static void DecodeAndIssue(Core& core, const VectorCall& call, const Local* bits, Decode decode);

  Lanes ApplyMaskRegister(const Extent& extent, uint32_t perRepeat);
  void CheckLaneCount(uint64_t lanes, uint32_t perRepeat);
  // The documents do not say whether masked-off lanes beyond the unified buffer trap. The simulator is pessimistic and
  // reports them.
  void RequireWholeRepeatsInside(const char* name, const Region& region) const {
    if (region.address + ((region.rows - 1) * region.pitch) + RowExtent(kRepeatBytes, region.blockPitch) > kUbBytes &&
        instruction.op != Op::kCast) {
      FailMaskedLanes(name, region.address, region.end);
    }
  }
  void RequireNoSharedBlock(const Region& dst, const Region& src) const;

  [[noreturn, gnu::cold]] void FailGlobal(const Allocation* owner, const Region& region, uint32_t alignment,
                                          bool write) const;
  [[noreturn, gnu::cold]] void FailBounds(const char* name, uint64_t begin, uint64_t end, const Local& buffer) const;
  [[noreturn, gnu::cold]] void FailAlignment(const char* name, uint64_t begin, uint64_t end, uint32_t alignment) const;
  [[noreturn, gnu::cold]] void FailRange(const char* name, int64_t value, int64_t lowest, int64_t highest) const;
  [[noreturn, gnu::cold]] void FailMaskedLanes(const char* name, uint64_t begin, uint64_t end) const;

  const VectorCall* cacheKey_ = nullptr;  // null if the instruction must not be cached
  Local bits_;
  bool setsMask_ = false;
};

// Returns the address of the first block of `src` that `dst` touches too.
std::optional<uint64_t> SharedBlock(const Region& dst, const Region& src);

// Returns the region of a register that has an address.
inline Region RegisterAt(uint32_t address, uint32_t bytes) { return Rows(Space::kLocal, address, 1, bytes, 0, bytes); }

// These two are BufferAt and AssumeVectorOrder, for use inside another call.
Local BufferAt(const Core& core, uint32_t address);
void AssumeVectorOrder(Core& core, Pipe after, Site site);

}  // namespace ascend_sim
