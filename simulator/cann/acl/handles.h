// Maps the opaque handles of ACL and aclnn to the objects that they stand for.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "cann/acl/status.h"

namespace ascend_sim {

// A handle is a number that is never used again, so a stale one, or one of another kind, is always noticed.
inline void* NewHandle() {
  static std::atomic<uintptr_t> next{0x1000};
  return reinterpret_cast<void*>(next += alignof(std::max_align_t));  // NOLINT(performance-no-int-to-ptr)
}

// Holds the live objects of one kind. Any thread may use it. The parameter `name` is the handle's name in error
// messages.
template <class T, aclError kIfUnknown, aclError kIfNull = kIfUnknown>
class Handles {
 public:
  template <class Handle = void>
  Handle* Add(std::shared_ptr<T> object) {
    void* handle = NewHandle();
    const std::scoped_lock lock(mutex_);
    live_[handle] = std::move(object);
    return static_cast<Handle*>(handle);
  }

  std::shared_ptr<T> Get(const void* handle, const std::string& name) {
    const std::scoped_lock lock(mutex_);
    return Find(handle, name)->second;
  }

  std::shared_ptr<T> Take(const void* handle, const std::string& name) {
    const std::scoped_lock lock(mutex_);
    return live_.extract(Find(handle, name)).mapped();
  }

 private:
  auto Find(const void* handle, const std::string& name) {
    if (handle == nullptr) throw Refusal(kIfNull, name + " is null");
    const auto found = live_.find(handle);
    if (found == live_.end()) throw Refusal(kIfUnknown, name + " was never created, or is gone already");
    return found;
  }

  std::mutex mutex_;
  std::map<const void*, std::shared_ptr<T>> live_;
};

}  // namespace ascend_sim
