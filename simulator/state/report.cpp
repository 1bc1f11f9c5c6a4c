#include "state/report.h"

#include <algorithm>
#include <iomanip>

#include "arch/region.h"

namespace ascend_sim {
namespace {

// Wraps `text` to fit a terminal. The first line starts with `lead`, and the others are indented to match.
std::string Paragraph(const std::string& lead, const std::string& text) {
  constexpr size_t kWidth = 100;
  std::string lines = lead;
  size_t column = lead.size();
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (column > lead.size()) {
      const bool full = column + word.size() >= kWidth;
      lines += full ? "\n" + std::string(lead.size(), ' ') : " ";
      column = full ? lead.size() : column + 1;
    }
    lines += word;
    column += word.size();
  }
  return lines;
}

}  // namespace

std::string Name(Event event) { return Text(Name(event.from), '_', Name(event.to)); }

const char* Name(FaultKind kind) {
  switch (kind) {
    case FaultKind::kOutOfBounds:
      return "out-of-bounds";
    case FaultKind::kMisaligned:
      return "misaligned";
    case FaultKind::kBadParameter:
      return "bad-parameter";
    case FaultKind::kUninitialized:
      return "uninitialized";
    case FaultKind::kPipeRace:
      return "pipe-race";
    case FaultKind::kCoreRace:
      return "core-race";
    case FaultKind::kDeadlock:
      return "deadlock";
    case FaultKind::kLeak:
      return "leak";
  }
  __builtin_unreachable();
}

std::vector<std::vector<SourceLine>> SourceLinesOf(const Report& report) {
  std::vector<Site> sites;
  sites.reserve(report.instructions.size());
  for (const ReportedInstruction& entry : report.instructions) sites.push_back(entry.site);
  return SourceLinesOf(sites);
}

Fault MakeFault(const Launch& launch, const Report& report, Severity severity, uint64_t count) {
  const std::vector<std::vector<SourceLine>> lines = SourceLinesOf(report);
  const ReportedInstruction& last = report.instructions.back();
  const bool severalCores = std::any_of(report.instructions.begin(), report.instructions.end(),
                                        [&](const ReportedInstruction& entry) { return entry.core != last.core; });
  std::ostringstream text;
  text << (severity == Severity::kError ? "error[" : "warning[") << Name(report.kind) << "]: " << report.headline
       << "\n  kernel " << launch.name << ", core " << last.core << " of " << launch.blockDim
       << (report.place.empty() ? "" : ", ") << report.place << "\n"
       << std::left;
  for (size_t i = 0; i < lines.size(); ++i) {
    const ReportedInstruction& entry = report.instructions[i];
    const auto start = text.tellp();
    text << "\n  " << std::setw(6) << entry.action << ' ';
    if (severalCores) text << "core " << std::setw(3) << entry.core;
    text << "pipe " << std::setw(6) << Name(entry.pipe) << std::setw(14) << Info(entry.op).name << ' ';
    const auto indent = static_cast<int>(text.tellp() - start - 1);
    text << lines[i][0].file << ':' << lines[i][0].line << "   (instruction " << entry.instruction << ')';
    for (auto caller = lines[i].begin() + 1; caller != lines[i].end(); ++caller) {
      text << '\n'
           << std::right << std::setw(indent) << "called from " << std::left << caller->file << ':' << caller->line;
    }
  }
  if (!report.why.empty()) text << "\n\n" << Paragraph("  ", report.why);
  if (!report.help.empty() || !report.note.empty() || count > 1) text << '\n';
  if (!report.help.empty()) text << '\n' << Paragraph("  help: ", report.help);
  if (!report.note.empty()) text << '\n' << Paragraph("  note: ", report.note);
  if (count > 1) text << "\n  note: this occurs " << count << " times in the launch, and the report shows the first.";
  Fault fault(report.kind, lines.back()[0].file, lines.back()[0].line, text.str());
  fault.count = count;
  return fault;
}

std::string DescribeGlobal(const Allocation& allocation, uint64_t begin, uint64_t end) {
  const auto base = reinterpret_cast<uint64_t>(allocation.data);
  return Text(Name(Space::kGlobal), " argument \"", allocation.name, "\", bytes [", static_cast<int64_t>(begin - base),
              ", ", static_cast<int64_t>(end - base), ") of ", allocation.bytes);
}

}  // namespace ascend_sim
