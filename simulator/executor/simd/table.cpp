// Collects the routines of this instruction set in one table.
#include "executor/simd/repeats.h"

namespace ascend_sim::ASCEND_SIM_SET {

const Routines& All() {  // NOLINT(misc-use-internal-linkage): declared where the sets are chosen
  static const Routines kRoutines = [] {
    Routines routines{};
    AddLanewise(routines);
    AddExtremes(routines);
    AddCopies(routines);
    AddMath(routines);
    AddCasts(routines);
    AddComparisons(routines);
    AddReductions(routines);
    AddElementReductions(routines);
    AddRearrangements(routines);
    AddSorts(routines);
    return routines;
  }();
  return kRoutines;
}

}  // namespace ascend_sim::ASCEND_SIM_SET
