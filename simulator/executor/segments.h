// Runs a routine on an instruction's rows. Because of deferred copies, the rows of a source may lie in several places
// of the host's memory. So the rows are divided into segments, within which each operand is evenly spaced.
#pragma once

#include <algorithm>

#include "executor/local_memory.h"
#include "executor/simd/routines.h"

namespace ascend_sim {

inline View Writable(const Region& region, LocalMemory& memory) {
  uint8_t* data =
      region.space == Space::kLocal ? memory.Bytes() + region.address : reinterpret_cast<uint8_t*>(region.address);
  return {data, static_cast<ptrdiff_t>(region.pitch), region.blockPitch, data, 0};
}

inline void Advance(View& view, uint32_t rows) {
  view.data += rows * view.pitch;
  view.prefetch += rows * view.prefetchPitch;
}

// An operand with a pitch of 0 prefetches nothing, because a routine may read it only once.
[[gnu::always_inline]] inline void AddPrefetch(uint32_t rowBytes, uint32_t rows, LocalMemory& memory, View& view) {
  if (view.pitch != 0) memory.AddPrefetch(view, rows, std::min(rowBytes, kRepeatBytes));
}

// Whether the region's rows are wide enough, or far enough apart, to be converted one by one.
inline bool Convertible(const Region& region) {
  return region.blockPitch == kBlockBytes && region.rowBytes <= kRepeatBytes && region.pitch > kRepeatBytes / 2 &&
         region.pitch >= region.rowBytes;
}

// Reads one source segment by segment. If the source is a deferred conversion, it converts a few rows at a time into a
// small buffer.
class SourceReader {
 public:
  static constexpr uint32_t kMaxConvertedRows = 48;  // repeats at a time

  [[gnu::always_inline]] void Begin(const Region& region, uint32_t row, LocalMemory& memory) {
    memory.Resolve(region, row, view_, segment_, Convertible(region));
    left_ = segment_.rows;
    conversion_.routine = nullptr;
    if (segment_.conversion != nullptr) conversion_ = *segment_.conversion;
    AddPrefetch(region.rowBytes >> (segment_.conversion != nullptr ? conversion_.growth : 0), left_, memory, view_);
  }

  uint32_t Rows() const { return conversion_.routine != nullptr ? std::min(left_, kMaxConvertedRows) : left_; }

  void ViewRows(uint32_t rows, uint32_t rowBytes, View& view) {
    if (conversion_.routine == nullptr) {
      view = {view_.data, view_.pitch, view_.blockPitch, view_.prefetch, view_.prefetchPitch};
      return;
    }
    conversion_.Apply(view_, rows, rowBytes, converted_);
    view = {converted_, kRepeatBytes, kBlockBytes, converted_, 0};
  }

  // Moves past `rows` rows. Returns false if Begin must be called for the next row.
  bool SkipRows(uint32_t rows) {
    Advance(view_, rows);
    left_ -= rows;
    if (left_ != 0 || segment_.again == 0) return left_ != 0;
    --segment_.again;
    view_.data += segment_.skip;
    view_.prefetch += segment_.skip;
    left_ = segment_.rows;
    return true;
  }

 private:
  View view_;
  Segment segment_;
  uint32_t left_;
  Conversion conversion_;
  alignas(64) uint8_t converted_[(kMaxConvertedRows * kRepeatBytes) + kOverreadBytes];
};

// The slow path of ForEachSegment, for sources that need more than one segment. `work.dst` must point at row `row`.
template <class Run>
[[gnu::noinline]] void RunBySegments(const Instruction& instruction, LocalMemory& memory, Work& work, uint32_t stepped,
                                     Run run, uint32_t row = 0) {
  const uint32_t rows = instruction.writes[0].rows;
  const uint32_t even = rows - (instruction.lastLanes == instruction.lanes ? 0 : 1);
  SourceReader readers[3];
  for (uint32_t i = 0; i < stepped; ++i) readers[i].Begin(instruction.reads[i], row, memory);
  while (true) {
    if (row == even) {
      work.mask = instruction.lastLanes;
      work.lanes = LanesUpToHighest(work.mask);
    }
    work.rows = row < even ? even - row : 1;
    for (uint32_t i = 0; i < stepped; ++i) work.rows = std::min(work.rows, readers[i].Rows());
    for (uint32_t i = 0; i < stepped; ++i) {
      readers[i].ViewRows(work.rows, row < even ? instruction.reads[i].rowBytes : instruction.reads[i].lastRowBytes,
                          work.src[i]);
    }
    run(work);
    row += work.rows;
    if (row == rows) return;
    Advance(work.dst, work.rows);
    for (uint32_t i = 0; i < stepped; ++i) {
      if (!readers[i].SkipRows(work.rows)) readers[i].Begin(instruction.reads[i], row, memory);
    }
  }
}

template <class Run>
[[gnu::noinline]] void RunWithPartialLastRow(const Instruction& instruction, Work& work, uint32_t stepped, Run run) {
  --work.rows;
  run(work);
  Advance(work.dst, work.rows);
  for (uint32_t i = 0; i < stepped; ++i) Advance(work.src[i], work.rows);
  work.rows = 1;
  work.mask = instruction.lastLanes;
  work.lanes = LanesUpToHighest(work.mask);
  run(work);
}

// Fills in all of `work` but its sources.
[[gnu::always_inline]] inline void BeginWork(const Instruction& instruction, LocalMemory& memory, Work& work) {
  work.dst = Writable(instruction.writes[0], memory);
  work.rows = instruction.writes[0].rows;
  work.lanes = LanesUpToHighest(instruction.lanes);
  work.mask = instruction.lanes;
  work.scalar = instruction.scalar;
  work.mode = instruction.mode;
  work.shortcuts = memory.EnabledFastPaths().simdShortcuts;
}

// Prepares the destination for writing, and calls run(work) for each segment. The first `kStepped` sources have one row
// for each row of the destination.
template <uint32_t kStepped, class Run>
[[gnu::always_inline]] inline void ForEachSegment(const Instruction& instruction, LocalMemory& memory, Work& work,
                                                  Run run) {
  if (instruction.writes[0].space == Space::kLocal) memory.PrepareWrite(instruction.writes[0], instruction.reads);
  BeginWork(instruction, memory, work);
#pragma GCC unroll 3
  for (uint32_t i = 0; i != kStepped; ++i) {
    const Region& read = instruction.reads[i];
    if (!memory.ResolveWhole(read, work.src[i])) return RunBySegments(instruction, memory, work, kStepped, run);
    AddPrefetch(read.rowBytes, read.rows, memory, work.src[i]);
  }
  if (instruction.lastLanes != instruction.lanes) return RunWithPartialLastRow(instruction, work, kStepped, run);
  run(work);
}

inline Routine RoutineOf(const Instruction& instruction) {
  return ActiveRoutines().ops[static_cast<int>(instruction.op)][static_cast<int>(instruction.sourceType)];
}

template <uint32_t kSources>
void RunRows(const Instruction& instruction, LocalMemory& memory) {
  Work work;
  ForEachSegment<kSources>(instruction, memory, work, RoutineOf(instruction));
}

}  // namespace ascend_sim
