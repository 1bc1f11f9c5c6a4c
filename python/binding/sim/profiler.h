// Tells a profile which call of a Python function a launch belongs to.
#pragma once

#include <string_view>
#include <utility>

#include "../module.h"

namespace ascend_reduce::binding {

// While it exists, this thread's launches belong to the call name(x, *arguments).
class CurrentCall {
 public:
  CurrentCall(std::string_view name, py::handle x, py::handle arguments)
      : name_(name), x_(x), arguments_(arguments), outer_(std::exchange(current_, this)) {}
  ~CurrentCall() { current_ = outer_; }
  CurrentCall(const CurrentCall&) = delete;
  CurrentCall& operator=(const CurrentCall&) = delete;

  // Counts a launch. Gives (name, x, arguments, whether this is the call's first launch), or None outside a call.
  static py::object NextLaunch() {
    if (current_ == nullptr) return py::none();
    return py::make_tuple(current_->name_, current_->x_, current_->arguments_, current_->launches_++ == 0);
  }

 private:
  static inline thread_local CurrentCall* current_ = nullptr;

  std::string_view name_;
  py::handle x_;
  py::handle arguments_;
  CurrentCall* outer_;
  int launches_ = 0;
};

}  // namespace ascend_reduce::binding
