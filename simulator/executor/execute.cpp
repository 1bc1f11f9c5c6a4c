// Prepares the operands of each kind of instruction, and calls its routine.
#include "executor/execute.h"

#include <vector>

#include "arch/sort_key.h"
#include "executor/conversions.h"
#include "executor/copies.h"
#include "executor/segments.h"
#include "executor/simd/routines.h"

namespace ascend_sim {
namespace {

void Compress(const Instruction& instruction, LocalMemory& memory) {
  const Region& dst = instruction.writes[0];
  memory.PrepareWrite(dst, instruction.reads);
  const Region& src = instruction.reads[0];
  Work work{Writable(dst, memory), {}, src.rows, src.rowBytes / src.laneBytes, 0, 0, instruction.mode, false};
  for (uint32_t i = 0; i < instruction.reads.size; ++i) memory.Whole(instruction.reads[i], work.src[i]);
  RoutineOf(instruction)(work);
  const uint64_t kept = instruction.scalar * src.laneBytes;
  FillWithGarbage(work.dst.data + kept, dst.rowBytes - kept);
}

void TransposeTiles(const Instruction& instruction, LocalMemory& memory) {
  for (const Region& region : instruction.writes) memory.PrepareWrite(region, instruction.reads);
  const Region bounds = BoundingRegion(instruction.reads);
  View src;
  memory.Whole(bounds, src);
  TileWork work;
  for (uint32_t i = 0; i < 16; ++i) {
    const bool listed = instruction.op == Op::kTransDataTo5HD;
    const uint32_t offset = listed ? 0 : i * kBlockBytes;
    work.src[i] = src.data + (instruction.reads[listed ? i : 0].address - bounds.address) + offset;
    work.dst[i] = memory.Bytes() + instruction.writes[listed ? i : 0].address + offset;
  }
  work.dstPitch = static_cast<ptrdiff_t>(instruction.writes[0].pitch);
  work.srcPitch = static_cast<ptrdiff_t>(instruction.reads[0].pitch);
  work.rows = instruction.writes[0].rows;
  View ahead = {nullptr, 0, 0, work.dst[0], 0};
  memory.AddPrefetch(ahead, work.rows, 2 * kRepeatBytes);
  work.streams = !memory.Contains(src);
  work.prefetch = ahead.prefetch;
  work.prefetchPitch = ahead.prefetchPitch;
  ActiveRoutines().transpose[SizeOf(instruction.type)](work);
}

void MergeLists(const Instruction& instruction, LocalMemory& memory) {
  const Region& dst = instruction.writes[0];
  memory.PrepareWrite(dst, instruction.reads);
  MergeWork work{
      memory.Bytes(), static_cast<uint32_t>(dst.address),     instruction.reads.size, {}, {}, SizeOf(instruction.type),
      dst.rows,       memory.EnabledFastPaths().simdShortcuts};
  for (uint32_t i = 0; i < work.lists; ++i) {
    const Region& list = instruction.reads[i];
    memory.Materialized(list.address, list.end);
    work.address[i] = static_cast<uint32_t>(list.address);
    work.length[i] = list.rowBytes / kRecordBytes;
  }
  ActiveRoutines().merge(work);
}

// Copies a gather's source into the unified buffer. If the gather reads only a few elements of a long range, only their
// blocks are copied.
[[gnu::noinline]] void FetchGathered(const Instruction& instruction, LocalMemory& memory) {
  constexpr uint64_t kBytesWorthAFetch = 128;
  const Region& offsets = instruction.reads[0];
  const Region& span = instruction.reads[1];
  const uint64_t count = (offsets.end - offsets.address) / sizeof(uint32_t);
  if (!memory.EnabledFastPaths().sparseGather || !offsets.dense ||
      count * kBytesWorthAFetch > span.end - span.address) {
    memory.Materialized(span.address, span.end);
    return;
  }
  const uint8_t* table = memory.Materialized(offsets.address, offsets.end) + offsets.address;
  memory.FetchBlocks(span, instruction.scalar, table, static_cast<uint32_t>(count));
}

// The routine gets src[1] as the address of offset 0.
void GatherRows(const Instruction& instruction, LocalMemory& memory) {
  Work work;
  memory.PrepareWrite(instruction.writes[0], instruction.reads);
  if (!memory.ResolveWhole(instruction.reads[1], work.src[1])) FetchGathered(instruction, memory);
  // A gather in place reads a copy of its elements.
  const Region& span = instruction.reads[1];
  std::vector<uint8_t> copy;
  if (BoundsOverlap(instruction.writes[0], span)) {
    copy.assign(work.src[1].data, work.src[1].data + (span.end - span.address));
    work.src[1].data = copy.data();
  }
  work.src[1].data -= span.address - instruction.scalar;
  ForEachSegment<1>(instruction, memory, work, RoutineOf(instruction));
}

}  // namespace

Executor ExecutorFor(const Instruction& instruction) {
  static constexpr Executor kBySources[] = {RunRows<0>, RunRows<1>, RunRows<2>, RunRows<3>};
  const Op op = instruction.op;
  if (op == Op::kCopyIn) return [](const Instruction& copy, LocalMemory& memory) { memory.CopyIn(copy); };
  if (const Executor executor = ExecutorForConversions(instruction)) return executor;
  switch (Info(op).flow) {
    case Flow::kCopy:
      return CopyRows;
    case Flow::kScalarWrite:
      return WriteElement;
    case Flow::kCompress:
      return Compress;
    case Flow::kTranspose:
    case Flow::kTransposeRows:
      return TransposeTiles;
    case Flow::kMerge:
      return MergeLists;
    case Flow::kGather:
      return GatherRows;
    default:
      return kBySources[instruction.reads.size];
  }
}

}  // namespace ascend_sim
