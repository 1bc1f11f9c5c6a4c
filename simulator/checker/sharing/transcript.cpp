#include "checker/sharing/transcript.h"

#include <algorithm>

namespace ascend_sim::checker {

void Transcript::Clear(uint64_t serial) {
  serial_ = serial;
  steps.assign(1, {});
  used.clear();
  gatherSources.clear();
  garbage.clear();
  instructions_.clear();
  regions_.clear();
  successes = failures = 0;
  abandoned = false;
}

bool Transcript::IsFull() const {
  constexpr size_t kMaxBytes = size_t{4} << 20;
  const auto bytes = [](const auto& list) { return list.size() * sizeof(list[0]); };
  return bytes(steps) + bytes(used) + bytes(garbage) + bytes(instructions_) + bytes(regions_) > kMaxBytes;
}

uint32_t Transcript::Store(const Instruction& instruction) {
  CheckCache* const cache = instruction.checkCache;
  if (cache != nullptr && cache->transcript == serial_) return cache->storedAs;
  const auto index = static_cast<uint32_t>(instructions_.size());
  instructions_.push_back({instruction, regions_.size()});
  for (const Slice<Region> side : {instruction.writes, instruction.reads})
    regions_.insert(regions_.end(), side.begin(), side.end());
  if (cache != nullptr) {
    cache->transcript = serial_;
    cache->storedAs = index;
  }
  return index;
}

Instruction Transcript::Stored(uint32_t index) const {
  Instruction instruction = instructions_[index].instruction;
  instruction.writes.data = regions_.data() + instructions_[index].firstRegion;
  instruction.reads.data = instruction.writes.end();
  instruction.checkCache = nullptr;
  return instruction;
}

void Transcripts::Start(bool wanted) {
  wanted_ = wanted;
  owners_.clear();
}

Transcript* Transcripts::OfThisThread() {
  constexpr uint32_t kFreeFailures = 4;
  if (!wanted_) return nullptr;
  const std::lock_guard lock(mutex_);
  const size_t index = std::find(owners_.begin(), owners_.end(), std::this_thread::get_id()) - owners_.begin();
  if (index == transcripts_.size()) transcripts_.push_back(std::make_unique<Transcript>());
  Transcript& transcript = *transcripts_[index];
  if (index == owners_.size()) {
    owners_.push_back(std::this_thread::get_id());
    transcript.Clear(serials_.Next());
  }
  const bool pays = !transcript.abandoned && transcript.failures < kFreeFailures + (2 * transcript.successes);
  return pays ? &transcript : nullptr;
}

}  // namespace ascend_sim::checker
