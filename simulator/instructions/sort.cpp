// Sort32 and MrgSort.
#include <algorithm>

#include "arch/sort_key.h"
#include "instructions/registers.h"

namespace ascend_sim {
namespace {

constexpr uint32_t kMaxListLength = 4095;

// Reduces `lengths` to the numbers of records that a merge has taken when its first list becomes empty.
void StopAtFirstEnd(const uint8_t* memory, const MergeCall& call, uint32_t lists, uint32_t* lengths) {
  const uint32_t valueBytes = SizeOf(call.type);
  const auto lastKey = [&](uint32_t list) {
    return SortKeyAt(memory + call.lists[list].address + (size_t{lengths[list] - 1} * kRecordBytes), valueBytes);
  };
  uint32_t first = 0;
  for (uint32_t list = 1; list < lists; ++list) {
    if (lastKey(list) > lastKey(first)) first = list;
  }
  for (uint32_t list = 0; list < lists; ++list) {
    if (list == first) continue;
    lengths[list] =
        CountAhead(memory + call.lists[list].address, lengths[list], valueBytes, lastKey(first), list < first);
  }
}

uint32_t CountLists(const InstructionBuilder& builder, const MergeCall& call) {
  if (call.validBits != 3 && call.validBits != 7 && call.validBits != 15) {
    builder.Fail(FaultKind::kBadParameter, Text("validBit is ", call.validBits, ", but must be 3, 7 or 15"),
                 "copy a single list instead.");
  }
  const uint32_t lists = __builtin_popcount(call.validBits);
  for (uint32_t list = 0; list < lists; ++list)
    builder.RequireRange("a valid list's length", call.lengths[list], 0, kMaxListLength);
  builder.RequireRange("the repeat count", call.repeats, 0, kMaxRepeats);
  bool regular = lists == 4 && !call.stopsWhenOneEnds;
  for (uint32_t list = 1; list < lists; ++list) {
    regular = regular && call.lengths[list] == call.lengths[0] &&
              call.lists[list].address == call.lists[list - 1].address + (call.lengths[0] * kRecordBytes);
  }
  if (call.stopsWhenOneEnds && std::count(call.lengths, call.lengths + lists, 0) != 0) {
    builder.Fail(FaultKind::kBadParameter, "a MrgSort with suspension has a valid list that is empty",
                 "the documents do not say whether the merge then ends at once; leave the list out of validBit.");
  }
  if (call.repeats > 1 && !regular) {
    builder.Fail(FaultKind::kBadParameter,
                 "a repeated MrgSort needs four adjacent lists of one length, and no suspension",
                 "merge the other lists in a call of their own.");
  }
  return lists;
}

}  // namespace

void Sort32(Type type, Local dst, Local values, Local indexes, int64_t repeats, Site site) {
  OnCore([&](Core& core) {
    InstructionBuilder builder(core, Op::kSort32, site);
    builder.instruction.type = builder.instruction.sourceType = type;
    builder.RequireRange("the repeat count", repeats, 0, kMaxRepeats);
    if (repeats == 0) return;
    builder.SetLanes(Lanes::Whole(static_cast<uint32_t>(repeats), kSortGroup));
    const auto groups = [&](const char* name, Local at, uint32_t laneBytes) {
      const uint32_t bytes = kSortGroup * laneBytes;
      const Region region = Rows(Space::kLocal, at.address, repeats, bytes, bytes, laneBytes);
      builder.Require(name, region, at);
      if (at.address % bytes != 0) {
        core.Warn(FaultKind::kMisaligned, Op::kSort32, site,
                  Text("in Sort32, the start of ", name, " is not a multiple of ", bytes, " bytes"),
                  Text("the vendor's documents ask for that, but its own checks and kernels keep only 32 bytes; to be "
                       "safe, round the offset up to ",
                       bytes, " bytes."));
      }
      return region;
    };
    const Region write = groups("dst", dst, kRecordBytes);
    const Region reads[2] = {groups("the values", values, SizeOf(type)), groups("the indexes", indexes, 4)};
    for (const Region& read : reads) builder.RequireApart(write, read);
    builder.Issue({&write, 1}, {reads, 2});
  });
}

void Merge(const MergeCall& call) {
  OnCore([&](Core& core) {
    InstructionBuilder builder(core, Op::kMrgSort, call.site);
    builder.instruction.type = builder.instruction.sourceType = call.type;
    const uint32_t lists = CountLists(builder, call);
    builder.SetLanes(Lanes::Whole(call.repeats, kSortGroup));
    uint32_t lengths[4] = {};
    std::copy_n(call.lengths, lists, lengths);
    if (call.repeats == 0 || lengths[0] + lengths[1] + lengths[2] + lengths[3] == 0) return;
    const auto records = [&](Local at, uint64_t count) {
      const uint64_t total = lengths[0] + lengths[1] + lengths[2] + lengths[3];
      return Rows(Space::kLocal, at.address, call.repeats, count * kRecordBytes, total * kRecordBytes, kRecordBytes);
    };
    for (uint32_t list = 0; list < lists; ++list) {
      if (lengths[list] == 0) continue;
      const Region whole = records(call.lists[list], lengths[list]);
      builder.Require("a list", whole, call.lists[list], kRecordBytes);
      if (call.stopsWhenOneEnds) core.Read(whole);
    }
    if (call.stopsWhenOneEnds) StopAtFirstEnd(core.Memory().Bytes(), call, lists, lengths);

    const Region write = records(call.dst, uint64_t{lengths[0]} + lengths[1] + lengths[2] + lengths[3]);
    builder.Require("dst", write, call.dst);
    Region reads[4];
    uint32_t count = 0;
    core.registers.mergeResult = 0;
    core.registers.mergeStopped = call.stopsWhenOneEnds;
    for (uint32_t list = 0; list < lists; ++list) {
      if (call.stopsWhenOneEnds) core.registers.mergeResult |= uint64_t{lengths[list]} << (16 * list);
      if (lengths[list] == 0) continue;
      reads[count] = records(call.lists[list], lengths[list]);
      if (BoundsOverlap(write, reads[count++])) {
        builder.Fail(FaultKind::kBadParameter, "the destination overlaps a list",
                     "merge from one buffer into another.");
      }
    }
    builder.Issue({&write, 1}, {reads, count});
    core.registers.mergeInstruction = core.Issued();
  });
}

uint64_t MergeResult(Site site) {
  return OnCore([&](Core& core) {
    const bool merged = AwaitResult(core, core.registers.mergeInstruction, "the result register of MrgSort",
                                    "a device keeps the previous kernel's result; call MrgSort first.", site);
    if (merged && !core.registers.mergeStopped) {
      core.Record(FaultKind::kUninitialized, Op::kReadResult, site,
                  "the result of a MrgSort without suspension is read",
                  "the documents define it only if ifExhaustedSuspension is true. Otherwise every list is used up.");
    }
    return core.registers.mergeResult;
  });
}

}  // namespace ascend_sim
