#include "cann/acl/mistakes.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <set>

#include "ascend_sim/device.h"
#include "cann/acl/simulate.h"
#include "cann/acl/status.h"
#include "support/line_tables.h"
#include "support/text.h"

namespace ascend_sim {
namespace {

int faultDescriptor = -1;

}  // namespace

SourceLine HostSite::Line() const {
  if (returnAddress == nullptr) return {site.file, site.line};
  const std::vector<SourceLine> lines = UsersLinesAt({static_cast<const char*>(returnAddress) - 1})[0];
  return lines.empty() ? SourceLine() : lines[0];
}

std::string HostSite::At() const {
  const SourceLine line = Line();
  return line.file.empty() ? "" : Text(" at ", line.file, ':', line.line);
}

void WatchProgram(int descriptor) { faultDescriptor = descriptor; }

bool IsWatched() { return faultDescriptor >= 0; }

bool IsStrict() { return IsWatched() && DeviceOptions().check; }

void ReportMistake(const Mistake& mistake) {
  static std::mutex mutex;
  static auto& printed = *new std::set<std::string>;  // A program's static destructors may still make mistakes.
  const std::scoped_lock lock(mutex);
  const SourceLine line = mistake.site.Line();
  const Fault fault(mistake.kind, line.file, line.line, mistake.headline);
  const std::vector<IgnoreRule>& ignore = DeviceOptions().ignore;
  if (std::any_of(ignore.begin(), ignore.end(), [&](const IgnoreRule& rule) { return Matches(rule, fault); })) return;
  std::string text = Text(IsStrict() ? "error[" : "warning[", Name(mistake.kind), "]: ", mistake.headline, '\n');
  if (!line.file.empty()) text += Text("  detected", mistake.site.At(), '\n');
  const bool isNew = printed.insert(text).second;
  if (!mistake.place.empty()) text += Text("  ", mistake.place, '\n');
  text += Text("\n  ", mistake.why, "\n\n  help: ", mistake.help, '\n');
  if (isNew) std::fprintf(stderr, "%s\n", text.c_str());
  if (!IsStrict()) return;
  if (IsUnderSimulate()) return DeferFailure(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, text);
  if (isNew) NoteFault();
}

void NoteFault() {
  if (IsWatched() && write(faultDescriptor, "!", 1) != 1) std::_Exit(1);
}

void NoteFaultsRead(int count) {
  if (count > 0 && write(faultDescriptor, std::string(count, '.').data(), count) != count) std::_Exit(1);
}

}  // namespace ascend_sim
