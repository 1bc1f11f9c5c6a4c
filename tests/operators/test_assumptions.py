"""`verify`'s cases for an assumption about an instruction fail on a chip that behaves the other way."""

import pytest

import ascend_reduce as ar
from ascend_reduce.verify import builtin, inputs
from entry_builds import KERNELS, agrees_with_numpy, entry_of

OTHER_READINGS = {
    "ties": """
namespace AscendC {
inline void LaterListFirst(const LocalTensor<float>& dst, const MrgSortSrcList<float>& lists, MrgSort4Info info) {
  if (info.repeatTimes > 1) return MrgSort(dst, lists, info);
  const uint16_t first = info.elementLengths[0];
  info.elementLengths[0] = info.elementLengths[1];
  info.elementLengths[1] = first;
  MrgSort(dst, MrgSortSrcList<float>(lists.src2, lists.src1, lists.src3, lists.src4), info);
}
}
#define MrgSort LaterListFirst
""",
    "clusters": """
namespace AscendC {
inline uint64_t earlierCounts[64];
template <class Tensor, class Pattern>
void WithEarlierCount(Tensor dst, Tensor src, Pattern pattern, bool counts, uint32_t mask, GatherMaskParams params,
                      uint64_t& count) {
  count = earlierCounts[GetBlockIdx()];
  GatherMask(dst, src, pattern, counts, mask, params, earlierCounts[GetBlockIdx()]);
}
}
#define GatherMask WithEarlierCount
""",
}


@pytest.mark.slow
@pytest.mark.parametrize("data", OTHER_READINGS)
def test_the_other_reading_gives_a_wrong_result(tmp_path, data):
    source = tmp_path / "other.cpp"
    source.write_text(f'#include "kernel_operator.h"\n{OTHER_READINGS[data]}#include "{entry_of("ArgTopK")}.cpp"\n')

    def passes(case, source=None):
        [x] = inputs.arrays(data, case.shape, case.dtype, 0)
        try:
            return agrees_with_numpy(case.op, x, case.arguments, source, include_dirs=[KERNELS])
        except ar.KernelFault:  # a card would compute on the stray data instead
            return False

    cases = [case for case in builtin.cases() if case.data == data and "index_dtype" not in case.arguments]
    failing = next(case for case in cases if not passes(case, source))
    assert passes(failing)
