#include "checker/sharing/shared_checks.h"

#include <algorithm>

namespace ascend_sim::checker {
namespace {

// Of a region in global memory, only the size of its bursts matters here.
bool SameRegion(const Region& a, const Region& b) {
  if (a.space != b.space || a.rows != b.rows || a.rowBytes != b.rowBytes) return false;
  return a.space == Space::kGlobal ||
         (a.address == b.address && a.end == b.end && a.pitch == b.pitch && a.lastRowBytes == b.lastRowBytes &&
          a.blockPitch == b.blockPitch && a.laneBytes == b.laneBytes && a.dense == b.dense && a.masked == b.masked &&
          (!a.masked || a.mask == b.mask));
}

// It leaves out the scalar operand and the site, and only compares the first `reads` sources.
bool SameInstruction(const Instruction& a, const Instruction& b, uint32_t reads) {
  const auto same = [](const Region& one, const Region& other) { return SameRegion(one, other); };
  return a.op == b.op && a.pipe == b.pipe && a.type == b.type && a.sourceType == b.sourceType && a.mode == b.mode &&
         a.lanes == b.lanes && a.lastLanes == b.lastLanes && a.counted == b.counted && a.fused == b.fused &&
         a.padding == b.padding && a.leftPadBytes == b.leftPadBytes && a.reads.size == b.reads.size &&
         std::equal(a.writes.begin(), a.writes.end(), b.writes.begin(), b.writes.end(), same) &&
         std::equal(a.reads.begin(), a.reads.begin() + reads, b.reads.begin(), same);
}

// Returns a range around `span` that has no other byte of `written`. The write is known not to race with `span`.
Range Avoiding(Range span, Range written) {
  if (written.end <= span.begin) return {written.end, UINT64_MAX};
  return written.begin >= span.end ? Range{0, written.begin} : span;
}

}  // namespace

void SharedChecks::Start(CoreState& core, Transcript* transcript) {
  core_ = &core;
  transcript_ = transcript;
  next_ = nullptr;
  if (transcript == nullptr) return;
  next_ = transcript->steps.data();
  followed_.assign(1, {next_, nullptr});
  gathers_.clear();
}

void SharedChecks::Finish() {
  if (next_ != nullptr) ++transcript_->successes;
}

Instruction SharedChecks::SyncOfKey(uint64_t key) {
  const auto byte = [&](int index) { return static_cast<uint8_t>(key >> (8 * index)); };
  Instruction sync =
      SyncInstruction(static_cast<Op>(byte(0)), static_cast<Pipe>(byte(1)), static_cast<Pipe>(byte(2)), byte(3), {});
  sync.mode = byte(4);
  return sync;
}

// ---- Following

template <class Predicate>
bool SharedChecks::Follow(const Predicate& matches) {
  std::vector<Step>& steps = transcript_->steps;
  size_t index = next_ - steps.data();
  while (!matches(steps[index])) {
    if (steps[index].alternative == Step::kNone) {
      CatchUp();
      ++transcript_->failures;
      steps[index].alternative = static_cast<uint32_t>(steps.size());
      steps.emplace_back();
      local_.propagation.Values().NoteIn(&transcript_->used);
      return false;
    }
    index = steps[index].alternative;
  }
  if (&steps[index] != next_) {
    followed_.back().end = next_;
    followed_.push_back({&steps[index], nullptr});
  }
  next_ = &steps[index + 1];
  return true;
}

bool SharedChecks::Matches(const Step& step, const Instruction& instruction, uint64_t kind) {
  if (step.instruction == Step::kNone || (step.key == Step::kSteering) != (kind == Step::kSteering) ||
      !IsHere(step, instruction))
    return false;
  const bool anySource = step.gatherSource != Step::kNone;
  if (instruction.checkCache == nullptr || step.key != instruction.checkCache->serial) {
    const uint32_t reads = anySource ? 1 : instruction.reads.size;
    if (!SameInstruction(transcript_->Stored(step.instruction), instruction, reads)) return false;
  }
  if (!anySource) return UsesSameValues(step, instruction);
  if (!GathersSafely(transcript_->gatherSources[step.gatherSource], instruction)) return false;
  gathers_.push_back({step.number, step.gatherSource, BoundsOf(instruction.reads[1])});
  return true;
}

bool SharedChecks::UsesSameValues(const Step& step, const Instruction& instruction) {
  const UsedBits* const first = transcript_->used.data() + step.firstUsed;
  return std::all_of(first, first + step.usedCount, [&](const UsedBits& used) {
    const uint64_t at = used.address;
    const uint64_t bits =
        at == UsedBits::kScalar ? instruction.scalar : LoadWord(core_->Memory().Materialized(at, at + 8) + at);
    return (bits & used.mask) == used.bits;
  });
}

bool SharedChecks::GathersSafely(const GatherSource& source, const Instruction& gather) {
  const Region& offsets = gather.reads[0];
  if (gather.reads[1].address < source.safe.begin || gather.reads[1].end > source.safe.end) return false;
  return source.garbage == Step::kNone ||
         (offsets.dense &&
          !GathersGarbage(gather, core_->Read(offsets), &transcript_->garbage[source.garbage], source.firstBlock));
}

// ---- Recording

void SharedChecks::OnOtherSync(uint64_t key) {
  if (next_ != nullptr && Follow([&](const Step& step) { return step.key == key && step.number == core_->Issued(); }))
    return;
  recorded_ = {key, core_->Issued(), {}};
  AddStep();
}

bool SharedChecks::BeginStep(const Instruction& instruction, uint64_t kind) {
  if (next_ != nullptr && Follow([&](const Step& step) { return Matches(step, instruction, kind); })) return true;
  recorded_ = {instruction.checkCache != nullptr ? instruction.checkCache->serial : kind, core_->Issued(),
               instruction.site};
  recorded_.firstUsed = static_cast<uint32_t>(transcript_->used.size());
  if (kind == Step::kAccess && Info(instruction.op).flow == Flow::kGather) DescribeGatherSource(instruction);
  return false;
}

void SharedChecks::DescribeGatherSource(const Instruction& gather) {
  constexpr uint64_t kLeastMargin = 1024;
  ShadowMemory& shadow = local_.propagation.Shadow();
  const Range span = BoundsOf(gather.reads[1]);
  GatherSource source = {{}, Step::kNone, 0};
  if (shadow.MayBeNear(gather.reads[1])) {
    // Other cores probably read about as far.
    source.safe = {gather.scalar,
                   std::min<uint64_t>(span.end + std::max(span.end - gather.scalar, kLeastMargin), kUbBytes)};
    shadow.Expand(source.safe);
    std::vector<uint32_t>& garbage = transcript_->garbage;
    source.garbage = static_cast<uint32_t>(garbage.size());
    source.firstBlock = static_cast<uint32_t>(source.safe.begin / kBlockBytes);
    garbage.insert(garbage.end(), shadow.Blocks() + source.firstBlock,
                   shadow.Blocks() + ((source.safe.end - 1) / kBlockBytes) + 1);
  } else {
    source.safe = shadow.CleanAround(gather.reads[1]);
  }
  local_.races.ForEachUnfinishedWrite([&](Range written) { source.safe = source.safe & Avoiding(span, written); });
  recorded_.gatherSource = static_cast<uint32_t>(transcript_->gatherSources.size());
  transcript_->gatherSources.push_back(source);
}

void SharedChecks::EndStep(const Instruction& instruction) {
  // A core that follows this branch must not have gathered from bytes that this instruction may overwrite too early.
  const uint64_t finished = local_.races.Known(instruction.pipe)[Pipe::kV];
  for (const Region& write : InUnifiedBuffer(instruction.writes)) {
    for (auto gather = gathers_.rbegin(); gather != gathers_.rend() && gather->number > finished; ++gather) {
      Range& safe = transcript_->gatherSources[gather->source].safe;
      safe = safe & Avoiding(gather->span, BoundsOf(write));
    }
  }
  recorded_.instruction = transcript_->Store(instruction);
  recorded_.usedCount = static_cast<uint32_t>(transcript_->used.size()) - recorded_.firstUsed;
  // A Gather that may have read garbage matches only with the same offsets.
  if (recorded_.usedCount != 0) recorded_.gatherSource = Step::kNone;
  if (recorded_.gatherSource != Step::kNone)
    gathers_.push_back({recorded_.number, recorded_.gatherSource, BoundsOf(instruction.reads[1])});
  AddStep();
}

void SharedChecks::AddStep() {
  if (!core_->faults.Empty() || !local_.propagation.Values().Noting() || transcript_->IsFull()) return Abandon();
  transcript_->steps.back() = recorded_;
  transcript_->steps.emplace_back();
}

// ---- Catching up

void SharedChecks::CatchUp() {
  followed_.back().end = std::exchange(next_, nullptr);
  local_.races.Rewind();
  const OwnGather* gather = gathers_.data();
  for (const Run& run : followed_) {
    for (const Step* step = run.begin; step != run.end; ++step) Replay(*step, gather);
  }
  local_.propagation.Values().EndReplay();
}

// `gather` is the first of gathers_ that has not been replayed.
void SharedChecks::Replay(const Step& step, const OwnGather*& gather) {
  if (step.key >= Step::kSync) return local_.OnSync(SyncOfKey(step.key), step.number);
  if (step.key == Step::kSteering) return;  // That check changes nothing.
  const Instruction instruction = transcript_->Stored(step.instruction);
  instruction.site = step.site;
  if (step.gatherSource == Step::kNone) {
    local_.propagation.Values().Replay(step.number, {transcript_->used.data() + step.firstUsed, step.usedCount});
    return local_.OnAccess(instruction, step.number);
  }
  const Region reads[] = {instruction.reads[0], DenseRegion(instruction.reads[1], gather++->span)};
  local_.races.OnVector(instruction, step.number, instruction.writes, {reads, 2});
  local_.propagation.Shadow().Clean(instruction.writes[0]);
}

void SharedChecks::CatchUpAndAbandon() {
  if (next_ != nullptr) CatchUp();
  local_.propagation.Values().NoteIn(nullptr);
  std::exchange(transcript_, nullptr)->abandoned = true;
}

}  // namespace ascend_sim::checker
