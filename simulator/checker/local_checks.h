// The checks of one core's unified buffer: for races between its pipes, and for garbage.
#pragma once

#include "checker/races/pipe_races.h"
#include "checker/uninitialized/propagation.h"

namespace ascend_sim::checker {

// Returns the regions of one side of an instruction, unless they are in global memory.
inline Slice<Region> InUnifiedBuffer(Slice<Region> side) {
  return side.size != 0 && side[0].space == Space::kLocal ? side : Slice<Region>{};
}

// `number` is always the number of the instruction on its core.
struct LocalChecks {
  PipeRaces races;
  Propagation propagation;
  bool mergesRows;

  // Handles a flag, or a barrier of one pipe or of all.
  [[gnu::always_inline]] void OnSync(const Instruction& sync, uint64_t number) {
    if (sync.op == Op::kPipeBarrier) return races.Barrier(sync.pipe, number);
    sync.op == Op::kPipeBarrierAll ? races.Synchronize(sync, number) : races.OnFlag(sync, number);
  }
  // Handles any instruction that has an operand in the unified buffer.
  [[gnu::always_inline]] void OnAccess(const Instruction& instruction, uint64_t number) {
    if (instruction.pipe == Pipe::kV && instruction.writes.size == 1) return OnVector(instruction, number);
    Info(instruction.op).flow == Flow::kTransposeRows ? OnTransposeRows(instruction, number)
                                                      : OnTransfer(instruction, number);
  }
  // The part of OnAccess that concerns races, for a copy or a scalar access.
  void FindRacesOfTransfer(const Instruction& instruction, uint64_t number);

 private:
  void OnVector(const Instruction& instruction, uint64_t number);
  void OnTransposeRows(const Instruction& instruction, uint64_t number);
  void OnTransfer(const Instruction& instruction, uint64_t number);
};

}  // namespace ascend_sim::checker
