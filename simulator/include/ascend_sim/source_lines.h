// Turns the sites of instructions into the source lines that reports and profiles show.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ascend_sim/basics.h"

namespace ascend_sim {

struct SourceLine {
  std::string file;
  uint32_t line = 0;

  bool operator==(const SourceLine& other) const { return line == other.line && file == other.file; }
};

// Returns, for each site, its line in the kernel's source and then up to three lines that led there, the nearest first.
// All but the site's own line come from addr2line, so it is much faster to ask for many sites at once.
ASCEND_SIM_API std::vector<std::vector<SourceLine>> SourceLinesOf(const std::vector<Site>& sites);

}  // namespace ascend_sim
