// Reads a core's share of the segments of long rows, piece by piece: each segment's sample if it has one, its head, and
// then its tiles.
#pragma once

#include "../../common/cores.h"
#include "../../common/double_buffer.h"
#include "../output.h"

namespace ascend_reduce::kernel::top_k {

// A task is one segment of one row.
struct Piece {
  uint64_t task;
  uint32_t start;
  uint32_t length;
  bool isSample;
};

enum class Sampled : uint8_t { kSegment, kRow };

// While there is More: Begin, work on the Current piece, End, perhaps GoOnWith, and Advance. The next piece is always
// on its way.
class SegmentReader {
 public:
  __aicore__ SegmentReader(TPipe& pipe, const Job& job, const Source& source, const TopKSelectPass& pass,
                           Sampled sampled)
      : job_(job),
        pass_(pass),
        source_(source),
        sampled_(sampled),
        runs_(CeilDiv(source.length, job.segment)),
        tasks_(CoreShare(source.outer * runs_, pass.cores)),
        stream_(pipe, pass.buffers.input),
        held_(AllocateIfAny(pipe, pass.buffers.elements)),
        piece_(First(tasks_.begin)),
        next_(piece_) {
    Load(piece_);
  }

  __aicore__ uint64_t RowOf(uint64_t task) const { return task / runs_; }
  __aicore__ uint64_t RunOf(uint64_t task) const { return source_.firstRun + task % runs_; }

  // If it can, the head ends on a line of global memory, since the tiles after it then load faster.
  __aicore__ Piece Head(uint64_t task) const {
    const auto over = static_cast<uint32_t>((StartOf(task) + pass_.head) % (kLineBytes / job_.format.bytes));
    const bool aligns = LengthOf(task) > pass_.head + pass_.tile.length && pass_.head >= job_.k + over;
    return {task, 0, aligns ? pass_.head - over : ScalarMin(LengthOf(task), pass_.head), false};
  }

  __aicore__ Piece First(uint64_t task) const {
    const bool samples = pass_.guess.sample > 0 && LengthOf(task) >= pass_.guess.shortest;
    return samples ? Piece{task, 0, pass_.guess.sample, true} : Head(task);
  }

  __aicore__ bool More() const { return piece_.task < tasks_.end; }
  __aicore__ Piece Current() const { return piece_; }

  // The piece's elements as they are held.
  __aicore__ Bytes Begin() {
    next_ = After(piece_);
    Load(next_);
    return Hold(job_.format, held_, stream_.BeginConsume(), piece_.length);
  }

  // Gives whether the piece was its task's last.
  __aicore__ bool End() {
    stream_.EndConsume();
    return next_.task != piece_.task;
  }

  // Drops the piece that is on its way.
  __aicore__ void GoOnWith(const Piece& piece) {
    if (next_.task < tasks_.end) {
      stream_.BeginConsume();
      stream_.EndConsume();
    }
    next_ = piece;
    Load(next_);
  }

  __aicore__ void Advance() { piece_ = next_; }
  __aicore__ void Close() { stream_.Close(); }

 private:
  __aicore__ uint32_t LengthOf(uint64_t task) const { return static_cast<uint32_t>(job_.SegmentLength(RunOf(task))); }
  __aicore__ uint64_t StartOf(uint64_t task) const {
    return RowOf(task) * source_.length + task % runs_ * job_.segment;
  }

  __aicore__ Piece After(const Piece& piece) const {
    if (piece.isSample) return Head(piece.task);
    const uint32_t start = piece.start + piece.length;
    const uint32_t left = LengthOf(piece.task) - start;
    return left == 0 ? First(piece.task + 1) : Piece{piece.task, start, ScalarMin(left, pass_.tile.length), false};
  }

  // A sample is a burst from the middle of each of many equal parts, so that trends in the data do not mislead it.
  __aicore__ void Load(const Piece& piece) {
    if (piece.task >= tasks_.end) return;
    const uint32_t bytes = job_.format.bytes;
    uint64_t at = StartOf(piece.task) + piece.start;
    Runs runs = Contiguous(piece.length * bytes);
    if (piece.isSample) {
      const bool ofRow = sampled_ == Sampled::kRow;
      const uint32_t burst = kSampleBurstBytes / bytes;
      const uint64_t part = (ofRow ? source_.length : LengthOf(piece.task)) / (piece.length / burst);
      runs = {piece.length / burst, kSampleBurstBytes, part * bytes, kSampleBurstBytes};
      at = (ofRow ? RowOf(piece.task) * source_.length : at) + (part - burst) / 2;
    }
    CopyIn(stream_.BeginProduce(), source_.data + at * bytes, runs);
    stream_.EndProduce();
  }

  Job job_;
  const TopKSelectPass& pass_;
  Source source_;
  Sampled sampled_;
  uint64_t runs_;  // of each row of the source
  Range tasks_;
  InputBuffer stream_;
  Bytes held_;
  Piece piece_;
  Piece next_;
};

}  // namespace ascend_reduce::kernel::top_k
