#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

ASCENDC_TPL_ARGS_DECL(Accumulate, ASCENDC_TPL_UINT_DECL(kFactor, ASCENDC_TPL_2_BW, ASCENDC_TPL_UI_LIST, 3, 1, 2));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(kFactor, ASCENDC_TPL_UI_RANGE, 1, 1, 2)));  // selects
