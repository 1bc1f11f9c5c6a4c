// Plans the passes of op_kernel/arg_top_k/threshold.
#include "../../../op_kernel/arg_top_k/threshold/scratch.h"
#include "passes.h"

namespace ascend_reduce {
namespace top_k {
namespace {

// How many of the best k of `length` elements fall into a sample of `size` is about binomial.
struct RankInSample {
  RankInSample(uint64_t k, uint64_t length, uint32_t size)
      : expected(ToDouble(k * size) / ToDouble(length)),
        deviation(std::sqrt(expected * std::max(0.0, 1 - ToDouble(k) / ToDouble(length)))) {}

  uint32_t WithMargin(double deviations) const {
    return static_cast<uint32_t>(expected + deviations * (deviation + 1));
  }

  double expected;
  double deviation;
};

constexpr double kSafeMargin = 3.5;  // With so many deviations, about one guess in 10,000 fails.

// What the filter costs for each chunk, if `share` of the elements pass.
class FilterCost {
 public:
  FilterCost(ElementInfo info, uint64_t chunkLength, double share)
      : info_(info), length_(ToDouble(chunkLength)), share_(share) {}

  bool PacksWords() const { return PackWords() < PackAll(); }

  double Find() const {
    const double sweeps = info_.IsFloat32() ? 1 : info_.bytes < 8 ? 2.4 : info_.IsDouble() ? 5 : 3.5;
    return length_ * sweeps / kRepeatWords + cost::Steps(sweeps + 1) + std::min(PackWords(), PackAll());
  }

  double FindAndKeep() const {
    return Find() + length_ * share_ * (cost::kGather + 0.1) * info_.Planes() + cost::Steps(3 + 2 * info_.Planes());
  }

 private:
  static constexpr double kPack = 14.0 / 128;  // This is for each lane.

  double PackAll() const { return kPack * length_ + cost::Steps(3); }
  double PackWords() const {
    const double wordsWithAny = 1 - std::exp(-share_ * kMaskWordBits);
    return length_ * (0.017 + 1.2 * kPack * wordsWithAny) + cost::Steps(12);
  }

  ElementInfo info_;
  double length_;
  double share_;
};

cost::Copy LoadOf(ElementInfo info, uint64_t length) { return cost::CopyOf(1, length * info.bytes, kLineBytes); }

// A sample from which to guess the threshold of a row, or of a segment.
struct Sample {
  SelectShape shape;
  uint32_t bursts;
  uint32_t wantedBursts;  // A small sample has fewer. It is charged for these, so that it does not seem better.
  uint32_t rank;
  uint32_t burstRank;

  double Share() const { return ToDouble(rank) / shape.length; }

  double Cycles(ElementInfo info) const { return SelectCycles(info, shape) + cost::Steps(8 + burstRank / 2.0); }
  double LoadCycles(ElementInfo info) const {
    return cost::CopyOf(bursts, shape.length / bursts * info.bytes, info.bytes).cycles +
           1.5 * cost::kBurst * (wantedBursts - bursts);
  }

  void SetIn(ThresholdPassTiling& pass) const {
    pass.sampleRank = rank;
    pass.burstRank = burstRank;
    pass.sampleLevels = shape.levels;
    pass.reader.sampleLength = shape.length;
    pass.reader.sampleBursts = bursts;
  }
};

// Calls `visit` with a sample of each size. More bursts give a better guess on smooth data, but take longer to load.
template <class Visit>
void ForEachSample(const Round& round, uint64_t length, double burstMargin, const Visit& visit) {
  constexpr uint32_t kFewestBursts = 32;
  constexpr uint32_t kBytesForEachBurst = 4096;
  const uint32_t bytes = round.info.bytes;
  uint32_t wanted = 2 * kFewestBursts;
  while (wanted < kMaxSampleBursts && wanted * kBytesForEachBurst <= length * bytes) wanted *= 2;
  for (uint32_t size = kFewestBursts * kBlockBytes / bytes; size <= ScalarMin(length / 4, kMaxTileLanes); size *= 2) {
    const uint32_t bursts = ScalarMin(wanted, size * bytes / kBlockBytes);
    const uint32_t rank = RankInSample(round.k, length, size).WithMargin(kSafeMargin);
    const uint32_t burstRank = ScalarMin(RankInSample(round.k, length, bursts).WithMargin(burstMargin), bursts);
    if (RankBeyond(rank) > size) continue;
    BestCandidate<SelectShape> best;
    for (SelectShape shape{1, size, RankBeyond(rank), 0}; shape.levels <= kMaxLevels; ++shape.levels) {
      if (GroupingHelps(shape)) best.Consider(shape, SelectCycles(round.info, shape));
    }
    visit(Sample{best.value, bursts, wanted, rank, burstRank});
  }
}

// The longest chunk from `shortest` on with which `sized` fits, cut so that a segment has even chunks. It is 0 if there
// is none.
template <class Sized>
uint32_t LongestChunk(const Round& round, uint64_t segmentLength, uint32_t shortest, const Sized& sized) {
  const uint64_t fewest = CeilDiv(shortest, kChunkUnit);
  const uint64_t units = Largest(ScalarMax(CeilDiv(ScalarMin(segmentLength, kMaxTileLanes), kChunkUnit), fewest),
                                 [&](uint64_t count) { return Fits(round.chip, sized(ToU32(count * kChunkUnit))); });
  if (units < fewest) return 0;
  // A shorter chunk may need more room, because its filter may work in another way.
  const auto even = ToU32(ScalarMax(EvenPiece(segmentLength, units * kChunkUnit, kChunkUnit), fewest * kChunkUnit));
  return Fits(round.chip, sized(even)) ? even : ToU32(units * kChunkUnit);
}

// One core's work on a segment. Its loads run one chunk ahead of its vector work.
struct SegmentCost {
  uint64_t length;
  uint32_t chunkLength;
  double firstLoad;
  double filter;  // This is for each chunk.
  double sorts;   // This is everything else.

  double OnOneCore(ElementInfo info) const {
    const double chunks = ToDouble(CeilDiv(length, chunkLength));
    const double copy = LoadOf(info, length).cycles / chunks;
    const double load = std::max(copy, (cost::kCopyLatency + copy + filter) / 2);
    return std::max({chunks * filter + sorts, chunks * load, (chunks - 1.5) * load + filter + sorts});
  }

  // Where the cores and the memory are about equally busy, they wait for each other.
  double OnCores(ElementInfo info, uint64_t tasks, uint64_t cores) const {
    const double start = cost::kColdStart * cost::LateCores(cores);
    const double busiest = cost::Spread(tasks, cores, OnOneCore(info)) - start;
    const double memory = ToDouble(tasks * length * info.bytes) / cost::kChipReadRate + filter + sorts / 2;
    return start + cost::kCopyLatency + firstLoad + std::pow(std::pow(busiest, 6) + std::pow(memory, 6), 1.0 / 6);
  }
};

class StreamingChooser {
 public:
  StreamingChooser(const Round& round, uint64_t segmentLength)
      : round_(round), info_(round.info), k_(ToU32(round.k)), length_(segmentLength) {}

  BestCandidate<FirstPassTiling> Choose() {
    for (uint32_t size = 4 * kSortLanes; size <= kLongestSearch && length_ <= kMaxTileLanes; size *= 2)
      AsOneChunk(size);
    const uint32_t capacity = CapacityForChunks();
    if (capacity == 0 || (best_.Exists() && length_ < 4 * k_)) return best_;
    // A segment is read again if its guess fails, which costs little. So the guess on smooth data may be bold.
    constexpr double kBurstMargin = 2;
    ForEachSample(round_, ShortestSampled(), kBurstMargin, [&](const Sample& sample) { InChunks(capacity, sample); });
    if (!best_.Exists()) InChunks(capacity, Sample{});
    return best_;
  }

 private:
  static constexpr uint32_t kLongestSearch = 512;

  uint64_t ShortestSampled() const {
    const Segments segments = round_.CutInto(length_);
    return ScalarMax(segments.LengthOf(segments.Count() - 1), length_ - length_ / 8);
  }

  // About one search in ten needs a second try.
  StreamingSelectTiling PassOf(uint32_t capacity, uint32_t chunkLength, uint32_t searchLength, double share,
                               const Sample& sample) const {
    constexpr uint32_t kWorthASearch = 384;
    StreamingSelectTiling tiling{};
    tiling.tooMany = k_ + ScalarMax(kWorthASearch, k_ / 2);
    tiling.searchLength = searchLength;
    tiling.searchMargin = static_cast<uint32_t>(1.3 * RankInSample(k_, chunkLength, searchLength).deviation + 2.5);
    tiling.candidates.capacity = capacity;
    tiling.pass.reader.chunkLength = chunkLength;
    tiling.pass.reader.shortestHead = k_;
    tiling.pass.reader.shortestSampled = ToU32(ShortestSampled());
    tiling.pass.filter.packsWords = FilterCost(info_, chunkLength, share).PacksWords();
    sample.SetIn(tiling.pass);
    SizeStreamingSelect(info_, round_.indexBytes, k_, tiling);
    return tiling;
  }

  double SortCycles(double count) const {
    return SelectCycles(info_, {1, ScalarMax(static_cast<uint32_t>(count), k_), k_, 0}) + cost::kGather * k_ +
           cost::Steps(5);
  }

  void AsOneChunk(uint32_t searchLength) {
    const uint32_t chunkLength = ToU32(RoundUp(length_, kChunkUnit));
    const uint32_t margin = PassOf(k_, chunkLength, searchLength, 0, {}).searchMargin;
    const uint32_t rank = ToU32(k_ * searchLength / length_) + margin;
    const double share = ToDouble(rank) / searchLength;
    const double kept = share * ToDouble(length_);
    const auto ample = static_cast<uint32_t>(kept * (1 + 3 * std::sqrt(std::max(0.0, 1 - share) / rank)));
    const uint32_t capacity = RoundUp(ScalarMax(ample, k_ + kRepeatWords), kRepeatWords);
    const StreamingSelectTiling tiling = PassOf(capacity, chunkLength, searchLength, share, {});
    if (capacity >= length_ || tiling.tooMany >= length_ || !Fits(round_.chip, tiling)) return;
    const FilterCost filter(info_, length_, share);
    const SelectShape sample{1, searchLength, ScalarMin(RankBeyond(rank + 2 * margin), searchLength), 0};
    const double search = SelectCycles(info_, sample) + cost::Steps(13) + filter.Find() / 10;
    Consider(tiling,
             {length_, chunkLength, LoadOf(info_, length_).cycles, filter.FindAndKeep(), search + SortCycles(kept)});
  }

  // The candidates come first, but leave room for chunks of their own length. A buffer that is mostly the best k would
  // have to shrink again and again. It returns 0 if none fits.
  uint32_t CapacityForChunks() const {
    const uint64_t ample = ScalarMax(kFewestCandidates, ScalarMin(kGroupLanes * k_, 2 * k_ + kFewestCandidates));
    const uint64_t fewest = CeilDiv(RoundUp(k_, kCandidateUnit) + ScalarMax(k_ * 2 / 3, kRepeatWords), kRepeatWords);
    const uint64_t repeats =
        Largest(ScalarMax(CeilDiv(ScalarMin(ample, length_ / 2), kRepeatWords), fewest), [&](uint64_t count) {
          const uint32_t capacity = ToU32(count * kRepeatWords);
          return count < fewest ||
                 Fits(round_.chip, PassOf(capacity, RoundUp(capacity, kChunkUnit), kRepeatWords, 1, {}));
        });
    return repeats < fewest ? 0 : ToU32(repeats * kRepeatWords);
  }

  // Without a sample, about k x n / m of the next n elements beat the k-th of the first m, and rising input is slow.
  void InChunks(uint32_t capacity, const Sample& sample) {
    const bool guesses = sample.rank > 0;
    const double share = guesses ? sample.Share() : 2 * cost::Halvings(length_ / k_) * k_ / ToDouble(length_);
    const uint32_t searchLength = capacity < kFewestCandidates ? kRepeatWords : kLongestSearch / 2;
    const auto sized = [&](uint32_t chunk) { return PassOf(capacity, chunk, searchLength, share, sample); };
    const uint32_t chunkLength = LongestChunk(round_, length_, ScalarMax(capacity, sample.shape.length), sized);
    if (chunkLength == 0) return;
    const double kept = share * ToDouble(length_);
    const double held = kept + kCandidateUnit / 2.0 * ToDouble(length_ / chunkLength);
    const double sorts =
        held <= capacity
            ? SortCycles(held)
            : std::log(held / k_) / std::log(ToDouble(capacity) / k_) * SortCycles(capacity) + SortCycles(k_);
    Consider(sized(chunkLength),
             {length_, chunkLength, guesses ? sample.LoadCycles(info_) : 0,
              FilterCost(info_, chunkLength, share).FindAndKeep(), sorts + (guesses ? sample.Cycles(info_) : 0)});
  }

  void Consider(const StreamingSelectTiling& tiling, const SegmentCost& segment) {
    const uint64_t tasks = round_.outer * CeilDiv(round_.length, length_);
    FirstPassTiling first{};
    first.segmentLength = length_;
    first.streams = true;
    first.streaming = tiling;
    for (const double share : cost::kCoreShares) {
      const uint32_t cores = cost::BestCores(round_.chip, ToDouble(tasks) * segment.OnOneCore(info_),
                                             ToDouble(round_.outer * round_.length) * info_.bytes, share);
      first.cores = ToU32(CeilDiv(tasks, CeilDiv(tasks, cores)));
      best_.Consider(first, segment.OnCores(info_, tasks, first.cores));
    }
  }

  const Round& round_;
  ElementInfo info_;
  uint32_t k_;
  uint64_t length_;  // This is the length of a segment.
  BestCandidate<FirstPassTiling> best_;
};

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

// A row may have several times the candidates that it should, even on smooth data, where each burst of the sample
// stands for a long stretch of the row. The regions and the dense rows each take at most a third of the workspace.
void SetCapacities(const Round& round, const Sample& sample, SampleSelectTiling& tiling) {
  const uint64_t room = WorkspaceLimit(round.chip) / 3 / (round.outer * (round.info.bytes + kWordBytes));
  const uint64_t ample = 3 * round.length * sample.rank / sample.shape.length + kFewestCandidates;
  const uint64_t smooth = 5 * round.length * sample.burstRank / sample.bursts;
  const uint64_t rowTasks = CeilDiv(round.length, tiling.segmentLength);
  tiling.rowCapacity = ToU32(ScalarMin(round.length, ScalarMax(ample, ScalarMin(smooth, room))));
  tiling.taskCapacity =
      ToU32(ScalarMin(ScalarMin(tiling.rowCapacity, tiling.segmentLength), ScalarMax(ample, room) / rowTasks));
}

void ConsiderSample(BestCandidate<SampleSelectTiling>& best, const Round& round, const MergeTiling& merge,
                    const Sample& sample, uint32_t cores) {
  constexpr uint32_t kShortestSegment = 8192;  // A shorter one is filtered in less time than its sample takes.
  constexpr uint32_t kLargestBatch = 2048;
  constexpr double kReadCount = 18;  // Every core reads the count of each task on its scalar pipe.
  const ElementInfo info = round.info;
  const uint64_t segments = ScalarMax(ScalarMin(cores, kMaxSampleSelectTasks) / round.outer, 1U);
  SampleSelectTiling tiling{};
  tiling.segmentLength = ToU32(ScalarMax(RoundUp(CeilDiv(round.length, segments), kChunkUnit), kShortestSegment));
  const uint64_t tasks = round.outer * CeilDiv(round.length, tiling.segmentLength);
  const uint64_t length = ScalarMin(tiling.segmentLength, round.length);
  tiling.cores = ToU32(CeilDiv(tasks, CeilDiv(tasks, cores)));
  sample.SetIn(tiling.pass);
  SetCapacities(round, sample, tiling);
  const auto sized = [&](uint32_t chunk) -> SampleSelectTiling {
    tiling.pass.reader.chunkLength = chunk;
    tiling.pass.reader.shortestHead = 1;
    tiling.pass.filter.packsWords = FilterCost(info, chunk, sample.Share()).PacksWords();
    tiling.batch = ScalarMin(chunk / 4, kLargestBatch);
    SizeSampleSelect(info, ToU32(tasks), tiling);
    return tiling;
  };
  const uint32_t chunkLength = LongestChunk(round, length, sample.shape.length, sized);
  if (chunkLength == 0) return;
  const SegmentCost segment{length, chunkLength, sample.LoadCycles(info),
                            FilterCost(info, chunkLength, sample.Share()).FindAndKeep() + cost::Steps(3),
                            sample.Cycles(info)};
  const auto kept = static_cast<uint64_t>(sample.Share() * ToDouble(round.length));
  best.Consider(sized(chunkLength), segment.OnCores(info, tasks, tiling.cores) + ToDouble(tasks) * kReadCount +
                                        SortKeptCycles(round, merge, kept, tiling.cores));
}

}  // namespace

BestCandidate<FirstPassTiling> PlanStreamingSelect(const Round& round, uint64_t segmentLength) {
  const bool isLong = 2 * segmentLength >= 3 * round.k && segmentLength >= kFewestCandidates;
  if (!isLong || segmentLength > kMaxInt32Length || round.k > kMaxMergeList || !round.forced->Wants("streaming-select"))
    return {};
  return StreamingChooser(round, segmentLength).Choose();
}

BestCandidate<SampleSelectTiling> PlanSampleSelect(const Round& round, const MergeTiling& merge) {
  BestCandidate<SampleSelectTiling> best;
  if (round.length > kMaxInt32Length || round.outer > kMaxSampleSelectTasks) return best;
  const double elements = ToDouble(round.outer * round.length);
  ForEachSample(round, round.length, kSafeMargin, [&](const Sample& sample) {
    if (sample.Share() > 2.0 / 3) return;
    const double work = elements * (0.15 + 5 * DigitCount(round.info) * sample.Share());
    for (const double share : cost::kCoreShares)
      ConsiderSample(best, round, merge, sample, cost::BestCores(round.chip, work, elements * round.info.bytes, share));
  });
  return best;
}

}  // namespace top_k
}  // namespace ascend_reduce
