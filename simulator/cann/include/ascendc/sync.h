// Flags between pipes, and barriers.
#pragma once

#include "ascendc/language.h"

enum pipe_t : uint8_t {
  PIPE_S = static_cast<uint8_t>(ascend_sim::Pipe::kS),
  PIPE_V = static_cast<uint8_t>(ascend_sim::Pipe::kV),
  PIPE_MTE2 = static_cast<uint8_t>(ascend_sim::Pipe::kMte2),
  PIPE_MTE3 = static_cast<uint8_t>(ascend_sim::Pipe::kMte3),
  PIPE_ALL = ascend_sim::kPipes,
};
enum event_t : uint8_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

namespace AscendC {

using TEventID = int8_t;

namespace detail {
constexpr int EventIndex(pipe_t from, pipe_t to) {
  return ascend_sim::EventIndex({static_cast<ascend_sim::Pipe>(from), static_cast<ascend_sim::Pipe>(to)});
}
}  // namespace detail

enum class HardEvent : uint8_t {
  S_V = detail::EventIndex(PIPE_S, PIPE_V),
  S_MTE2 = detail::EventIndex(PIPE_S, PIPE_MTE2),
  S_MTE3 = detail::EventIndex(PIPE_S, PIPE_MTE3),
  V_S = detail::EventIndex(PIPE_V, PIPE_S),
  V_V = detail::EventIndex(PIPE_V, PIPE_V),
  V_MTE2 = detail::EventIndex(PIPE_V, PIPE_MTE2),
  V_MTE3 = detail::EventIndex(PIPE_V, PIPE_MTE3),
  MTE2_S = detail::EventIndex(PIPE_MTE2, PIPE_S),
  MTE2_V = detail::EventIndex(PIPE_MTE2, PIPE_V),
  MTE2_MTE3 = detail::EventIndex(PIPE_MTE2, PIPE_MTE3),
  MTE3_S = detail::EventIndex(PIPE_MTE3, PIPE_S),
  MTE3_V = detail::EventIndex(PIPE_MTE3, PIPE_V),
  MTE3_MTE2 = detail::EventIndex(PIPE_MTE3, PIPE_MTE2),
};

namespace detail {
constexpr ascend_sim::Event ToEvent(HardEvent event) { return ascend_sim::EventAt(static_cast<int>(event)); }
}  // namespace detail

// For V_V, the vendor's library issues a barrier in place of the flag, and does not wait.
template <HardEvent event>
void SetFlag(int32_t id, ASCEND_SIM_SITE) {
  if (event == HardEvent::V_V) return ascend_sim::PipeBarrier(ascend_sim::Pipe::kV, site);
  ascend_sim::SetFlag(detail::ToEvent(event), id, site);
}

template <HardEvent event>
void WaitFlag(int32_t id, ASCEND_SIM_SITE) {
  if (event != HardEvent::V_V) ascend_sim::WaitFlag(detail::ToEvent(event), id, site);
}

template <pipe_t pipe>
void PipeBarrier(ASCEND_SIM_SITE) {
  static_assert(pipe != PIPE_S, "PipeBarrier<PIPE_S> is illegal: the scalar pipe is already ordered with itself");
  if constexpr (pipe == PIPE_ALL) {
    ascend_sim::PipeBarrierAll(site);
  } else {
    ascend_sim::PipeBarrier(static_cast<ascend_sim::Pipe>(pipe), site);
  }
}

namespace detail {
// Orders all later work on the event's second pipe after all earlier work on its first pipe.
template <HardEvent event>
void Order(ascend_sim::Site site) {
  const int32_t id = ascend_sim::FreeEventId(ToEvent(event), false, site);
  SetFlag<event>(id, site);
  WaitFlag<event>(id, site);
}
}  // namespace detail

template <pipe_t from, pipe_t to>
class TQueSync {
 public:
  void SetFlag(TEventID id, ASCEND_SIM_SITE) { AscendC::SetFlag<kEvent>(id, site); }
  void WaitFlag(TEventID id, ASCEND_SIM_SITE) { AscendC::WaitFlag<kEvent>(id, site); }

 private:
  static constexpr auto kEvent = static_cast<HardEvent>(detail::EventIndex(from, to));
};

template <bool isAIVOnly = true>
void SyncAll(ASCEND_SIM_SITE) {
  ascend_sim::SyncAll(site);
}

}  // namespace AscendC

// The compiler's built-in spellings.
inline void set_flag(pipe_t from, pipe_t to, int32_t id, ASCEND_SIM_SITE) {
  ascend_sim::SetFlag({static_cast<ascend_sim::Pipe>(from % PIPE_ALL), static_cast<ascend_sim::Pipe>(to % PIPE_ALL)},
                      id, site);
}
inline void wait_flag(pipe_t from, pipe_t to, int32_t id, ASCEND_SIM_SITE) {
  ascend_sim::WaitFlag({static_cast<ascend_sim::Pipe>(from % PIPE_ALL), static_cast<ascend_sim::Pipe>(to % PIPE_ALL)},
                       id, site);
}
inline void pipe_barrier(pipe_t pipe, ASCEND_SIM_SITE) {
  pipe == PIPE_ALL ? ascend_sim::PipeBarrierAll(site)
                   : ascend_sim::PipeBarrier(static_cast<ascend_sim::Pipe>(pipe), site);
}
