// The sizes and limits of a vector core. docs/glossary.md explains the terms.
#pragma once

#include "arithmetic.h"

namespace ascend_reduce {

constexpr uint32_t kBlockBytes = 32;  // Every operand in the unified buffer starts on a block.
constexpr uint32_t kRepeatBlocks = 8;
constexpr uint32_t kRepeatBytes = kRepeatBlocks * kBlockBytes;
constexpr uint32_t kWordBytes = 4;
constexpr uint32_t kBlockWords = kBlockBytes / kWordBytes;
constexpr uint32_t kRepeatWords = kRepeatBytes / kWordBytes;
constexpr uint32_t kLineBytes = 512;  // Global memory is fetched in cache lines of this size.

constexpr uint32_t kMaxRepeats = 255;
constexpr uint32_t kMaxStrideBlocks = 255;  // This is the limit of an instruction with two sources.
constexpr uint32_t kMaxBursts = 4095;
constexpr uint64_t kMaxGapBytes = 0xFFFFFFFF;

constexpr uint32_t kStrips = 16;          // One transposition takes this many rows.
constexpr uint32_t kSortLanes = 32;       // Sort32 orders this many keys at a time.
constexpr uint32_t kMergeWays = 4;        // MrgSort merges up to this many lists,
constexpr uint32_t kMaxMergeList = 4095;  // and each may have this many records.

}  // namespace ascend_reduce
