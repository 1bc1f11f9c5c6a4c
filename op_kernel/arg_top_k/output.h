// Where lines come from, and how their results leave the core.
#pragma once

#include "../common/copy.h"
#include "../common/keys/radix.h"

namespace ascend_reduce::kernel::top_k {

// An array in global memory, seen as [outer, length, width]. Its rows are `pitch` elements apart.
struct Source {
  GM_ADDR data;
  uint64_t outer;
  uint64_t length;
  uint64_t width;
  uint64_t pitch;
  uint64_t firstRun = 0;  // the segments of each line that come before it
};

// Values and their indices in global memory, laid out alike.
struct Sink {
  GM_ADDR values;
  GM_ADDR indices;
  uint32_t indexBytes;
};

// What the passes have in common.
struct Job {
  Format format;
  bool getMax;
  uint64_t length;
  uint64_t k;
  uint64_t segment;

  // Each segment leaves a sorted run. A line's runs are adjacent, and only the last may be short.
  __aicore__ uint64_t Runs() const { return CeilDiv(length, segment); }
  __aicore__ uint64_t SegmentLength(uint64_t run) const { return ScalarMin(segment, length - run * segment); }
  __aicore__ uint64_t RunLength(uint64_t run) const { return ScalarMin(k, SegmentLength(run)); }
  __aicore__ uint64_t RunStart(uint64_t line, uint64_t run) const {
    return line * ((Runs() - 1) * RunLength(0) + RunLength(Runs() - 1)) + run * RunLength(0);
  }
};

// Owns the two output buffers and their flags. For each batch of results: PutValues, one of the ways to put indices,
// then Store. A store overlaps all vector work up to the next PutValues.
class Results {
 public:
  __aicore__ Results(TPipe& pipe, const Job& job, const Sink& sink, const TopKBuffers& sizes)
      : pipe_(pipe),
        format_(job.format),
        sink_(sink),
        wide_(job.length > kMaxNarrowLength),
        values_(Allocate(pipe, sizes.values)),
        indices_(Allocate(pipe, sizes.indices)),
        stored_(pipe.AllocEventID<HardEvent::MTE3_V>()) {}

  // `room` is as for Pick. 8-bit elements take 2 bytes each after that, which are busy until the next barrier.
  // It gives the values as they will leave.
  __aicore__ Bytes PutValues(const Bytes& elements, const Ints& offsets, uint32_t count, const Ints& room) {
    Drain();
    const Bytes held = format_.bytes == 1 ? As<uint8_t>(room[RoundUp(count, kLanes)]) : values_;
    Pick(held, elements, offsets, count, format_.HeldBytes(), room);
    if (format_.bytes == 1) Release(format_, values_, held, count);
    return values_;
  }

  // The indices are `first` + `positions`, which are lost. No multiple of 2^32 may lie between two of them.
  __aicore__ void PutIndices(const Ints& positions, uint32_t count, uint64_t first) const {
    const bool narrow = sink_.indexBytes == sizeof(int32_t);
    if (narrow || first > 0) {
      Adds(narrow ? As<int32_t>(indices_) : positions, positions, static_cast<int32_t>(first),
           static_cast<int32_t>(count));
      PipeBarrier<PIPE_V>();
    }
    if (narrow) return;
    Cast(As<int64_t>(indices_), positions, RoundMode::CAST_NONE, count);
    PipeBarrier<PIPE_V>();
    if (wide_) FillHighWords(As<int32_t>(indices_), static_cast<int32_t>(first >> 32), count);
  }

  // The indices are the elements of `indices`, of `bytes` bytes, at `offsets`. `room` is as for Pick.
  __aicore__ void PickIndices(const Bytes& indices, uint32_t bytes, const Ints& offsets, uint32_t count,
                              const Ints& room, uint64_t first = 0) const {
    const bool ready = bytes == sink_.indexBytes && first == 0;
    Pick(ready ? indices_ : As<uint8_t>(room), indices, offsets, count, bytes, room);
    if (!ready) PutIndices(room, count, first);
  }

  // Stores `rows` rows of `width` results, from element `at` of the sink on. Pitches count elements.
  __aicore__ void Store(uint64_t at, uint32_t width, uint32_t rows = 1, uint64_t gmPitch = 0, uint32_t ubPitch = 0) {
    const uint32_t bytes = format_.bytes;
    const uint32_t wide = sink_.indexBytes;
    SYNC_PIPES(V_MTE3);
    CopyOut(sink_.values + at * bytes, values_, {rows, width * bytes, gmPitch * bytes, ubPitch * bytes});
    CopyOut(sink_.indices + at * wide, indices_, {rows, width * wide, gmPitch * wide, ubPitch * wide});
    SetFlag<HardEvent::MTE3_V>(stored_);
    storing_ = true;
  }

  __aicore__ void Close() {
    Drain();
    pipe_.ReleaseEventID<HardEvent::MTE3_V>(stored_);
  }

 private:
  __aicore__ void Drain() {
    if (storing_) WaitFlag<HardEvent::MTE3_V>(stored_);
    storing_ = false;
  }

  TPipe& pipe_;
  Format format_;
  Sink sink_;
  bool wide_;
  Bytes values_;
  Bytes indices_;
  TEventID stored_;
  bool storing_ = false;
};

}  // namespace ascend_reduce::kernel::top_k
