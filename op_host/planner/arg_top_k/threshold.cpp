// Plans the passes of op_kernel/arg_top_k/threshold.
#include "../../../op_kernel/arg_top_k/threshold/scratch.h"
#include "passes.h"

namespace ascend_reduce {
namespace top_k {
namespace {

constexpr uint32_t kLargestBatch = 2048;

// The number of the best k that fall into a sample is about Poisson. With this margin, about one guess in 10,000 fails.
uint32_t SafeRank(double expected) { return static_cast<uint32_t>(expected + 3.5 * std::sqrt(expected) + 3.5); }

double LoadCycles(ElementInfo info, uint64_t length, uint64_t cores) {
  return cost::CopyOf(1, length * info.bytes, kLineBytes).CyclesAmong(cores);
}

double SampleLoadCycles(ElementInfo info, uint64_t length, uint64_t cores) {
  return cost::CopyOf(ToDouble(length * info.bytes) / kSampleBurstBytes, kSampleBurstBytes, kSampleBurstBytes)
      .CyclesAmong(cores);
}

// For comparing the groups of `length` elements with the threshold.
double GroupFilterCycles(ElementInfo info, uint64_t length, uint64_t chunkLength) {
  const double conversions = info.IsFloat32() ? 0 : info.IsUnsigned() && info.bytes > 1 ? 2 : 1;
  return ToDouble(length) * (0.04 + 0.05 * conversions) + cost::Steps(24 * ToDouble(CeilDiv(length, chunkLength)));
}

// For finding `candidates` among `length` elements: through their groups, or by comparing all elements.
double CandidateCycles(double length, double candidates) {
  return std::min(5 * candidates, 0.35 * length + candidates);
}

// The head is ranked by groups if that needs no more room than sorting the candidates. With several digits, a long head
// would leave little room for the chunks.
SelectShape HeadOf(const Round& round, uint32_t capacity, uint32_t chunkLength) {
  const uint32_t k = ToU32(round.k);
  const uint32_t longest = ScalarMin(chunkLength, capacity * (DigitCount(round.info) == 1 ? kGroupLanes : 2));
  const SelectShape grouped{1, RoundDown(longest, kChunkUnit), k, 1};
  return GroupingHelps(grouped) && k * kGroupLanes <= capacity ? grouped : SelectShape{1, capacity, k, 0};
}

// A chunk is no shorter than the candidates' capacity.
StreamingSelectTiling StreamingPass(const Round& round, uint64_t capacity, uint64_t chunkLength) {
  const SelectShape head = HeadOf(round, ToU32(capacity), ToU32(ScalarMax(chunkLength, capacity)));
  StreamingSelectTiling tiling{};
  tiling.headLevels = head.levels;
  tiling.candidates.capacity = ToU32(capacity);
  tiling.pass.reader = {ToU32(ScalarMax(chunkLength, capacity)), head.length, head.k, 0, 0, {}};
  tiling.pass.filter.batch =
      ToU32(ScalarMin(RoundDown(capacity - RoundUp(head.k, kCandidateUnit), kRepeatWords), kLargestBatch));
  SizeStreamingSelect(round.info, round.indexBytes, head.k, tiling);
  return tiling;
}

// The candidates come first, but leave room for chunks of their own length. Rising input can fill their buffer again
// and again, so one that is mostly the best k would cost more than sorting everything. It returns 0 if none fits.
uint64_t CandidateCapacity(const Round& round, uint64_t segmentLength) {
  const uint64_t k = round.k;
  const uint64_t ample = ScalarMax(kFewestCandidates, ScalarMin(kGroupLanes * k, 2 * k + kFewestCandidates));
  const uint64_t fewest = CeilDiv(RoundUp(k, kCandidateUnit) + ScalarMax(k * 2 / 3, kRepeatWords), kRepeatWords);
  const uint64_t repeats =
      Largest(ScalarMax(CeilDiv(ScalarMin(ample, segmentLength / 2), kRepeatWords), fewest), [&](uint64_t count) {
        return count < fewest || Fits(round.chip, StreamingPass(round, count * kRepeatWords, 0));
      });
  return repeats < fewest ? 0 : repeats * kRepeatWords;
}

double SortCandidatesCycles(const Round& round, double count) {
  return SelectCycles(round.info, {1, static_cast<uint32_t>(count), ToU32(round.k), 0});
}

// In random order, about k x n / m of the next n elements beat the k-th of the first m.
double SafeThresholdCycles(const Round& round, const StreamingSelectTiling& tiling, uint64_t length) {
  const double k = ToDouble(round.k);
  const uint32_t head = tiling.pass.reader.headLength;
  const uint32_t capacity = tiling.candidates.capacity;
  double cycles = SelectCycles(round.info, {1, head, ToU32(round.k), tiling.headLevels});
  for (uint64_t seen = head; seen < length; seen = seen * capacity / round.k) {
    const double passing = std::min(capacity - k, k * (ToDouble(length) / ToDouble(seen) - 1));
    cycles += CandidateCycles(passing * ToDouble(seen) / k, passing) + SortCandidatesCycles(round, k + passing);
  }
  return cycles;
}

void ConsiderGuess(BestCandidate<FirstPassTiling>& best, const Round& round, FirstPassTiling first,
                   uint32_t sampleLength) {
  StreamingSelectTiling& tiling = first.streaming;
  const Segments segments = round.CutInto(first.segmentLength);
  const uint32_t capacity = tiling.candidates.capacity;
  const uint64_t shortest =
      ScalarMax(segments.LengthOf(segments.Count() - 1), first.segmentLength - first.segmentLength / 8);
  const double expected = ToDouble(round.k * sampleLength) / ToDouble(shortest);
  SelectShape sample{1, sampleLength, SafeRank(expected), 1};
  if (!GroupingHelps(sample) || 2 * sample.k * kGroupLanes >= sampleLength || sample.k * kGroupLanes >= capacity)
    sample.levels = 0;
  const double passing = ToDouble(sample.k * first.segmentLength) / sampleLength;
  if (sample.TopLevelOf(sampleLength) > capacity || passing > 2 * capacity) return;
  tiling.expectedRank = static_cast<uint32_t>(expected) + 1;
  tiling.pass.sampleRank = sample.k;
  tiling.pass.sampleLevels = sample.levels;
  tiling.pass.reader.sampleLength = sampleLength;
  tiling.pass.reader.shortestSampled = ToU32(shortest);
  SizeStreamingSelect(round.info, round.indexBytes, ToU32(round.k), tiling);
  if (!Fits(round.chip, tiling)) return;
  const double guess =
      SelectCycles(round.info, sample, /*exact=*/false) + SampleLoadCycles(round.info, sampleLength, first.cores) / 2;
  const double shrinking = passing > capacity ? SortCandidatesCycles(round, ToDouble(round.k)) : 0;
  best.Consider(first, guess + CandidateCycles(ToDouble(first.segmentLength), passing) +
                           SortCandidatesCycles(round, passing) + shrinking);
}

// The cycles that follow the filter, for rows of `kept` candidates.
double SortKeptCycles(const Round& round, const MergeTiling& merge, uint64_t kept, uint32_t cores) {
  uint64_t lists = 1;
  while (lists * merge.window < kept) lists *= kMergeWays;
  const Segments segments{kept, CeilDiv(kept, lists), round.k};
  const double sort = SelectCycles(round.info, {1, ToU32(segments.segmentLength), ToU32(segments.ListLength(0)), 0}) +
                      cost::kCopyLatency;
  return 2 * cost::kExchange + ToDouble(CeilDiv(round.outer * lists, cores)) * sort +
         MergeCycles(round, merge, segments, cores);
}

// A row may have three times the candidates that it should. Where neighbours are alike, whole groups pass. There is
// room for that too if it takes at most half of the workspace, where each task's region may be as large as the row's.
uint32_t RowCapacity(const Round& round, const SampleSelectTiling& tiling, uint64_t kept) {
  const uint64_t ample = 3 * kept;
  const uint64_t room = WorkspaceLimit(round.chip) / 2 / (round.outer * (round.info.bytes + kWordBytes));
  const uint64_t affordable =
      room > round.length ? room - round.length : room / (CeilDiv(round.length, tiling.segmentLength) + 1);
  const uint64_t wanted = ScalarMax(ample, ScalarMin(ample << (kGroupShift * tiling.pass.sampleLevels), affordable));
  return ToU32(ScalarMin(round.length * 7 / 8, tiling.pass.reader.chunkLength + wanted));
}

// The threshold is the best key of a group of the sample, so some members that are not their group's best pass too.
void ConsiderSample(BestCandidate<SampleSelectTiling>& best, const Round& round, SampleSelectTiling tiling,
                    const MergeTiling& merge, const SelectShape& sample) {
  constexpr double kReadCount = 18;  // Every core reads the count of each task on its scalar pipe.
  const ElementInfo info = round.info;
  const uint32_t rank = SafeRank(ToDouble(round.k * sample.length) / ToDouble(round.length));
  const uint32_t groups = sample.TopLevelOf(sample.length);
  if (rank * (sample.levels > 0 ? 3 : 1) > groups) return;
  const double passing = sample.levels > 0 ? -std::log1p(-ToDouble(rank) / groups) * groups : rank;
  const auto kept = static_cast<uint64_t>(passing * ToDouble(round.length) / sample.length);
  if (kept > round.length * 2 / 3) return;
  tiling.pass.sampleRank = rank;
  tiling.pass.sampleLevels = sample.levels;
  const auto fits = [&](uint64_t units) -> bool {
    const uint32_t length = ToU32(units * kChunkUnit);
    tiling.pass.reader = {length, length, 1, sample.length, 0, {}};
    tiling.pass.filter.batch = ScalarMin(length / 4, kLargestBatch);
    SizeSampleSelect(info, tiling);
    return Fits(round.chip, tiling);
  };
  const uint64_t units =
      Largest(ScalarMax(ScalarMin(tiling.segmentLength, kMaxTileLanes), sample.length) / kChunkUnit, fits);
  const uint64_t chunkLength = units * kChunkUnit;
  if (chunkLength < sample.length || !fits(units)) return;
  tiling.rowCapacity = RowCapacity(round, tiling, kept);
  tiling.taskCapacity = ScalarMin(tiling.rowCapacity, tiling.segmentLength);
  const uint64_t tasks = round.outer * CeilDiv(round.length, tiling.segmentLength);
  const double guess =
      SampleLoadCycles(info, sample.length, tiling.cores) + GroupFilterCycles(info, sample.length, chunkLength) +
      SelectCycles(info, {1, groups, rank, 0}, /*exact=*/false) + CandidateCycles(sample.length, passing);
  const double candidates =
      CandidateCycles(tiling.segmentLength, ToDouble(kept) * tiling.segmentLength / ToDouble(round.length));
  const double filter = std::max(GroupFilterCycles(info, tiling.segmentLength, chunkLength) + candidates,
                                 LoadCycles(info, tiling.segmentLength, tiling.cores));
  best.Consider(tiling, cost::Spread(tasks, tiling.cores, guess + filter) + ToDouble(tasks) * kReadCount +
                            SortKeptCycles(round, merge, kept, tiling.cores));
}

}  // namespace

BestCandidate<FirstPassTiling> PlanStreamingSelect(const Round& round, uint64_t segmentLength) {
  constexpr double kWorthAGuess = 4000;  // Fewer cycles with a safe threshold do not repay a sample.
  BestCandidate<FirstPassTiling> best;
  const bool isLong = segmentLength >= 4 * round.k && segmentLength >= 2 * kFewestCandidates;
  if (!isLong || segmentLength > kMaxInt32Length || round.k > kMaxMergeList || !round.forced->Wants("streaming-select"))
    return best;
  const uint64_t capacity = CandidateCapacity(round, segmentLength);
  if (capacity == 0) return best;
  const uint64_t units = Largest(ScalarMin(segmentLength, kMaxTileLanes) / kChunkUnit, [&](uint64_t count) {
    return Fits(round.chip, StreamingPass(round, capacity, count * kChunkUnit));
  });
  const uint64_t tasks = round.outer * CeilDiv(round.length, segmentLength);
  const FirstPassTiling first{segmentLength,
                              ToU32(ScalarMin(tasks, round.chip.cores)),
                              true,
                              {},
                              StreamingPass(round, capacity, units * kChunkUnit)};
  const SegmentReaderTiling& reader = first.streaming.pass.reader;
  best.Consider(first, SafeThresholdCycles(round, first.streaming, segmentLength));
  const uint64_t longestSample = best.cycles > kWorthAGuess ? ScalarMin(reader.chunkLength, segmentLength / 4) : 0;
  for (uint32_t sample = kChunkUnit; sample <= longestSample; sample *= 2) ConsiderGuess(best, round, first, sample);
  // The loads overlap the filter, but they run only one chunk ahead of a sort.
  const double task = std::max(best.cycles + GroupFilterCycles(round.info, segmentLength, reader.chunkLength),
                               LoadCycles(round.info, segmentLength, first.cores) + best.cycles / 2);
  best.cycles =
      cost::Spread(tasks, first.cores, task + cost::Steps(17)) + LoadCycles(round.info, reader.headLength, first.cores);
  return best;
}

BestCandidate<SampleSelectTiling> PlanSampleSelect(const Round& round, const MergeTiling& merge) {
  constexpr uint32_t kShortestSegment = 8192;  // A shorter one is filtered in less time than its sample takes.
  BestCandidate<SampleSelectTiling> best;
  if (round.length > kMaxInt32Length || round.outer > kMaxSampleSelectTasks) return best;
  SampleSelectTiling tiling{};
  const uint64_t segments = ScalarMax(ScalarMin(round.chip.cores, kMaxSampleSelectTasks) / round.outer, 1U);
  tiling.segmentLength = ToU32(ScalarMax(RoundUp(CeilDiv(round.length, segments), kChunkUnit), kShortestSegment));
  tiling.cores = ToU32(ScalarMin(round.outer * CeilDiv(round.length, tiling.segmentLength), round.chip.cores));
  for (uint32_t length = 2 * kChunkUnit; length <= ScalarMin(round.length / 4, kMaxTileLanes); length *= 2) {
    for (SelectShape sample{1, length, 1, 0}; sample.levels <= kMaxLevels && sample.TopLevelOf(length) >= kSortLanes;
         ++sample.levels) {
      ConsiderSample(best, round, tiling, merge, sample);
    }
  }
  return best;
}

}  // namespace top_k
}  // namespace ascend_reduce
