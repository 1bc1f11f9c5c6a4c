#include "accumulate_tiling.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "../op_kernel/accumulate_key.h"
#include "log/log.h"
#include "op_host/project_checks.h"
#include "util/platform_util.h"

namespace optiling {
namespace {

struct CompileInfo {
  uint32_t cores;
};

// NOLINTBEGIN: these are the mistakes that the tests need
int Recurse(int depth) { return Recurse(depth + 1) + 1; }  // recurses

void Misbehave(const std::string& how, volatile int zero) {
  if (how == "divides") zero = 7 / zero;                                              // divides
  if (how == "reads null") static_cast<gert::Shape*>(nullptr)->GetDim(0);             // reads null
  if (how == "aborts") std::abort();                                                  // aborts
  if (how == "throws") std::vector<int>().at(1);                                      // throws
  if (how == "exits") std::exit(0);                                                   // exits
  if (how == "prints") std::printf("%s\n%d", reinterpret_cast<char*>(zero + 8L), 0);  // prints
  if (how == "recurses") Recurse(0);
  while (how == "loops") zero = 0;  // loops
  char small[8];
  if (how == "overruns") std::memset(small, 0, zero + (1 << 20));
}
// NOLINTEND

ge::graphStatus Parse(gert::TilingParseContext* context) {
  if (std::string(context->GetAttrs()->GetStr(0)) == "parse aborts") std::abort();  // parse aborts
  context->GetCompiledInfo<CompileInfo>()->cores = Ops::Base::GetAivCoreNum(context);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus Tile(gert::TilingContext* context) {
  const std::string mischief = context->GetAttrs()->GetStr(0);
  Misbehave(mischief, 0);
  if (mischief == "calls other chips") return TileForLaterChips(context);  // calls other chips
  const gert::Shape& shape = context->GetInputShape(1)->GetStorageShape();
  if (shape != context->GetInputShape(0)->GetStorageShape()) {
    OP_LOGE_FOR_INVALID_SHAPE(context->GetNodeName(), PROJECT_LABEL " x", Ops::Base::ToString(shape), "that of state");
    return ge::GRAPH_PARAM_INVALID;
  }

  const auto* weights = context->GetAttrs()->GetListFloat(1);
  const int32_t facts[] = {static_cast<int32_t>(context->GetCompileInfo<CompileInfo>()->cores),
                           context->GetInputDesc(1)->GetStorageFormat(), static_cast<int32_t>(weights->GetSize()),
                           static_cast<int32_t>(weights->GetData()[0])};
  AccumulateTiling tiling;
  tiling.set_count(project::CountElements(shape));
  tiling.facts.set_count(context->GetOutputShape(2) != nullptr && context->GetOutputShape(2)->GetShape()[0] == 4 ? 4
                                                                                                                 : 0);
  tiling.facts.set_values(facts);
  tiling.set_writesX(mischief == "writes x");
  tiling.set_skipsY(mischief == "skips y");
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  context->SetTilingKey(GET_TPL_TILING_KEY(mischief == "unselected" ? 3 : mischief == "undeclared" ? 9 : 1));
  return context->SetBlockDim(1);
}

}  // namespace

IMPL_OP_OPTILING(Accumulate).Tiling(Tile).TilingParse<CompileInfo>(Parse);

}  // namespace optiling
