// The tiling data of TopKTopP. kernel.h describes the method.
#pragma once

#include "../common/shared/element_info.h"
#include "../common/shared/tiling_field.h"

namespace ascend_reduce {

// A chunk is padded to a multiple of this many lanes. One result for each of its blocks then fills whole repeats.
constexpr uint32_t kScanUnit = kRepeatWords * kBlockWords;
constexpr uint32_t kLimitRows = 32;    // The k and the p of this many rows are loaded at a time.
constexpr uint32_t kReportBytes = 64;  // This is what a core tells its team after a scan, apart from its candidates.
constexpr uint32_t kCuts = 3;          // One scan weighs the elements above so many cuts.

// An input that has one element for each row, or one for all rows.
struct PerRowInput {
  TILING_FIELD(uint32_t, bytes, "the size of an element; 0 if the input is absent");
  TILING_FIELD(uint32_t, step, "1 if each row has an element of its own, or 0");
};

struct RowLimitsTiling {
  TILING_FIELD(PerRowInput, k, "");
  TILING_FIELD(PerRowInput, p, "");
  TILING_FIELD(BufferSize, buffer, "the k and the p of some rows");
};

struct RowReaderTiling {
  TILING_FIELD(uint32_t, chunkLength, "the most elements of one load");
  TILING_FIELD(uint32_t, sampleLength, "the elements of a sample; 0 if a row is so short that all are sorted");
  TILING_FIELD(uint32_t, sampleBursts, "the places in a row from which they come");
  TILING_FIELD(DoubleBufferSize, input, "one chunk");
  TILING_FIELD(BufferSize, sample, "the sample of a row");
};

struct CollectorTiling {
  TILING_FIELD(uint32_t, capacity, "the most candidates that are kept, and the most elements that are sorted");
  TILING_FIELD(BufferSize, list, "the candidates");
  TILING_FIELD(BufferSize, blocks, "blocks that hold at least one candidate each");
  TILING_FIELD(BufferSize, offsets, "the offset of each block of a chunk");

  // These are the lanes of `blocks`. They are also the largest k that the first scan serves.
  HOST_DEVICE uint32_t HalfCapacity() const { return capacity / 2; }
};

// How many candidates it pays to collect and sort, if that saves a scan.
struct CollectBudget {
  TILING_FIELD(uint32_t, nucleus, "the first scan for p collects about so many elements");
  TILING_FIELD(uint32_t, band, "a later scan collects its band if that has at most about so many");
};

struct ScannerBuffers {
  TILING_FIELD(BufferSize, totals, "the running sums and the running maximum of a scan");
  TILING_FIELD(BufferSize, ones, "one repeat of 1");
};

struct TeamTiling {
  TILING_FIELD(uint32_t, rows, "the last rows, which teams of cores share; each team has one");
  TILING_FIELD(uint32_t, size, "the cores of a team");
  TILING_FIELD(uint64_t, segmentLength, "the elements of its row that one core of a team reads");
};

struct TopKTopPTiling {
  TILING_FIELD(uint64_t, length, "the elements of a row");
  TILING_FIELD(uint64_t, wholeRows, "the first rows, each of which one core has to itself");
  TILING_FIELD(uint32_t, cores, "the cores that are started");
  TILING_FIELD(TeamTiling, teams, "");
  TILING_FIELD(RowLimitsTiling, limits, "");
  TILING_FIELD(RowReaderTiling, reader, "");
  TILING_FIELD(CollectorTiling, collector, "");
  TILING_FIELD(CollectBudget, budget, "");
  TILING_FIELD(CollectBudget, teamBudget, "");
  TILING_FIELD(ScannerBuffers, scanner, "");
  TILING_FIELD(BufferSize, keptSample, "the part of a sample that may be sorted");
  TILING_FIELD(BufferSize, dropped, "one repeat of -inf");
  TILING_FIELD(BufferSize, scratch, "temporary results");

  // The workspace has two halves, which the rounds of the teams use in turn. Each has a report from every core, and
  // then every core's candidates.
  HOST_DEVICE uint64_t ReportsBytes() const { return RoundUp(cores * kReportBytes, kLineBytes); }
  HOST_DEVICE uint64_t RoundBytes() const { return ReportsBytes() + uint64_t{cores} * collector.list.bytes; }
};

}  // namespace ascend_reduce
