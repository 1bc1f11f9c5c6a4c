// Tasks are numbered over all streams. Waiting for one waits for the earlier ones of its stream too.
#include "cann/acl/streams.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "cann/acl/device.h"
#include "cann/acl/handles.h"
#include "cann/acl/protection.h"

namespace ascend_sim {

// The number of the last task of one stream that the host has waited for. It may outlive the stream.
struct StreamProgress {
  std::atomic<uint64_t> awaited{0};
};

namespace {

struct Stream {
  std::shared_ptr<StreamProgress> progress = std::make_shared<StreamProgress>();
  Frontier end;
  bool blocked = false;                         // it waits for a notify that has not been recorded
  std::vector<std::function<void()>> deferred;  // what was issued while it was blocked
};

struct Notify {
  std::optional<Frontier> recorded;
  std::weak_ptr<Stream> waiter;
};

struct StreamEvent {
  Frontier place;
  std::optional<std::chrono::steady_clock::time_point> recorded;
  std::weak_ptr<Stream> deferredOn;  // set while its record waits on a blocked stream
};

Handles<Stream, ACL_ERROR_RT_STREAM_CONTEXT> streams;
Handles<StreamEvent, ACL_ERROR_INVALID_PARAM> events;
Handles<Notify, ACL_ERROR_INVALID_PARAM> notifies;

std::mutex mutex;  // for what follows, and for the contents of every stream, event and notify
uint64_t issued = 0;
StreamProgress everyStream;
std::set<std::shared_ptr<Stream>> blockedStreams;

std::shared_ptr<Stream> StreamOf(aclrtStream handle) {
  static const auto kDefault = std::make_shared<Stream>();
  return handle == nullptr ? kDefault : streams.Get(handle, "the stream");
}

std::shared_ptr<StreamEvent> EventOf(aclrtEvent handle) { return events.Get(handle, "the event"); }

bool IsAwaited(const StreamProgress& progress, uint64_t number) {
  return number <= progress.awaited || number <= everyStream.awaited;
}

void Await(const Frontier& frontier) {
  for (const auto& [progress, number] : frontier) progress->awaited = std::max(progress->awaited.load(), number);
  ReleaseFinishedCopies();
}

// Makes later work on `queue` follow the tasks of `frontier`. Tasks that the host has waited for are dropped, so the
// frontier stays small however many streams come and go.
void Follow(Stream& queue, const Frontier& frontier) {
  for (const auto& [progress, number] : frontier) queue.end[progress] = std::max(queue.end[progress], number);
  for (auto entry = queue.end.begin(); entry != queue.end.end();)
    entry = IsAwaited(*entry->first, entry->second) ? queue.end.erase(entry) : std::next(entry);
}

void RequireUnblocked(const Stream& queue, aclError status = ACL_ERROR_RT_FEATURE_NOT_SUPPORT) {
  if (!queue.blocked) return;
  throw Refusal(status,
                "the stream waits for a notify that has not been recorded, and until then the simulator can only "
                "queue aclnn calls and aclrtRecordEvent on it");
}

// The event of a handle, whose last record must have taken place.
std::shared_ptr<StreamEvent> ReachedEvent(aclrtEvent handle) {
  std::shared_ptr<StreamEvent> event = EventOf(handle);
  if (const auto queue = event->deferredOn.lock()) RequireUnblocked(*queue);
  return event;
}

template <class Work>
aclError Locked(const char* call, const Work& work) {
  const std::scoped_lock lock(mutex);
  return StatusOf(call, work);
}

// The default stream is that of the thread's context.
template <class Work>
aclError OnStream(const char* call, aclrtStream handle, const Work& work) {
  return Locked(call, [&] {
    if (handle == nullptr) RequireContext();
    work(*StreamOf(handle));
  });
}

}  // namespace

bool Task::MayBeRunning() const { return stream != nullptr && !IsAwaited(*stream, number); }

bool Task::Follows(const Task& earlier) const {
  if (!earlier.MayBeRunning() || earlier.stream == stream) return true;
  const auto last = after.find(earlier.stream);
  return last != after.end() && earlier.number <= last->second;
}

std::shared_ptr<const Task> Enqueue(aclrtStream stream, std::string name, const HostSite& site) {
  const std::shared_ptr<Stream> queue = StreamOf(stream);
  const std::scoped_lock lock(mutex);
  RequireUnblocked(*queue);
  queue->end[queue->progress] = ++issued;
  return std::make_shared<Task>(Task{std::move(name), site, queue->progress, issued, queue->end});
}

void Await(const Task& task) {
  const std::scoped_lock lock(mutex);
  Await(task.after);
}

void RunInOrder(aclrtStream stream, std::function<void()> work) {
  const std::shared_ptr<Stream> queue = StreamOf(stream);
  {
    const std::scoped_lock lock(mutex);
    if (queue->blocked) return queue->deferred.push_back(std::move(work));
  }
  work();
}

void RequireStream(aclrtStream stream) { StreamOf(stream); }

void AwaitAllStreams() {
  const std::scoped_lock lock(mutex);
  for (const auto& queue : blockedStreams) RequireUnblocked(*queue, ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
  everyStream.awaited = issued;
  ReleaseFinishedCopies();
}

}  // namespace ascend_sim

using namespace ascend_sim;

aclError aclrtCreateStream(aclrtStream* stream) {
  return StatusOf(__func__, [&] {
    RequireContext();
    Result(stream) = streams.Add(std::make_shared<Stream>());
  });
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/, uint32_t /*flag*/) {
  return aclrtCreateStream(stream);
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return Locked(__func__, [&] {
    RequireUnblocked(*streams.Get(stream, "the stream"));
    Await(streams.Take(stream, "the stream")->end);
  });
}

// Work that a blocked stream has not started is dropped, and all its other work has ended.
aclError aclrtDestroyStreamForce(aclrtStream stream) {
  return Locked(__func__, [&] {
    const std::shared_ptr<Stream> queue = streams.Take(stream, "the stream");
    blockedStreams.erase(queue);
    Await(queue->end);
  });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return StatusAfterWait(OnStream(__func__, stream, [](const Stream& queue) {
    RequireUnblocked(queue, ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
    Await(queue.end);
  }));
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t /*timeout*/) {
  return aclrtSynchronizeStream(stream);
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  return OnStream(__func__, stream, [&](const Stream& queue) {
    Result(status) = queue.blocked ? ACL_STREAM_STATUS_NOT_READY : ACL_STREAM_STATUS_COMPLETE;
    if (!queue.blocked) Await(queue.end);
  });
}

aclError aclrtCreateEvent(aclrtEvent* event) {
  return StatusOf(__func__, [&] {
    RequireContext();
    Result(event) = events.Add(std::make_shared<StreamEvent>());
  });
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t /*flag*/) { return aclrtCreateEvent(event); }

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t /*flag*/) { return aclrtCreateEvent(event); }

aclError aclrtDestroyEvent(aclrtEvent event) {
  return StatusOf(__func__, [&] { events.Take(event, "the event"); });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return StatusOf(__func__, [&] {
    if (stream == nullptr) RequireContext();
    const std::shared_ptr<StreamEvent> target = EventOf(event);
    {
      const std::scoped_lock lock(mutex);
      target->deferredOn = StreamOf(stream);
    }
    RunInOrder(stream, [stream, target] {
      const std::scoped_lock lock(mutex);
      *target = {StreamOf(stream)->end, std::chrono::steady_clock::now(), {}};
    });
  });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return StatusAfterWait(Locked(__func__, [&] { Await(ReachedEvent(event)->place); }));
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return Locked(__func__, [&] {
    const std::shared_ptr<StreamEvent> target = EventOf(event);
    const bool reached = target->deferredOn.expired();
    Result(status) = reached ? ACL_EVENT_RECORDED_STATUS_COMPLETE : ACL_EVENT_RECORDED_STATUS_NOT_READY;
    if (reached) Await(target->place);
  });
}

// A stream's wait for an event ends at once here.
aclError aclrtQueryEventWaitStatus(aclrtEvent event, aclrtEventWaitStatus* status) {
  return StatusOf(__func__, [&] {
    EventOf(event);
    Result(status) = ACL_EVENT_WAIT_STATUS_COMPLETE;
  });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return OnStream(__func__, stream, [&](const Stream& queue) {
    RequireUnblocked(queue);
    *ReachedEvent(event) = {};
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return OnStream(__func__, stream, [&](Stream& queue) { Follow(queue, ReachedEvent(event)->place); });
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  return Locked(__func__, [&] {
    const auto start = ReachedEvent(startEvent)->recorded;
    const auto end = ReachedEvent(endEvent)->recorded;
    if (!start || !end) throw Refusal(ACL_ERROR_INVALID_PARAM, "both events must be recorded first");
    Result(ms) = std::chrono::duration<float, std::milli>(*end - *start).count();
  });
}

aclError aclrtCreateNotify(aclrtNotify* notify, uint64_t /*flag*/) {
  return StatusOf(__func__, [&] {
    RequireContext();
    Result(notify) = notifies.Add(std::make_shared<Notify>());
  });
}

aclError aclrtDestroyNotify(aclrtNotify notify) {
  return StatusOf(__func__, [&] { notifies.Take(notify, "the notify"); });
}

aclError aclrtWaitAndResetNotify(aclrtNotify notify, aclrtStream stream, uint32_t /*timeout*/) {
  return OnStream(__func__, stream, [&](Stream& queue) {
    RequireUnblocked(queue);
    const std::shared_ptr<Notify> awaited = notifies.Get(notify, "the notify");
    if (!awaited->waiter.expired()) throw Refusal(ACL_ERROR_INVALID_PARAM, "another stream waits for the notify");
    if (const auto recorded = std::exchange(awaited->recorded, std::nullopt)) return Follow(queue, *recorded);
    queue.blocked = true;
    blockedStreams.insert(StreamOf(stream));
    awaited->waiter = StreamOf(stream);
  });
}

aclError aclrtRecordNotify(aclrtNotify notify, aclrtStream stream) {
  std::vector<std::function<void()>> released;
  const aclError status = OnStream(__func__, stream, [&](const Stream& queue) {
    RequireUnblocked(queue);
    const std::shared_ptr<Notify> target = notifies.Get(notify, "the notify");
    const std::shared_ptr<Stream> waiter = std::exchange(target->waiter, {}).lock();
    if (waiter == nullptr) {
      target->recorded = queue.end;
      return;
    }
    Follow(*waiter, queue.end);
    waiter->blocked = false;
    blockedStreams.erase(waiter);
    released.swap(waiter->deferred);
  });
  if (status != ACL_SUCCESS) return status;
  return StatusOf(__func__, [&] {
    for (const auto& work : released) work();
  });
}
