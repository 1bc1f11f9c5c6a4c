// One call of the kernel on its way to becoming an instruction: its checks, and the regions of its operands.
#pragma once

#include "ascend_sim/calls.h"
#include "machine/core.h"

namespace ascend_sim {

// The lanes that a vector instruction covers.
struct Lanes {
  uint32_t repeats;
  uint32_t count;      // up to and including the highest enabled lane
  uint32_t lastCount;  // the same for the last repeat
  Mask mask;
  bool masked;  // the enabled lanes are not simply the first `count`
  bool counted;

  static Lanes Whole(uint32_t repeats, uint32_t count) {
    return {repeats, count, count, FirstLanes(count), false, false};
  }
  bool Empty() const { return repeats == 0 || count == 0; }
};

// `rows` rows of `bytes` contiguous bytes.
inline Region Rows(Space space, uint64_t address, uint64_t rows, uint64_t bytes, uint64_t pitch, uint32_t laneBytes) {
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

class Call {
 public:
  Call(Core& on, Op op, Site site) : core(on), instruction(op, site) {}
  Call(Core& on, const VectorCall& call) : Call(on, call.op, call.site) {
    instruction.type = call.type;
    instruction.sourceType = call.sourceType;
    instruction.mode = call.mode;
    instruction.scalar = call.scalar;
  }

  void Issue(Slice<Region> writes, Slice<Region> reads) {
    instruction.writes = writes;
    instruction.reads = reads;
    core.Issue(instruction);
  }

  // ---- Vector operands

  // Sets the mask register as the call's form does, and gives the lanes that it then enables.
  Lanes Enable(const Extent& extent, uint32_t perRepeat);

  void Cover(const Lanes& lanes) {
    instruction.repeats = lanes.repeats;
    instruction.lanes = lanes.mask;
    instruction.lastLanes = lanes.lastCount == lanes.count ? lanes.mask : FirstLanes(lanes.lastCount);
    instruction.counted = lanes.counted;
  }

  // The region of an operand whose strides count blocks, checked.
  Region Vector(const char* name, const Operand& operand, uint32_t laneBytes, const Lanes& lanes) const {
    Region region = Strided(operand.at.address, uint64_t{operand.repeatStride} * kBlockBytes,
                            operand.blockStride * kBlockBytes, laneBytes, lanes);
    Require(name, region, operand.at);
    if (!lanes.counted) RequireWholeRepeatsInside(name, region);
    return region;
  }

  static Region Strided(uint64_t address, uint64_t pitch, uint32_t blockPitch, uint32_t laneBytes, const Lanes& lanes) {
    Region region = Rows(Space::kLocal, address, lanes.repeats, uint64_t{lanes.count} * laneBytes, pitch, laneBytes);
    const uint64_t reach = Reach(region.rowBytes, blockPitch);
    region.lastRowBytes = lanes.lastCount * laneBytes;
    region.blockPitch = blockPitch;
    region.mask = lanes.mask;
    region.masked = lanes.masked;
    const uint64_t lastRow = address + ((lanes.repeats - 1) * pitch);
    region.end = lastRow + Reach(region.lastRowBytes, blockPitch);
    if (lanes.repeats > 1 && lastRow - pitch + reach > region.end) region.end = lastRow - pitch + reach;
    region.dense = !lanes.masked && reach <= region.rowBytes && (lanes.repeats == 1 || pitch <= reach);
    return region;
  }

  // The region of `bytes` bytes of global memory in each of `rows` rows, checked.
  Region GlobalRows(Global at, uint64_t rows, uint64_t bytes, uint64_t pitch, uint32_t alignment, bool write) const;

  // ---- Checks

  void Require(const char* name, const Region& region, Local buffer, uint32_t alignment = kBlockBytes) const {
    if (region.address < buffer.begin || region.end > buffer.end) FailBounds(name, region, buffer);
    if ((region.address & (alignment - 1)) != 0) FailAlignment(name, region, alignment);
  }

  void RequireRange(const char* name, int64_t value, int64_t lowest, int64_t highest) const {
    if (value < lowest || value > highest) FailRange(name, value, lowest, highest);
  }

  // `user` borrows the top of the unified buffer, which the kernel must have left free.
  void RequireLibraryMemory(const char* user) const;

  void RequireApart(const Region& dst, const Region& src) const {
    if (Overlap(dst, src)) RequireNoSharedBlock(dst, src);
  }

  // Within a repeat, dst and src are the same or apart, and no repeat reads what an earlier one wrote.
  void RequireLegalOverlap(const Region& dst, const Region& src) const {
    if (Overlap(dst, src)) RequireSameOrApart(dst, src);
  }
  void RequireNoReadOfEarlierRepeat(Slice<Region> writes, Slice<Region> reads) const;

  [[noreturn, gnu::cold]] void Fail(FaultKind kind, const std::string& headline, const std::string& help,
                                    const std::string& place = {}) const {
    core.Fail(kind, instruction.op, instruction.site, headline, help, place);
  }

  Core& core;
  Instruction instruction;

 private:
  // Whether masked-off lanes beyond the unified buffer trap is not documented, so here they do.
  void RequireWholeRepeatsInside(const char* name, const Region& region) const {
    if (region.address + ((region.rows - 1) * region.pitch) + Reach(kRepeatBytes, region.blockPitch) > kUbBytes &&
        region.lastRowBytes < kRepeatBytes && instruction.op != Op::kCast) {
      FailMaskedLanes(name, region);
    }
  }
  void RequireNoSharedBlock(const Region& dst, const Region& src) const;
  void RequireSameOrApart(const Region& dst, const Region& src) const;

  [[noreturn, gnu::cold]] void FailBounds(const char* name, const Region& region, Local buffer) const;
  [[noreturn, gnu::cold]] void FailAlignment(const char* name, const Region& region, uint32_t alignment) const;
  [[noreturn, gnu::cold]] void FailRange(const char* name, int64_t value, int64_t lowest, int64_t highest) const;
  [[noreturn, gnu::cold]] void FailMaskedLanes(const char* name, const Region& region) const;
};

constexpr int64_t kMaxRepeats = 255;

}  // namespace ascend_sim
