#ifndef SOONEST_SCHEDULER_H
#define SOONEST_SCHEDULER_H

#include <ns3/scheduler.h>

#include <soonest.hpp>
#include <string>
#include <utility>
#include <variant>

namespace ns3
{

class SoonestTrace;

/**
 * A scheduler on soonest's queue, with exactly the order of MapScheduler.
 *
 * An event's time is its timestamp and its priority is its uid, so the order also holds when the
 * uid wraps. A removed event stays in the queue, and its key goes into a second queue as a
 * tombstone. The two have the same order, so an event meets its tombstone when both come first.
 */
class SoonestScheduler final : public Scheduler
{
  public:
    static TypeId GetTypeId();

    void Insert(const Event& event) override;
    bool IsEmpty() const override;
    Event PeekNext() const override;
    Event RemoveNext() override;
    void Remove(const Event& event) override;

  private:
#pragma pack(push, 4)

    /** What an event has besides its key. Packed, it is small enough to travel in the queue. */
    struct Payload
    {
        /** Never followed here: ns-3 frees it as soon as the event is removed. */
        EventImpl* impl;
        uint32_t context;
    };

#pragma pack(pop)

    using Tombstone = std::monostate;
    /** A timestamp and a uid. */
    using Rank = std::pair<uint64_t, uint32_t>;
    using Queue = soonest::queue<Payload>;

    static Event Convert(const Queue::event_type& event);

    /** Makes the queues, once the attributes are set. */
    void NotifyConstructionCompleted() override;
    /** Says whether the first event was removed, and if so drops its tombstone. */
    bool TakeTombstone(const Queue::event_type& first) const;
    /** Drops every removed event, and its tombstone. */
    void Sweep();

    std::string m_backend;
    std::string m_traceFile;

    // Even a peek drops the removed events that it meets, which no caller can tell.
    mutable Queue m_events;
    /** Every event is compared with the first tombstone, so that is kept out of their queue. */
    mutable Rank m_firstTombstone;
    mutable soonest::queue<Tombstone> m_laterTombstones;

    // These are needed for every event, and are cheaper to count than to ask the queues for.
    mutable std::size_t m_tombstoneCount = 0;
    std::size_t m_pendingCount = 0;

    /** Null unless a trace is being recorded. */
    SoonestTrace* m_trace = nullptr;
};

} // namespace ns3

#endif
