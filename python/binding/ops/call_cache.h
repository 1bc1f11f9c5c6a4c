// Keeps recent prepared calls with their tilings, as CANN keeps its executors. Inference and tiling are pure functions,
// and without this cache they would take a quarter of the time of a small call.
#pragma once

#include <memory>

#include "prepared_call.h"

namespace ascend_reduce::binding {

// Takes a prepared call out of the cache, or makes a new one, and puts it into the cache at the end. No other thread
// can use that call in between. The GIL must be held to construct, release and destroy this object.
class CachedCall {
 public:
  CachedCall(const CallArguments& arguments, const gert::Shape& shape, ge::DataType type);
  CachedCall(const CachedCall&) = delete;
  CachedCall& operator=(const CachedCall&) = delete;
  ~CachedCall() { Release(); }

  // Puts the call into the cache early.
  void Release() {
    if (call_) slot_ = std::move(call_);
  }

  PreparedCall& operator*() const { return *call_; }
  PreparedCall* operator->() const { return call_.get(); }

 private:
  std::unique_ptr<PreparedCall>& slot_;
  std::unique_ptr<PreparedCall> call_;
};

void ClearCallCache();

}  // namespace ascend_reduce::binding
