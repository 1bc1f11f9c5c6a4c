#include "broadcast.h"

#include <algorithm>

namespace ascend_reduce::binding {

int64_t Narrowing::IndexInX(int64_t indexInPart) const {
  int64_t index = indexInPart + offset;
  for (const Gap& gap : gaps) index += indexInPart / gap.period * gap.length;
  return index;
}

Narrowing NarrowBroadcastAxes(const CallArguments& call, uint32_t axes, const gert::Shape& sizes,
                              const gert::Shape& strides) {
  Narrowing narrowing;
  narrowing.sizes = sizes;
  if (sizes.GetShapeSize() == 0 || call.WinnerCount() == 0) return narrowing;

  // These count the elements on the searched axes that the loop has passed, from the innermost outwards.
  int64_t countInX = 1;
  int64_t countInPart = 1;
  for (size_t axis = sizes.GetDimNum(); axis-- > 0;) {
    const bool kept = !call.flatten && (axes >> axis & 1U) == 0;
    int64_t& size = narrowing.sizes[axis];
    if (strides[axis] == 0) size = std::min(size, kept ? 1 : call.WinnerCount());
    if (kept || call.IndexType() == ge::DT_UNDEFINED) continue;

    const int64_t leftOut = (sizes[axis] - size) * countInX;
    countInX *= sizes[axis];
    countInPart *= size;
    if (leftOut > 0) narrowing.gaps.push_back({countInPart, leftOut});
    if (call.SelectsLastIndex()) narrowing.offset += leftOut;
  }
  // A gap after the part's last element moves no index.
  while (!narrowing.gaps.empty() && narrowing.gaps.back().period == countInPart) narrowing.gaps.pop_back();
  return narrowing;
}

}  // namespace ascend_reduce::binding
