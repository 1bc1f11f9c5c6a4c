#include "executor/conversions.h"

#include <vector>

#include <cstring>

#include "executor/segments.h"

namespace ascend_sim {
namespace {

using AscendC::ReduceOrder;

// Returns null for a Cast that has no routine of its own.
Routine ConversionRoutine(const Instruction& instruction) {
  if (instruction.op != Op::kCast) return RoutineOf(instruction);
  return ActiveRoutines().casts[static_cast<int>(instruction.type)][static_cast<int>(instruction.sourceType)];
}

// The routines may write a part of a repeat before they have read all of it, so this one gives them a copy.
void WidenInPlace(const Instruction& cast, LocalMemory& memory) {
  const Region& src = cast.reads[0];
  const uint8_t* bytes = memory.Materialized(src.address, src.end);
  std::vector<uint8_t> copy(bytes + src.address, bytes + src.end);
  copy.resize(copy.size() + kRepeatBytes);
  memory.PrepareWrite(cast.writes[0], cast.reads);
  Work work;
  BeginWork(cast, memory, work);
  work.src[0] = {copy.data(), static_cast<ptrdiff_t>(src.pitch), src.blockPitch, copy.data(), 0};
  const auto run = [&, routine = ConversionRoutine(cast)](const Work& rows) {
    if (rows.rows != 0) routine != nullptr ? routine(rows) : CastEach(rows, cast.type, cast.sourceType);
  };
  RunWithPartialLastRow(cast, work, 1, run);
}

void ConvertRows(const Instruction& instruction, LocalMemory& memory) {
  const Routine routine = ConversionRoutine(instruction);
  Work work;
  if (routine == nullptr) {
    return ForEachSegment<1>(instruction, memory, work,
                             [&](const Work& segment) { CastEach(segment, instruction.type, instruction.sourceType); });
  }
  const Region& dst = instruction.writes[0];
  const uint32_t deferred =
      dst.end - dst.address < kMinDeferredConversionBytes ? 0 : memory.DeferConversion(instruction, routine);
  if (deferred == 0) return ForEachSegment<1>(instruction, memory, work, routine);
  if (deferred == dst.rows) return;
  BeginWork(instruction, memory, work);
  Advance(work.dst, deferred);
  RunBySegments(instruction, memory, work, 1, routine, deferred);
}

// If the whole first source is the result of a deferred, monotonic Cast, returns that Cast and points `view` at its
// unconverted elements. Otherwise returns null.
const Conversion* PendingConversion(const Instruction& instruction, LocalMemory& memory, View& view) {
  if (!memory.MayConvert() || !memory.EnabledFastPaths().reduceBeforeCast) return nullptr;
  const Region& src = instruction.reads[0];
  memory.PrepareWrite(instruction.writes[0], instruction.reads);
  Segment segment;
  memory.Resolve(src, 0, view, segment, true);
  const Conversion* conversion = segment.conversion;
  if (conversion == nullptr || segment.rows != src.rows || conversion->result != instruction.sourceType) return nullptr;
  return conversion->monotonic ? conversion : nullptr;
}

// Whether a Max or Min combines many repeats into one, as Max(acc, x, acc) with a repeat stride of 0 does.
bool Accumulates(const Instruction& instruction) {
  const Region& dst = instruction.writes[0];
  const Region& held = instruction.reads[1];
  return dst.pitch == 0 && dst.rows > 1 && held.pitch == 0 && dst.address == held.address;
}

void AccumulateRows(const Instruction& instruction, LocalMemory& memory) {
  Work work;
  const Conversion* conversion = PendingConversion(instruction, memory, work.src[0]);
  if (conversion == nullptr) return RunRows<2>(instruction, memory);
  const Region& src = instruction.reads[0];
  alignas(64) uint8_t elements[kRepeatBytes + kOverreadBytes];
  alignas(64) uint8_t lanes[kRepeatBytes];
  AddPrefetch(src.rowBytes >> conversion->growth, src.rows, memory, work.src[0]);
  ActiveRoutines().best[instruction.op == Op::kMax ? 1 : 0][static_cast<int>(conversion->source)](
      work.src[0], src.rows, src.rowBytes >> conversion->growth, elements);
  conversion->Apply({elements, 0, kBlockBytes, elements, 0}, 1, kRepeatBytes, lanes);
  BeginWork(instruction, memory, work);
  work.rows = 1;
  work.src[0] = {lanes, 0, kBlockBytes, lanes, 0};
  work.src[1] = work.dst;
  RoutineOf(instruction)(work);
}

// Stores the results of a reduction in the layout that its ReduceOrder asks for. `lanes` is read only if that includes
// indexes.
void Scatter(const Instruction& instruction, const uint8_t* values, const uint32_t* lanes, uint8_t* to) {
  const Region& dst = instruction.writes[0];
  const auto order = static_cast<ReduceOrder>(instruction.mode);
  const uint64_t pitch = dst.pitch;
  const uint32_t bytes = dst.rowBytes;
  if (order == ReduceOrder::ORDER_ONLY_VALUE) {
    const bool packed = pitch == bytes;
    return ActiveRoutines().copy({to, values, static_cast<ptrdiff_t>(pitch), bytes, 0, packed ? 1 : dst.rows,
                                  packed ? dst.rows * bytes : bytes, packed ? dst.rows * bytes : bytes, 0, nullptr, 0,
                                  0});
  }
  // With ORDER_ONLY_INDEX, the index overwrites the value.
  const size_t valueAt = order == ReduceOrder::ORDER_INDEX_VALUE ? 4 : 0;
  const size_t laneAt = order == ReduceOrder::ORDER_VALUE_INDEX ? 4 : 0;
  for (uint32_t rows = dst.rows; rows != 0; --rows, to += pitch, values += 4, ++lanes) {
    std::memcpy(to + valueAt, values, 4);
    std::memcpy(to + laneAt, lanes, 4);
  }
}

constexpr uint32_t kMaxReducedRows = 256;  // Only counter mode allows more repeats.

void ReduceRows(const Instruction& instruction, LocalMemory& memory) {
  alignas(64) uint8_t elements[(kMaxReducedRows * kBlockBytes) + kRepeatBytes];
  alignas(64) uint8_t values[kMaxReducedRows * kBlockBytes];
  uint32_t lanes[kMaxReducedRows];
  const uint32_t rows = instruction.reads[0].rows;
  const bool indexed = static_cast<ReduceOrder>(instruction.mode) != ReduceOrder::ORDER_ONLY_VALUE;
  ElementWork work;
  const Conversion* conversion = PendingConversion(instruction, memory, work.src);
  // A Cast from int32 rounds, so an earlier lane may become equal to the best one. Then the index would be wrong.
  if (conversion == nullptr || (indexed && SizeOf(conversion->source) != 2)) return RunRows<1>(instruction, memory);
  work.rows = rows;
  work.values = elements;
  work.lanes = indexed ? lanes : nullptr;
  const ptrdiff_t sourceBytes = kRepeatBytes >> conversion->growth;
  memory.AddPrefetch(work.src, rows, sourceBytes);
  const bool byBlock = Info(instruction.op).flow == Flow::kReduceBlock;
  const bool max = instruction.op == Op::kBlockReduceMax || instruction.op == Op::kWholeReduceMax;
  const auto& routines = byBlock ? ActiveRoutines().bestOfBlocks : ActiveRoutines().bestOfRepeats;
  routines[max ? 1 : 0][static_cast<int>(conversion->source)](work);
  const uint32_t bytes = rows * (byBlock ? 8 : 1) * conversion->laneBytes;
  conversion->Apply({elements, sourceBytes, kBlockBytes, elements, 0}, (bytes + kRepeatBytes - 1) / kRepeatBytes,
                    kRepeatBytes, values);
  Scatter(instruction, values, lanes, memory.Bytes() + instruction.writes[0].address);
}

}  // namespace

Executor ExecutorForConversions(const Instruction& instruction) {
  if (instruction.widensInPlace) return WidenInPlace;
  const bool even = instruction.lastLanes == instruction.lanes;
  // Division, exponentials and the like are too slow to defer, since each reader of a deferred result computes it
  // again.
  if (Info(instruction.op).flow == Flow::kLanewise && instruction.reads.size == 1 && !ComputesInFloat(instruction.op))
    return ConvertRows;
  switch (instruction.op) {
    case Op::kMax:
    case Op::kMin:
      return even && Accumulates(instruction) && Convertible(instruction.reads[0]) ? AccumulateRows : nullptr;
    case Op::kBlockReduceMax:
    case Op::kBlockReduceMin:
    case Op::kWholeReduceMax:
    case Op::kWholeReduceMin: {
      const Region& src = instruction.reads[0];
      const bool whole = even && src.rowBytes == kRepeatBytes && !src.masked;
      return whole && Convertible(src) && src.rows <= kMaxReducedRows ? ReduceRows : nullptr;
    }
    default:
      return nullptr;
  }
}

}  // namespace ascend_sim
