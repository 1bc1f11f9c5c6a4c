// Builds the text of messages.
#pragma once

#include <sstream>
#include <string>

namespace ascend_sim {

// Joins any values that a stream can print.
template <class... Parts>
[[gnu::cold]] std::string Text(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

}  // namespace ascend_sim
