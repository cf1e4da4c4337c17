#include "soonest-scheduler.h"

#include "soonest-trace.h"

#include <ns3/fatal-error.h>
#include <ns3/string.h>

#include <algorithm>

namespace ns3
{

NS_OBJECT_ENSURE_REGISTERED(SoonestScheduler);

/** Fewer tombstones than this take too little memory to be worth a sweep. */
constexpr std::size_t MIN_SWEEP = 16384;

/** This can happen to an EventId that was kept from an earlier run. */
[[noreturn, gnu::cold]] static void
AbortOnStray(uint32_t uid)
{
    NS_FATAL_ERROR("SoonestScheduler: the removed event with uid " << uid << " was not pending");
}

TypeId
SoonestScheduler::GetTypeId()
{
    constexpr uint32_t atConstruction = TypeId::ATTR_GET | TypeId::ATTR_CONSTRUCT;
    static TypeId tid =
        TypeId("ns3::SoonestScheduler")
            .SetParent<Scheduler>()
            .SetGroupName("Core")
            .AddConstructor<SoonestScheduler>()
            .AddAttribute("Backend",
                          "Which of soonest's queues to use: radix, calendar, heap or skiplist.",
                          atConstruction,
                          StringValue("radix"),
                          MakeStringAccessor(&SoonestScheduler::m_backend),
                          MakeStringChecker())
            .AddAttribute("TraceFile",
                          "A file to record a trace in, gzip'd if its name ends in .gz.",
                          atConstruction,
                          StringValue(""),
                          MakeStringAccessor(&SoonestScheduler::m_traceFile),
                          MakeStringChecker());
    return tid;
}

void
SoonestScheduler::NotifyConstructionCompleted()
{
    Scheduler::NotifyConstructionCompleted();
    try
    {
        m_events = Queue({.backend = m_backend, .prefetch = true});
        m_laterTombstones = soonest::queue<Tombstone>({.backend = m_backend});
        m_trace = m_traceFile.empty() ? nullptr : &SoonestTrace::Open(m_traceFile);
    }
    catch (const soonest::error& error)
    {
        NS_FATAL_ERROR("SoonestScheduler: " << error.what());
    }
}

Scheduler::Event
SoonestScheduler::Convert(const Queue::event_type& event)
{
    return {event.payload.impl, {event.time, event.priority, event.payload.context}};
}

void
SoonestScheduler::Insert(const Event& event)
{
    m_events.add_with_priority(event.key.m_ts, event.key.m_uid, {event.impl, event.key.m_context});
    ++m_pendingCount;
    if (m_trace)
    {
        m_trace->Inserted(event.key);
    }
}

bool
SoonestScheduler::IsEmpty() const
{
    return m_pendingCount == 0;
}

Scheduler::Event
SoonestScheduler::PeekNext() const
{
    while (TakeTombstone(m_events.peek().value()))
    {
        m_events.remove_first();
    }
    return Convert(m_events.peek().value());
}

Scheduler::Event
SoonestScheduler::RemoveNext()
{
    Queue::event_type first;
    do
    {
        first = m_events.remove_first().value();
    } while (TakeTombstone(first));
    const Event next = Convert(first);
    --m_pendingCount;
    if (m_trace)
    {
        m_trace->RemovedNext(next.key);
    }
    return next;
}

void
SoonestScheduler::Remove(const Event& event)
{
    const Rank rank{event.key.m_ts, event.key.m_uid};
    if (m_tombstoneCount == 0)
    {
        m_firstTombstone = rank;
    }
    else
    {
        const Rank later = rank < m_firstTombstone ? std::exchange(m_firstTombstone, rank) : rank;
        m_laterTombstones.add_with_priority(later.first, later.second, {});
    }
    ++m_tombstoneCount;
    --m_pendingCount;
    if (m_tombstoneCount > std::max(m_pendingCount, MIN_SWEEP))
    {
        Sweep();
    }
    if (m_trace)
    {
        m_trace->Removed(event.key);
    }
}

inline bool
SoonestScheduler::TakeTombstone(const Queue::event_type& first) const
{
    const Rank rank{first.time, first.priority};
    if (m_tombstoneCount == 0 || rank < m_firstTombstone)
    {
        return false;
    }
    if (rank != m_firstTombstone)
    {
        AbortOnStray(m_firstTombstone.second);
    }
    if (--m_tombstoneCount > 0)
    {
        const auto next = m_laterTombstones.remove_first().value();
        m_firstTombstone = {next.time, next.priority};
    }
    return true;
}

void
SoonestScheduler::Sweep()
{
    std::vector<Queue::event_type> kept;
    while (m_tombstoneCount > 0)
    {
        const Queue::event_type first = m_events.remove_first().value();
        if (!TakeTombstone(first))
        {
            kept.push_back(first);
        }
    }
    m_events.add_many(std::move(kept));
}

} // namespace ns3
