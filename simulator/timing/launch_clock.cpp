#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>
#include <string_view>
#include <tuple>

#include "support/text.h"
#include "timing/clock.h"
#include "timing/replay.h"

namespace ascend_sim {
namespace {

class LogTooLarge : public std::bad_alloc {
 public:
  LogTooLarge(const char* kernel, uint64_t limit)
      : message_(Text(kernel, " has run, but has too many instructions for a profile's limit of ", limit >> 20,
                      " MiB; profile a smaller input, or raise max_bytes")) {}
  const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;  // Unlike std::string, this can be copied without throwing.
};

// Gives a path in its normal form. All profiles share one copy, which outlives the kernel's library.
const char* SharedPath(std::string_view file) {
  static std::mutex mutex;
  static auto* const paths = new std::map<std::string, std::string, std::less<>>;
  const std::scoped_lock lock(mutex);
  auto found = paths->find(file);
  if (found == paths->end()) found = paths->emplace(file, std::filesystem::path(file).lexically_normal()).first;
  return found->second.c_str();
}

// Gives the profile one entry for each line and operation, whichever blocks ran it.
void MergeLines(timing::LaunchLog& log, std::vector<LineProfile>& merged) {
  std::map<std::tuple<uint32_t, uint32_t, Op, std::string_view>, uint32_t> indices;
  for (timing::BlockLog& block : log.blocks) {
    for (timing::LoggedLine& line : block.lines) {
      const auto [entry, added] =
          indices.try_emplace({line.site.line, line.site.callers, line.op, line.site.file}, merged.size());
      if (added) {
        merged.push_back({SharedPath(line.site.file), line.site.line, Info(line.op).name, line.pipe});
        merged.back().callers = line.site.callers;
      }
      line.merged = entry->second;
      LineProfile& total = merged[line.merged];
      total.count += line.count;
      ++total.blocks;
      total.issueUs = std::max(total.issueUs, log.model.Microseconds(line.issue));
      total.bankUs = std::max(total.bankUs, log.model.Microseconds(line.bank));
    }
  }
}

}  // namespace

LaunchClock::LaunchClock(const Launch& launch, const Options& options)
    : launch_(launch),
      options_(options),
      log_(std::make_shared<timing::LaunchLog>(
          timing::LaunchLog{timing::Model(options.chip, options.profiler->Settings()), {}, {}})),
      room_(static_cast<int64_t>(options.profiler->Settings().maxLogBytes)) {
  cores_.reserve(launch.blockDim);
  for (uint32_t block = 0; block < launch.blockDim; ++block)
    cores_.emplace_back(launch, log_->model, options, block, room_);
}

void LaunchClock::Finish() {
  const uint64_t limit = options_.profiler->Settings().maxLogBytes;
  for (CoreClock& core : cores_) {
    if (!core.CountBytes()) throw LogTooLarge(launch_.name, limit);
  }
  uint64_t argumentBytes = 0;
  for (const Allocation& allocation : launch_.memory) {
    // The last allocation of a user's kernel is its constants.
    const bool argument =
        allocation.role != Role::kWorkspace && !(options_.usersKernel && &allocation == &launch_.memory.back());
    log_->memory.push_back({allocation.bytes, argument});
    if (argument) argumentBytes += allocation.bytes;
  }
  for (CoreClock& core : cores_) log_->blocks.push_back(core.TakeLog());

  auto profile = std::make_shared<LaunchProfile>();
  profile->name = launch_.name;
  profile->chip = options_.chip.name;
  profile->settings = options_.profiler->Settings();
  profile->blockDim = launch_.blockDim;
  profile->floorUs = FloorMicroseconds(argumentBytes);
  MergeLines(*log_, profile->lines);
  profile->lines.shrink_to_fit();
  timing::Replay(*log_, *profile, nullptr);
  profile->logBytes = limit - room_;
  profile->log = std::move(log_);
  options_.profiler->Add(profile);
}

}  // namespace ascend_sim
