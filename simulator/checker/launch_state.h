// The checker's state that all cores of one launch share.
#pragma once

#include "checker/races/core_races.h"
#include "checker/sharing/transcript.h"
#include "checker/uninitialized/workspace_garbage.h"

namespace ascend_sim::checker {

struct LaunchState {
  CoreRaces races;
  WorkspaceGarbage workspace;
  Transcripts transcripts;
  SerialNumbers serials;
  uint64_t serial = 0;  // identifies the launch
};

}  // namespace ascend_sim::checker
