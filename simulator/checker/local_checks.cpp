#include "checker/local_checks.h"

namespace ascend_sim::checker {

void LocalChecks::OnVector(const Instruction& instruction, uint64_t number) {
  const Slice<Region> write = {instruction.writes.data, 1};
  races.OnVector(instruction, number, write, instruction.reads);
  propagation.Propagate(instruction, write, instruction.reads);
}

void LocalChecks::OnTransposeRows(const Instruction& instruction, uint64_t number) {
  Region merged[2][2];
  const Slice<Region> writes = mergesRows ? MergeRowRegions(instruction.writes, merged[0]) : instruction.writes;
  const Slice<Region> reads = mergesRows ? MergeRowRegions(instruction.reads, merged[1]) : instruction.reads;
  races.OnVector(instruction, number, writes, reads);
  propagation.Propagate(instruction, writes, reads);
}

void LocalChecks::FindRacesOfTransfer(const Instruction& instruction, uint64_t number) {
  const Slice<Region> writes = InUnifiedBuffer(instruction.writes);
  const Slice<Region> reads = InUnifiedBuffer(instruction.reads);
  for (const Region& read : reads) races.Check(instruction, read, false);
  for (const Region& write : writes) races.Check(instruction, write, true);
  for (const Region& read : reads) races.RecordLocal(instruction, number, read, instruction.pipe, false);
  for (const Region& write : writes) races.RecordLocal(instruction, number, write, instruction.pipe, true);
}

void LocalChecks::OnTransfer(const Instruction& instruction, uint64_t number) {
  FindRacesOfTransfer(instruction, number);
  propagation.Propagate(instruction, InUnifiedBuffer(instruction.writes), InUnifiedBuffer(instruction.reads));
}

}  // namespace ascend_sim::checker
