// Collects the faults after which a kernel goes on, and its warnings. Each distinct one is kept once, with a count.
#pragma once

#include <exception>
#include <vector>

#include "state/report.h"

namespace ascend_sim {

class FaultLog {
 public:
  // Two faults are the same if their kinds and their pairs of source lines are.
  struct Key {
    FaultKind kind;
    Site early;  // the same as `late` if only one line is involved
    Site late;
    Severity severity = Severity::kError;
  };

  bool Empty() const { return entries_.empty(); }
  void Clear() { entries_.clear(); }

  // Counts one occurrence. It calls `makeReport` only for the first one, because a report is slow to write. Consecutive
  // calls with the same `occasion`, such as the number of an instruction, count once.
  template <class MakeReport>
  void Add(const Key& key, uint64_t occasion, const MakeReport& makeReport) {
    Entry* const entry = Find(key);
    if (entry == nullptr) return entries_.push_back({key, makeReport(), 1, occasion});
    if (entry->occasion != occasion) ++entry->count;
    entry->occasion = occasion;
  }
  void Add(const Report& report, uint64_t occasion, Severity severity = Severity::kError);

  // Moves the entries of `later` to this log.
  void Take(FaultLog& later);

  // Call this once, when the launch is over. `error` is what ended it early, or null. This hands out the warnings. Then
  // it throws `error`, or a Fault with every fault that the options do not ignore. It returns if there is neither.
  void Deliver(const Launch& launch, const Options& options, const std::exception_ptr& error);

 private:
  struct Entry {
    Key key;
    Report report;
    uint64_t count;
    uint64_t occasion;
  };

  Entry* Find(const Key& key);
  void MergeSameLines();

  std::vector<Entry> entries_;
};

}  // namespace ascend_sim
