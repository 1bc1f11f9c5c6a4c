// The checker's state that all cores of one launch share.
#pragma once

#include "checker/races/core_races.h"
#include "checker/uninitialized/workspace_garbage.h"

namespace ascend_sim::checker {

struct LaunchState {
  CoreRaces races;
  WorkspaceGarbage workspace;
};

}  // namespace ascend_sim::checker
