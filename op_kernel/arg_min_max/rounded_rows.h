// The last axis of int64 and double, through float keys that keep the order but may merge neighbours.
//
// The true winner always has the best key. So the winner by keys is the true one if no other element has its key, or if
// the key is an integer that a float holds exactly. A core that meets any other row hands its remaining rows to the
// exact method, which takes about three times as long.
#pragma once

#include "rows.h"

namespace ascend_reduce::kernel::arg {

template <class T>
constexpr bool kHasRoundedKeys = kIsSame<T, int64_t> || kIsSame<T, double>;

// A double's high word is ordered like a float with the same bits. NaN, infinities and the very largest numbers look
// like NaN, which equals nothing, so their rows have no hit. Sync: finished on return.
template <class T>
__aicore__ inline void RoundKeys(const LocalTensor<float>& keys, const Bytes& elements, uint32_t count) {
  if constexpr (kIsSame<T, double>) {
    constexpr uint8_t kOdd = 2;
    uint64_t kept = 0;
    AscendC::GatherMask(keys, As<float>(elements), kOdd, true, 2 * count,
                        AscendC::GatherMaskParams(1, 1, kRepeatBlocks, 0), kept);
  } else {
    AscendC::Cast(keys, As<int64_t>(elements), AscendC::RoundMode::CAST_FLOOR, count);
  }
  AscendC::PipeBarrier<PIPE_V>();
}

// Whether the winners that `search` has just put at `positions` are all true. Sync: finished on return.
template <class T>
__aicore__ inline bool AreCertain(const RowSearch<float>& search, const Positions& positions, const Rows<float>& keys,
                                  uint32_t rows, uint32_t length, const Buffers& buffers) {
  const auto count = static_cast<int32_t>(rows);
  const LocalTensor<float> doubts = buffers.Get<float>(kArgWinners);
  const LocalTensor<float> excess = buffers.Get<float>(kArgSpare);
  AscendC::Cast(doubts, positions, AscendC::RoundMode::CAST_NONE, rows);
  AscendC::Sub(doubts, doubts, search.OtherEnds(keys, rows, length), count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Abs(doubts, doubts, count);
  if constexpr (kIsSame<T, int64_t>) {
    constexpr float kLargestExact = 16777215.0F;
    search.Fetch(excess, keys.data, positions, rows);
    AscendC::Abs(excess, excess, count);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Adds(excess, excess, -kLargestExact, count);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Min(doubts, doubts, excess, count);
  }
  AscendC::PipeBarrier<PIPE_V>();
  return BitsOfBest(doubts, rows, true, excess) <= 0;
}

// Sync: finished on return, but for the copies out.
__aicore__ inline void WriteWideWinners(const Sweep& sweep, const RowSearch<float>& search, const Bytes& tile,
                                        const Positions& positions, const Batch& batch) {
  const Buffers& buffers = sweep.buffers;
  const Planes<int32_t> words{buffers.Get<int32_t>(kArgWinners), RoundUp(batch.width, kSplitGranule)};
  const Positions offsets = search.ByteOffsets(positions, batch.width, sizeof(int64_t));
  for (uint32_t plane = 0; plane < 2; ++plane) {
    AscendC::Gather(words[plane], As<int32_t>(tile), As<uint32_t>(offsets), plane * sizeof(int32_t), batch.width);
  }
  AscendC::PipeBarrier<PIPE_V>();
  JoinWords(buffers.Get(kArgElements), words.low, words.gap, batch.width, buffers.Get<int32_t>(kArgSpare));
  sweep.results.Write(buffers.Get(kArgElements), positions, batch, buffers);
}

// A task is one tile. Returns the rows that this core leaves undone.
template <class T>
__aicore__ inline Range SearchRoundedRows(const Sweep& sweep) {
  const ArgPass& pass = sweep.pass;
  const Range tasks = CoreShare(CeilDiv(pass.outer, pass.slabs), pass.cores);
  const Rows<float> keys{sweep.buffers.Get<float>(kArgKeys), pass.slabPitch};
  const Positions positions = sweep.buffers.Get<int32_t>(kArgPositions);
  RowSearch<float> search(pass, sweep.goal, false, sweep.buffers);
  LoadRows(sweep, tasks.begin, sizeof(T));
  search.BuildTables();
  for (uint64_t task = tasks.begin; task < tasks.end; ++task) {
    const uint64_t row = task * pass.slabs;
    const uint32_t rows = RowsFrom(pass, row);
    const bool more = task + 1 < tasks.end;
    if (more) LoadRows(sweep, task + 1, sizeof(T));
    const Bytes tile = sweep.input.BeginUse();
    RoundKeys<T>(keys.data, tile, (rows - 1) * pass.slabPitch + pass.rows);
    sweep.results.Reclaim();
    search.Find(positions, keys, rows, pass.rows);
    const bool certain = AreCertain<T>(search, positions, keys, rows, pass.rows, sweep.buffers);
    if (certain) WriteWideWinners(sweep, search, tile, positions, {row, 1, rows, rows});
    sweep.input.EndUse();
    if (certain) continue;
    if (more) {
      sweep.input.BeginUse();
      sweep.input.EndUse();
    }
    return {row, Smaller(tasks.end * pass.slabs, pass.outer)};
  }
  return {0, 0};
}

}  // namespace ascend_reduce::kernel::arg
