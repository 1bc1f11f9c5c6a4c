// This is for other chips. If it were built, it would replace the tiling function.
#include "../accumulate_tiling.h"

namespace optiling {

ge::graphStatus TileForLaterChips(gert::TilingContext* /*context*/) { return ge::GRAPH_FAILED; }

IMPL_OP_OPTILING(Accumulate).Tiling(TileForLaterChips);

}  // namespace optiling
