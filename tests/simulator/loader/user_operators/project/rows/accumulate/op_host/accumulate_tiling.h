#pragma once

#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(Facts)
TILING_DATA_FIELD_DEF(uint8_t, count);
TILING_DATA_FIELD_DEF_ARR(int32_t, 4, values);
END_TILING_DATA_DEF;

BEGIN_TILING_DATA_DEF(AccumulateTiling)
TILING_DATA_FIELD_DEF(uint32_t, count);
TILING_DATA_FIELD_DEF_STRUCT(Facts, facts);
TILING_DATA_FIELD_DEF(bool, writesX);
TILING_DATA_FIELD_DEF(bool, skipsY);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(Accumulate, AccumulateTiling)

ge::graphStatus TileForLaterChips(gert::TilingContext* context);

}  // namespace optiling
