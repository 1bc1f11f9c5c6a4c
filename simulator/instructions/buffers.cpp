// TPipe and its queues. A queue is a few buffers and the flags that pass each one between two pipes.
#include <algorithm>

#include "instructions/call.h"
#include "instructions/sync.h"

namespace ascend_sim {
namespace {

using State = Buffer::State;

Local Whole(const Buffer& buffer) { return {buffer.begin, buffer.begin, buffer.end}; }

Local Place(Core& core, uint64_t address, uint64_t bytes, Site site) {
  const uint64_t end = (address + bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes;
  const uint32_t size = core.GetOptions().chip.ubBytes;
  if (end > size) {
    core.Fail(FaultKind::kOutOfBounds, Op::kQueue, site,
              Text("the buffers need ", end, " bytes of a unified buffer of ", size), "use smaller tiles.");
  }
  core.buffers.highest = std::max(core.buffers.highest, static_cast<uint32_t>(end));
  return {static_cast<uint32_t>(address), static_cast<uint32_t>(address), static_cast<uint32_t>(end)};
}

Local Add(Core& core, uint64_t bytes, int8_t slot, Site site) {
  Call(core, Op::kQueue, site).RequireRange("the number of buffers", core.buffers.count + 1, 1, kMaxBuffers);
  const Local at = Place(core, core.buffers.next, bytes, site);
  core.buffers.next = at.end;
  core.buffer[core.buffers.count++] = {at.begin, at.end, site, slot, State::kFree, -1, {}, {}};
  return at;
}

void Hand(Core& core, Buffer& buffer, Event event, Site site) {
  buffer.event = event;
  buffer.flag = static_cast<int8_t>(UnreservedFlag(core, event, site));
  core.flags.reserved[Number(event)] |= 1 << buffer.flag;
  RaiseFlag(core, event, buffer.flag, site);
}

void Receive(Core& core, Buffer& buffer, Site site) {
  if (buffer.flag < 0) return;
  AwaitFlag(core, buffer.event, buffer.flag, site);
  core.flags.reserved[Number(buffer.event)] &= ~(1 << buffer.flag);
  buffer.flag = -1;
}

Local Take(Core& core, Buffer& buffer, Site site) {
  core.Issue(Instruction(Op::kQueue, site));
  buffer.state = State::kHeld;
  buffer.taken = {site, core.Issued()};
  Receive(core, buffer, site);
  return Whole(buffer);
}

// The index of the queue's buffer that `tensor` lies in, which the kernel must be holding.
uint8_t Held(Core& core, const Queue& queue, Local tensor, Site site) {
  for (uint8_t i = queue.first; i < queue.first + queue.count; ++i) {
    if (core.buffer[i].begin == tensor.begin && core.buffer[i].state == State::kHeld) return i;
  }
  core.Fail(FaultKind::kBadParameter, Op::kQueue, site, "the tensor is not one that this queue has handed out",
            "give a tensor back once, to the queue that AllocTensor or DeQue took it from.");
}

void Drain(Core& core, Site site) {
  for (uint32_t i = 0; i < core.buffers.count; ++i) {
    Buffer& buffer = core.buffer[i];
    if (buffer.state != State::kFree) {
      core.Fail({FaultKind::kLeak,
                 "a queue's buffer is never freed",
                 core.DescribeLocal(buffer.begin, buffer.end),
                 {{"take", Pipe::kS, Op::kQueue, buffer.taken.site, core.Block(), buffer.taken.instruction}},
                 "Nothing orders its last use before the next, and a flag that it holds outlives the kernel.",
                 "end each AllocTensor with FreeTensor, and follow each EnQue with DeQue.",
                 {}});
    }
    Receive(core, buffer, site);
  }
  core.buffers.count = core.buffers.next = core.buffers.highest = 0;
}

}  // namespace

void OpenPipe(void* pipe, Site site) {
  OnCore([&](Core& core) {
    if (core.buffers.pipe != nullptr) {
      core.Fail(FaultKind::kBadParameter, Op::kQueue, site, "a second TPipe is made while one is alive",
                "share one TPipe.");
    }
    core.buffers.pipe = pipe;
    core.buffers.opened = site;
  });
}

void ResetPipe(Site site) {
  OnCore([&](Core& core) {
    Drain(core, site);
    std::fill_n(core.flags.reserved, kEvents, 0);
  });
}

void ClosePipe(void* pipe) {
  OnCore([&](Core& core) {
    if (core.buffers.pipe != pipe) return;
    Drain(core, core.buffers.opened);
    core.Issue(Instruction(Op::kPipeBarrierAll, core.buffers.opened));
    std::fill_n(core.flags.reserved, kEvents, 0);
    core.buffers.pipe = nullptr;
  });
}

void* CurrentPipe() {
  return OnCore([](Core& core) { return core.buffers.pipe; });
}

Local NewBuffer(uint64_t bytes, Site site) {
  return OnCore([&](Core& core) { return Add(core, bytes, -1, site); });
}

Local PlaceBuffer(uint64_t address, uint64_t bytes, Site site) {
  return OnCore([&](Core& core) { return Place(core, address, bytes, site); });
}

Local BufferAt(uint64_t address) {
  return OnCore([&](Core& core) {
    Local at = {static_cast<uint32_t>(address), 0, core.GetOptions().chip.ubBytes};
    for (uint32_t i = 0; i < core.buffers.count; ++i) {
      const Buffer& buffer = core.buffer[i];
      if (address >= buffer.begin && address < buffer.end) return Local{at.address, buffer.begin, buffer.end};
    }
    return at;
  });
}

void RequireRoom(Local buffer, uint64_t offset, uint64_t bytes, Site site) {
  OnCore([&](Core& core) {
    Call(core, Op::kQueue, site)
        .Require("the tensor", Rows(Space::kLocal, buffer.begin + offset, 1, bytes, 0, 1), buffer);
  });
}

void InitQueue(Queue& queue, uint32_t buffers, uint64_t bytes, Site site) {
  OnCore([&](Core& core) {
    Call(core, Op::kQueue, site).RequireRange("the number of buffers in a queue", buffers, 1, kMaxQueueBuffers);
    queue = {queue.filled, queue.depth, static_cast<uint8_t>(core.buffers.count), static_cast<uint8_t>(buffers)};
    for (uint32_t slot = 0; slot < buffers; ++slot) Add(core, bytes, static_cast<int8_t>(slot), site);
  });
}

Local AllocTensor(Queue& queue, Site site) {
  return OnCore([&](Core& core) {
    for (uint32_t tried = 0; tried < queue.count; ++tried) {
      Buffer& buffer = core.buffer[queue.first + queue.cursor];
      if (++queue.cursor == queue.count) queue.cursor = 0;
      if (buffer.state == State::kFree) return Take(core, buffer, site);
    }
    core.Fail(FaultKind::kDeadlock, Op::kQueue, site, Text("none of the queue's ", +queue.count, " buffers is free"),
              "AllocTensor would search for ever; call FreeTensor first, or give InitBuffer more buffers.");
  });
}

void EnQue(Queue& queue, Local tensor, Site site) {
  OnCore([&](Core& core) {
    const uint8_t index = Held(core, queue, tensor, site);
    if (queue.waiting >= queue.depth) {
      core.Fail(FaultKind::kBadParameter, Op::kQueue, site, Text("EnQue on a full queue of depth ", +queue.depth),
                "call DeQue first, or declare the queue with a greater depth.");
    }
    queue.line |= uint64_t{index} << (8 * queue.waiting++);
    core.buffer[index].state = State::kQueued;
    core.Issue(Instruction(Op::kQueue, site));
    Hand(core, core.buffer[index], queue.filled, site);
  });
}

Local DeQue(Queue& queue, Site site) {
  return OnCore([&](Core& core) {
    if (queue.waiting == 0) {
      core.Fail(FaultKind::kDeadlock, Op::kQueue, site, "DeQue on an empty queue",
                "it would wait for ever; call EnQue first.");
    }
    Buffer& buffer = core.buffer[queue.line & UINT8_MAX];
    queue.line >>= 8;
    --queue.waiting;
    return Take(core, buffer, site);
  });
}

void FreeTensor(Queue& queue, Local tensor, Site site) {
  OnCore([&](Core& core) {
    Buffer& buffer = core.buffer[Held(core, queue, tensor, site)];
    buffer.state = State::kFree;
    core.Issue(Instruction(Op::kQueue, site));
    Hand(core, buffer, {queue.filled.to, queue.filled.from}, site);
  });
}

}  // namespace ascend_sim
