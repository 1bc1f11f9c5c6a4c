#include "state/fault_log.h"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <filesystem>
#include <utility>

namespace ascend_sim {
namespace {

// On different cores, neither access comes first. So the order of the two lines does not matter for a race between
// cores.
template <class Line, class Same>
bool IsSamePair(FaultKind kind, const Line& early, const Line& late, const Line& otherEarly, const Line& otherLate,
                Same same) {
  return (same(early, otherEarly) && same(late, otherLate)) ||
         (kind == FaultKind::kCoreRace && same(early, otherLate) && same(late, otherEarly));
}

// Returns the first fault, with the others attached to it.
Fault Combine(const std::vector<Fault>& faults) {
  std::string text;
  for (const Fault& fault : faults) text += Text(text.empty() ? "" : "\n\n", fault.what());
  if (faults.size() > 1)
    text += Text("\n\nThe launch has ", faults.size(), " distinct faults. Later ones may follow from the first.");
  Fault first(faults[0].kind, faults[0].file, faults[0].line, text);
  first.count = faults[0].count;
  first.others.assign(faults.begin() + 1, faults.end());
  return first;
}

FaultKind ParseKind(std::string_view name) {
  std::string allowed;
  for (int i = 0; i < kFaultKinds; ++i) {
    const auto kind = static_cast<FaultKind>(i);
    if (!IsFatal(kind)) allowed += Text(allowed.empty() ? "" : ", ", Name(kind));
    if (name != Name(kind)) continue;
    if (!IsFatal(kind)) return kind;
    throw std::invalid_argument(Text("cannot ignore '", name, "': a kernel cannot go on after such a fault"));
  }
  throw std::invalid_argument(Text("cannot ignore '", name, "': the kinds that can be ignored are ", allowed));
}

}  // namespace

bool Matches(const IgnoreRule& rule, const Fault& fault) {
  if (rule.kind != fault.kind || rule.file.empty()) return rule.kind == fault.kind;
  const auto normal = [](const std::string& file) {
    return std::filesystem::path("/" + file).lexically_normal().string();
  };
  const std::string whole = normal(fault.file);
  const std::string last = normal(rule.file);
  return rule.line == fault.line && whole.size() >= last.size() && whole.substr(whole.size() - last.size()) == last;
}

IgnoreRule ParseIgnoreRule(std::string_view text) {
  const size_t first = text.find(':');
  IgnoreRule rule = {ParseKind(text.substr(0, first)), {}, 0};
  if (first == std::string_view::npos) return rule;
  const size_t last = text.rfind(':');
  const char* const end = text.data() + text.size();
  if (last <= first + 1 || std::from_chars(text.data() + last + 1, end, rule.line).ptr != end || rule.line == 0) {
    throw std::invalid_argument(
        Text("cannot ignore '", text, "': write a kind, or kind:file:line, such as pipe-race:add.cpp:51"));
  }
  rule.file = text.substr(first + 1, last - first - 1);
  return rule;
}

FaultLog::Entry* FaultLog::Find(const Key& key) {
  const auto same = [](const Site& a, const Site& b) { return a.line == b.line && a.file == b.file; };
  for (Entry& entry : entries_) {
    if (entry.key.kind == key.kind && entry.key.severity == key.severity &&
        IsSamePair(key.kind, key.early, key.late, entry.key.early, entry.key.late, same))
      return &entry;
  }
  return nullptr;
}

void FaultLog::Add(const Report& report, uint64_t occasion, Severity severity) {
  Add({report.kind, report.instructions.front().site, report.instructions.back().site, severity}, occasion,
      [&] { return report; });
}

void FaultLog::Take(FaultLog& later) {
  for (Entry& entry : later.entries_) {
    if (Entry* const known = Find(entry.key)) {
      known->count += entry.count;
    } else {
      entries_.push_back(std::move(entry));
    }
  }
  later.Clear();
}

// Different sites can turn out to be one line. For example, each access through a plain pointer has a site of its own.
void FaultLog::MergeSameLines() {
  std::vector<Site> sites;
  for (const Entry& entry : entries_) {
    for (const ReportedInstruction& instruction : entry.report.instructions) sites.push_back(instruction.site);
  }
  SourceLinesOf(sites);  // This fills the cache of lines in one step.
  std::vector<Entry> merged;
  std::vector<std::pair<SourceLine, SourceLine>> pairs;
  for (Entry& entry : entries_) {
    const auto lines = SourceLinesOf({entry.key.early, entry.key.late});
    size_t i = 0;
    while (i < merged.size() &&
           !(merged[i].key.kind == entry.key.kind && merged[i].key.severity == entry.key.severity &&
             IsSamePair(entry.key.kind, lines[0][0], lines[1][0], pairs[i].first, pairs[i].second, std::equal_to<>())))
      ++i;
    if (i < merged.size()) {
      merged[i].count += entry.count;
      continue;
    }
    pairs.emplace_back(lines[0][0], lines[1][0]);
    merged.push_back(std::move(entry));
  }
  entries_ = std::move(merged);
}

void FaultLog::Deliver(const Launch& launch, const Options& options, const std::exception_ptr& error) {
  if (entries_.empty() && !error) return;
  MergeSameLines();
  std::vector<Fault> faults;
  for (const Entry& entry : entries_) {
    const Fault fault = MakeFault(launch, entry.report, entry.key.severity, entry.count);
    const auto matches = [&](const IgnoreRule& rule) { return Matches(rule, fault); };
    if (std::any_of(options.ignore.begin(), options.ignore.end(), matches)) continue;
    if (entry.key.severity == Severity::kError) {
      faults.push_back(fault);
    } else if (options.warn) {
      options.warn(fault);
    } else {
      std::fprintf(stderr, "%s\n", fault.what());
    }
  }
  try {
    if (error) std::rethrow_exception(error);
  } catch (const Fault& fatal) {
    faults.push_back(fatal);
  }
  if (!faults.empty()) throw Combine(faults);
}

}  // namespace ascend_sim
