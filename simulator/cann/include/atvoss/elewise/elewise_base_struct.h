// The ATVOSS templates are for later chips, and are not simulated. But host code for all chips includes their headers,
// and holds this struct.
#pragma once

#include <cstdint>

namespace Ops::Base {

struct EleBaseTilingData {
  int64_t dim0;
  int32_t coreNum, ubFormer;
  int64_t blockFormer, blockNum, ubLoopOfFormerBlock, ubLoopOfTailBlock, ubTailOfFormerBlock, ubTailOfTailBlock,
      elemNum;
  uint64_t scheMode;
};

using EleBaseTilingDataV2 = EleBaseTilingData;

}  // namespace Ops::Base
