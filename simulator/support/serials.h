// Gives out increasing numbers that are unique in the process. Each object takes a large batch of them at a time, so
// threads rarely need to synchronise.
#pragma once

#include <atomic>
#include <cstdint>

namespace ascend_sim {

class SerialNumbers {
 public:
  SerialNumbers() { TakeBatch(); }

  uint64_t Next() {
    if (++last_ % kBatch == 0) TakeBatch();
    return last_;
  }

  // Whether `serial` belongs to this object's current batch.
  bool GaveRecently(uint64_t serial) const { return serial / kBatch == last_ / kBatch; }

 private:
  static constexpr uint64_t kBatch = uint64_t{1} << 24;

  void TakeBatch() {
    static std::atomic<uint64_t> batches{0};
    last_ = (++batches * kBatch) + 1;
  }

  uint64_t last_ = 0;
};

}  // namespace ascend_sim
