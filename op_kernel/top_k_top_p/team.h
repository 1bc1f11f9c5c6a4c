// A *team* is some cores that share one row. Each scans its own segment, and then all exchange what they have found. So
// they all know the same, and each takes the same next step without being told.
//
// A core can wait only for all cores at once. So every core takes part in every *round* of every team, and a core with
// nothing left to do goes on until no team is busy.
#pragma once

#include "scanner.h"

namespace ascend_reduce::kernel::top_p {

class Team {
 public:
  __aicore__ Team(GM_ADDR workspace, const TopKTopPTiling& tiling)
      : workspace_(workspace),
        tiling_(tiling),
        core_(static_cast<uint32_t>(GetBlockIdx())),
        first_(RoundDown(core_, tiling.teams.size)) {}

  __aicore__ uint32_t Number() const { return core_ / tiling_.teams.size; }

  __aicore__ Range Segment() const {
    const uint64_t start = (core_ - first_) * tiling_.teams.segmentLength;
    return {start, ScalarMin(start + tiling_.teams.segmentLength, tiling_.length)};
  }

  // Replaces this core's findings and candidates with those of the whole row.
  __aicore__ void Exchange(const Probe& probe, Findings& findings, List& list, Scratch scratch) {
    const Words reports = scratch.Take<int64_t>(tiling_.teams.size * kReportWords);
    SYNC_PIPES(V_S);
    for (uint32_t cut = 0; cut < kCuts; ++cut) {
      probe.AddsMass(cut) ? As<float>(reports).SetValue(2 * cut, findings.masses[cut])
                          : reports.SetValue(cut, findings.counts[cut]);
    }
    reports.SetValue(kFound, findings.found);
    reports.SetValue(kListSize, findings.hasAll ? int64_t{list.size} : -int64_t{list.size});
    As<float>(reports).SetValue(2 * kMaximum, findings.maximum);
    reports.SetValue(kIsBusy, 1);
    SYNC_PIPES(S_MTE3);
    if (probe.collects && list.size > 0) {
      CopyOut(ListOf(core_), As<uint8_t>(list.values), Contiguous(list.size * kWordBytes));
    }
    CopyOut(ReportOf(core_), As<uint8_t>(reports), Contiguous((kIsBusy + 1) * sizeof(int64_t)));
    ReadAfterAllCores(reports, first_, tiling_.teams.size);

    findings = Combine(probe, reports);
    if (probe.collects) LoadLists(reports, findings, list);
    SYNC_PIPES(S_V);
    ++round_;
  }

  // Takes part in the other teams' rounds. It must be the last work of this core.
  __aicore__ void WaitForOthers(Scratch scratch) {
    if (tiling_.teams.size == tiling_.cores) return;
    const uint32_t members = tiling_.teams.rows * tiling_.teams.size;
    const Words reports = scratch.Take<int64_t>(members * kReportWords);
    SYNC_PIPES(V_S);
    for (bool anyIsBusy = true; anyIsBusy; ++round_) {
      reports.SetValue(0, 0);
      SYNC_PIPES(S_MTE3);
      CopyOut(ReportOf(core_) + kIsBusy * sizeof(int64_t), As<uint8_t>(reports), Contiguous(sizeof(int64_t)));
      ReadAfterAllCores(reports, 0, members);
      anyIsBusy = false;
      for (uint32_t core = 0; core < members && !anyIsBusy; core += tiling_.teams.size) {
        anyIsBusy = reports.GetValue(core * kReportWords + kIsBusy) != 0;
      }
    }
  }

 private:
  using Words = LocalTensor<int64_t>;

  // A report starts with the weights above the cuts. The list's size is negative if the list is only a sample.
  enum Word : uint8_t { kFound = kCuts, kListSize, kMaximum, kIsBusy };
  static constexpr uint32_t kReportWords = kReportBytes / sizeof(int64_t);

  __aicore__ GM_ADDR Round() const { return workspace_ + round_ % 2 * tiling_.RoundBytes(); }
  __aicore__ GM_ADDR ReportOf(uint32_t core) const { return Round() + uint64_t{core} * kReportBytes; }
  __aicore__ GM_ADDR ListOf(uint32_t core) const {
    return Round() + tiling_.ReportsBytes() + uint64_t{core} * tiling_.collector.list.bytes;
  }

  __aicore__ void ReadAfterAllCores(const Words& reports, uint32_t first, uint32_t count) const {
    SyncAll();
    CopyIn(As<uint8_t>(reports), ReportOf(first), Contiguous(count * kReportBytes));
    SYNC_PIPES(MTE2_S);
  }

  __aicore__ Findings Combine(const Probe& probe, const Words& reports) const {
    Findings all{{}, {}, 0, true, -Infinity()};
    int64_t size = 0;
    for (uint32_t member = 0; member < tiling_.teams.size; ++member) {
      const Words report = reports[member * kReportWords];
      for (uint32_t cut = 0; cut < kCuts; ++cut) {
        if (probe.AddsMass(cut)) all.masses[cut] += As<float>(report).GetValue(2 * cut);
        if (probe.Counts(cut)) all.counts[cut] += report.GetValue(cut);
      }
      if (probe.findsMaximum) {
        const float maximum = As<float>(report).GetValue(2 * kMaximum);
        if (IsNan(maximum) || maximum > all.maximum) all.maximum = maximum;
      }
      if (probe.collects) {
        const int64_t own = report.GetValue(kListSize);
        all.found += report.GetValue(kFound);
        size += own;
        all.hasAll = all.hasAll && own >= 0 && size <= tiling_.collector.capacity;
      }
    }
    return all;
  }

  // If the lists do not all fit, each gives a part that is in proportion to what its core has found.
  __aicore__ void LoadLists(const Words& reports, const Findings& all, List& list) const {
    const int64_t room = tiling_.collector.capacity - tiling_.teams.size * kBlockWords;
    list.size = 0;
    for (uint32_t member = 0; member < tiling_.teams.size; ++member) {
      const Words report = reports[member * kReportWords];
      int64_t size = report.GetValue(kListSize);
      if (!all.hasAll) {
        size = ScalarMin(size < 0 ? -size : size, RoundUp(report.GetValue(kFound) * room / all.found, kBlockWords));
      }
      if (size == 0) continue;
      const auto count = static_cast<uint32_t>(size);
      CopyIn(As<uint8_t>(list.values[list.size]), ListOf(first_ + member), Contiguous(count * kWordBytes));
      list.size += count;
    }
    SYNC_PIPES(MTE2_V);
  }

  GM_ADDR workspace_;
  const TopKTopPTiling& tiling_;
  uint32_t core_;
  uint32_t first_;  // the first core of this team
  uint32_t round_ = 0;
};

}  // namespace ascend_reduce::kernel::top_p
