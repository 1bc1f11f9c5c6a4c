// Rising numbers that no other source in the process gives, without a word between threads for each.
#pragma once

#include <atomic>
#include <cstdint>

namespace ascend_sim {

class Serials {
 public:
  Serials() { Renew(); }

  uint64_t Next() {
    if (++last_ % kBatch == 0) Renew();
    return last_;
  }

  // Whether `serial` came from here, and not long ago.
  bool Gave(uint64_t serial) const { return serial / kBatch == last_ / kBatch; }

 private:
  static constexpr uint64_t kBatch = uint64_t{1} << 24;

  void Renew() {
    static std::atomic<uint64_t> batches{0};
    last_ = (++batches * kBatch) + 1;
  }

  uint64_t last_ = 0;
};

}  // namespace ascend_sim
