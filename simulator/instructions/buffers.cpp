// TPipe and its queues. A queue is a few buffers, together with the flags that pass each buffer between two pipes.
#include <algorithm>
#include <cstring>
#include <new>

#include "instructions/call.h"
#include "instructions/sync.h"

namespace ascend_sim {
namespace {

using State = Buffer::State;

Local Whole(const Buffer& buffer) { return {buffer.begin, buffer.begin, buffer.end}; }

[[gnu::always_inline]] inline Local Place(Core& core, uint64_t address, uint64_t bytes, Site site) {
  const uint64_t end = (address + bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes;
  const uint32_t size = core.GetOptions().chip.ubBytes;
  if (end > size) {
    core.Fail(FaultKind::kOutOfBounds, Op::kQueue, site,
              Text("the buffers need ", end, " bytes of a unified buffer of ", size), "use smaller tiles.");
  }
  core.buffers.highest = std::max(core.buffers.highest, static_cast<uint32_t>(end));
  // The caller loads the result as two 64-bit words. Storing the fields one by one would stall the host's processor
  // there.
  const uint64_t words[] = {end << 32 | address, address};
  Local at;
  std::memcpy(static_cast<void*>(&at), words, sizeof(at));
  return at;
}

[[gnu::always_inline]] inline Local AddBuffer(Core& core, uint64_t bytes, int8_t slot, Site site) {
  InstructionBuilder(core, Op::kQueue, site)
      .RequireRange("the number of buffers", core.buffers.count + 1, 1, kMaxBuffers);
  const Local at = Place(core, core.buffers.next, bytes, site);
  core.buffers.next = at.end;
  // It is built in place, since copying it right after its fields were stored would stall the host's processor.
  new (core.buffer + core.buffers.count++) Buffer{at.begin, at.end, CopySite(site), slot, State::kFree, -1, {}, {}};
  return at;
}

int8_t ReserveFlag(Core& core, Event event, Site site) {
  const int32_t id = UnreservedFlag(core, event, site);
  core.flags.reserved[EventIndex(event)] |= 1 << id;
  return static_cast<int8_t>(id);
}

void SetBufferFlag(Core& core, Buffer& buffer, Event event, Site site) {
  const int8_t own = buffer.state == State::kFree ? buffer.freedFlag : buffer.filledFlag;
  buffer.event = event;
  buffer.flag = own >= 0 ? own : ReserveFlag(core, event, site);
  RaiseFlag(core, event, buffer.flag, site);
}

void WaitBufferFlag(Core& core, Buffer& buffer, Site site) {
  if (buffer.flag < 0) return;
  AwaitFlag(core, buffer.event, buffer.flag, site);
  if (buffer.freedFlag < 0) core.flags.reserved[EventIndex(buffer.event)] &= ~(1 << buffer.flag);
  buffer.flag = -1;
}

Local AcquireBuffer(Core& core, Buffer& buffer, Site site) {
  core.Issue(Instruction(Op::kQueue, site));
  buffer.state = State::kHeld;
  buffer.taken = {CopySite(site), core.Issued()};
  WaitBufferFlag(core, buffer, site);
  return Whole(buffer);
}

// Returns the index of the queue's buffer that contains `tensor`. The kernel must be holding that buffer.
uint8_t HeldBufferIndex(Core& core, const Queue& queue, Local tensor, Site site) {
  for (uint8_t i = queue.first; i < queue.first + queue.count; ++i) {
    if (core.buffer[i].begin == tensor.begin && core.buffer[i].state == State::kHeld) return i;
  }
  core.Fail(FaultKind::kBadParameter, Op::kQueue, site, "the tensor is not one that this queue has handed out",
            "give a tensor back once, to the queue that AllocTensor or DeQue took it from.");
}

// Removes the buffers whose bits are set in `which`, after waiting for their flags. They must all be free.
void ReleaseBuffers(Core& core, uint64_t which, Site site) {
  for (uint32_t i = 0; i < core.buffers.count; ++i) {
    if ((which >> i & 1) == 0) continue;
    Buffer& buffer = core.buffer[i];
    if (buffer.state != State::kFree) {
      core.Record({FaultKind::kLeak,
                   "a queue's buffer is never freed",
                   core.DescribeLocal(buffer.begin, buffer.end),
                   {{"take", Pipe::kS, Op::kQueue, buffer.taken.site, core.Block(), buffer.taken.instruction}},
                   "Nothing orders its last use before the next, and a flag that it holds outlives the kernel.",
                   "end each AllocTensor with FreeTensor, and follow each EnQue with DeQue.",
                   {}});
    }
    WaitBufferFlag(core, buffer, site);
    buffer.begin = buffer.end = 0;
  }
}

// Returns the first of `count` consecutive entries of the buffer table that are not in use.
uint32_t FindFreeEntries(const Core& core, uint32_t count) {
  uint32_t first = 0;
  for (uint32_t i = 0; i < core.buffers.count && i < first + count; ++i) {
    if (core.buffer[i].end != 0) first = i + 1;
  }
  return first;
}

void ReleaseAllBuffers(Core& core, Site site) {
  ReleaseBuffers(core, ~uint64_t{0}, site);
  core.buffers.count = core.buffers.next = core.buffers.highest = 0;
}

}  // namespace

void OpenPipe(void* pipe, Site site) {
  OnCore([&](Core& core) {
    core.registers.InitModes();
    if (core.buffers.pipe != nullptr && core.buffers.next != 0) return;
    core.buffers.pipe = pipe;
    core.buffers.opened = site;
  });
}

void SwitchPipe(void* pipe, Site made) {
  OnCore([&](Core& core) {
    if (core.buffers.pipe != nullptr && core.buffers.next != 0) {
      core.Fail(FaultKind::kBadParameter, Op::kQueue, made, "a second TPipe allocates while another has buffers",
                "share one TPipe. On a device, the buffers of the two would overlap.");
    }
    core.buffers.pipe = pipe;
    core.buffers.opened = made;
  });
}

void ResetPipe(Site site) {
  OnCore([&](Core& core) {
    ReleaseAllBuffers(core, site);
    std::fill_n(core.flags.reserved, kEvents, 0);
    core.registers.InitModes();
  });
}

void ClosePipe(void* pipe) {
  OnCore([&](Core& core) {
    if (core.buffers.pipe != pipe) return;
    ReleaseAllBuffers(core, core.buffers.opened);
    core.Issue(Instruction(Op::kPipeBarrierAll, core.buffers.opened));
    std::fill_n(core.flags.reserved, kEvents, 0);
    core.buffers.pipe = nullptr;
  });
}

void* CurrentPipe() {
  return OnCore([](Core& core) { return core.buffers.pipe; });
}

Local NewBuffer(uint64_t bytes, Site site) {
  return OnCore([&](Core& core) { return AddBuffer(core, bytes, -1, site); });
}

Local ReserveBytes(uint64_t bytes, Site site) {
  return OnCore([&](Core& core) {
    const Local memory = Place(core, core.buffers.next, bytes, site);
    core.buffers.next = memory.end;
    return memory;
  });
}

Local UnsharedMemory() {
  return OnCore([](Core& core) {
    const uint32_t begin = core.buffers.highest;
    return Local{begin, begin, std::max(begin, core.GetOptions().chip.ubBytes - kLibraryUbBytes)};
  });
}

Local PopStack() {
  return OnCore([](Core& core) {
    constexpr uint32_t kMessageBytes = 128;  // The vendor's library keeps them for a message to the cube unit.
    core.buffers.topIsPopped = true;
    const uint32_t begin = core.buffers.highest;
    return Local{begin, begin, std::max(begin, core.GetOptions().chip.ubBytes - kMessageBytes)};
  });
}

void StartQueue(Queue& queue, uint32_t buffers, Site site) {
  OnCore([&](Core& core) {
    const InstructionBuilder builder(core, Op::kQueue, site);
    builder.RequireRange("the number of buffers in a queue", buffers, 1, kMaxQueueBuffers);
    const uint32_t first = FindFreeEntries(core, buffers);
    builder.RequireRange("the number of buffers", first + buffers, 1, kMaxBuffers);
    queue = {queue.filled, queue.depth, static_cast<uint8_t>(first), static_cast<uint8_t>(buffers)};
    std::fill_n(core.buffer + first, buffers, Buffer{0, 0, site, -1, State::kFree, -1, {}, {}});
    core.buffers.count = std::max(core.buffers.count, first + buffers);
  });
}

void PlaceInPool(Pool& pool, const Queue& queue, uint32_t slot, Local at, Site site) {
  OnCore([&](Core& core) {
    const InstructionBuilder builder(core, Op::kQueue, site);
    builder.RequireRange("the buffer's index", slot, 0, queue.count - 1);
    builder.Require("the buffer", Rows(Space::kLocal, at.begin, 1, at.end - at.begin, 0, 1), pool.memory);
    core.buffer[queue.first + slot] = {at.begin, at.end, site, static_cast<int8_t>(slot), State::kFree, -1, {}, {}};
    pool.buffers |= uint64_t{1} << (queue.first + slot);
  });
}

void ResetPool(Pool& pool, Site site) {
  OnCore([&](Core& core) { ReleaseBuffers(core, pool.buffers, site); });
  pool = {{pool.memory.begin, pool.memory.begin, pool.memory.end}};
}

Local PlaceBuffer(uint64_t address, uint64_t bytes, Site site) {
  return OnCore([&](Core& core) { return Place(core, address, bytes, site); });
}

Local BufferAt(const Core& core, uint32_t address) {
  for (uint32_t i = 0; i < core.buffers.count; ++i) {
    const Buffer& buffer = core.buffer[i];
    if (address >= buffer.begin && address < buffer.end) return {address, buffer.begin, buffer.end};
  }
  return {address, 0, core.GetOptions().chip.ubBytes};
}

Local BufferAt(uint64_t address) {
  return OnCore([&](Core& core) { return BufferAt(core, static_cast<uint32_t>(address)); });
}

void RequireFits(Local buffer, uint64_t offset, uint64_t bytes, Site site) {
  OnCore([&](Core& core) {
    InstructionBuilder(core, Op::kQueue, site)
        .Require("the tensor", Rows(Space::kLocal, buffer.begin + offset, 1, bytes, 0, 1), buffer);
  });
}

void InitQueue(Queue& queue, uint32_t buffers, uint64_t bytes, Site site) {
  OnCore([&](Core& core) {
    InstructionBuilder(core, Op::kQueue, site)
        .RequireRange("the number of buffers in a queue", buffers, 1, kMaxQueueBuffers);
    queue = {queue.filled, queue.depth, static_cast<uint8_t>(core.buffers.count), static_cast<uint8_t>(buffers)};
    for (uint32_t slot = 0; slot < buffers; ++slot) AddBuffer(core, bytes, static_cast<int8_t>(slot), site);
  });
}

void ReserveQueueFlags(const Queue& queue, Site site) {
  OnCore([&](Core& core) {
    const Event freed = {queue.filled.to, queue.filled.from};
    for (uint32_t i = queue.first; i < queue.first + queue.count; ++i) {
      core.buffer[i].filledFlag = ReserveFlag(core, queue.filled, site);
      core.buffer[i].freedFlag = ReserveFlag(core, freed, site);
      SetBufferFlag(core, core.buffer[i], freed, site);
    }
  });
}

Local AllocTensor(Queue& queue, Site site) {
  return OnCore([&](Core& core) {
    for (uint32_t tried = 0; tried < queue.count; ++tried) {
      Buffer& buffer = core.buffer[queue.first + queue.cursor];
      if (++queue.cursor == queue.count) queue.cursor = 0;
      if (buffer.state == State::kFree) return AcquireBuffer(core, buffer, site);
    }
    if (queue.count == 0) {
      core.Fail(FaultKind::kDeadlock, Op::kQueue, site, "AllocTensor on a queue that has no buffers",
                "call InitBuffer for this queue first.");
    }
    core.Fail(FaultKind::kDeadlock, Op::kQueue, site, Text("none of the queue's ", +queue.count, " buffers is free"),
              "AllocTensor would search for ever; call FreeTensor first, or give InitBuffer more buffers.");
  });
}

void EnQue(Queue& queue, Local tensor, Site site) {
  OnCore([&](Core& core) {
    const uint8_t index = HeldBufferIndex(core, queue, tensor, site);
    if (queue.waiting >= queue.depth) {
      core.Fail(FaultKind::kBadParameter, Op::kQueue, site, Text("EnQue on a full queue of depth ", +queue.depth),
                "call DeQue first, or declare the queue with a greater depth.");
    }
    queue.fifo |= uint64_t{index} << (8 * queue.waiting++);
    core.buffer[index].state = State::kQueued;
    core.Issue(Instruction(Op::kQueue, site));
    SetBufferFlag(core, core.buffer[index], queue.filled, site);
  });
}

Local DeQue(Queue& queue, Site site) {
  return OnCore([&](Core& core) {
    if (queue.waiting == 0) {
      core.Fail(FaultKind::kDeadlock, Op::kQueue, site, "DeQue on an empty queue",
                "it would wait for ever; call EnQue first.");
    }
    Buffer& buffer = core.buffer[queue.fifo & UINT8_MAX];
    queue.fifo >>= 8;
    --queue.waiting;
    return AcquireBuffer(core, buffer, site);
  });
}

void FreeTensor(Queue& queue, Local tensor, Site site) {
  OnCore([&](Core& core) {
    Buffer& buffer = core.buffer[HeldBufferIndex(core, queue, tensor, site)];
    buffer.state = State::kFree;
    core.Issue(Instruction(Op::kQueue, site));
    SetBufferFlag(core, buffer, {queue.filled.to, queue.filled.from}, site);
  });
}

bool HasFreeBuffer(const Queue& queue) {
  return OnCore([&](Core& core) {
    return std::any_of(core.buffer + queue.first, core.buffer + queue.first + queue.count,
                       [](const Buffer& buffer) { return buffer.state == State::kFree; });
  });
}

void AwaitFreed(const Queue& queue, Site site) {
  OnCore([&](Core& core) {
    for (uint32_t i = queue.first; i < queue.first + queue.count; ++i) {
      if (core.buffer[i].state == State::kFree) WaitBufferFlag(core, core.buffer[i], site);
    }
  });
}

}  // namespace ascend_sim
