// ArgMinMax across the cores: one pass, or one over parts of the axis and a second over the parts' winners.
#pragma once

#include "columns.h"
#include "long_rows.h"

namespace ascend_reduce::kernel::arg {

struct Arguments {
  GM_ADDR x;
  GM_ADDR values;
  GM_ADDR indices;
  GM_ADDR workspace;
  uint32_t indexBytes;
};

template <class T>
__aicore__ inline void RunPass(AscendC::TPipe& pipe, const ArgTiling& tiling, const ArgPass& pass, GM_ADDR source,
                               GM_ADDR workspace, Results& results) {
  if (AscendC::GetBlockIdx() >= pass.cores) return;
  InputStream input(pipe, pass.slotBytes);
  const Buffers buffers(pipe, pass);
  const Sweep sweep{pass, {tiling.getMax != 0, tiling.selectLast != 0}, source, workspace, buffers, input, results};
  if (pass.method == kArgColumns) {
    ColumnSearch<T>(sweep).Run();
  } else if constexpr (Keys<T>::kPlanes == 1) {
    if (pass.method < kArgLongRows) {
      SearchRows<T>(sweep);
    } else {
      LongRowSearch<T>(sweep).Run();
    }
  }
  input.Close();
}

template <class T>
__aicore__ inline void SearchWhole(const Arguments& arguments, const ArgTiling& tiling) {
  AscendC::TPipe pipe;
  Results results(arguments.values, arguments.indices, sizeof(T), arguments.indexBytes);
  RunPass<T>(pipe, tiling, tiling.scan, arguments.x, arguments.workspace, results);
}

// Unless the cores only list chunks, the parts' winners form a tensor like the input, with a shorter axis in the same
// order. So the same search finds the part that holds the first or last winner.
template <class T>
__aicore__ inline void SearchInParts(const Arguments& arguments, const ArgTiling& tiling) {
  AscendC::TPipe pipe;
  GM_ADDR positions = arguments.workspace + tiling.positionsOffset;
  Results partial(arguments.workspace, positions, sizeof(T), sizeof(int32_t));
  RunPass<T>(pipe, tiling, tiling.scan, arguments.x, arguments.workspace, partial);
  Exchange::Meet();
  pipe.Reset();
  const bool listed = tiling.merge.method == kArgSearchLists;
  Results results(arguments.values, arguments.indices, sizeof(T), arguments.indexBytes);
  if (!listed) results.LookUpIn(tiling.scan, positions);
  RunPass<T>(pipe, tiling, tiling.merge, listed ? arguments.x : arguments.workspace, arguments.workspace, results);
}

}  // namespace ascend_reduce::kernel::arg
