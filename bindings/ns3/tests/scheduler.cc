// The scheduler by itself, call by call beside MapScheduler.

#include "apart.h"

#include <doctest/doctest.h>
#include <ns3/object-factory.h>
#include <ns3/scheduler.h>
#include <ns3/string.h>

#include <csignal>
#include <malloc.h>
#include <random>

using namespace ns3;

namespace
{

void
RequireSame(const Scheduler::Event& actual, const Scheduler::Event& expected)
{
    REQUIRE(actual.key.m_uid == expected.key.m_uid);
    REQUIRE(actual.key.m_ts == expected.key.m_ts);
    REQUIRE(actual.key.m_context == expected.key.m_context);
    REQUIRE(actual.impl == expected.impl);
}

/** Both schedulers, and the events that are in them. */
class Pair
{
  public:
    explicit Pair(uint32_t firstUid, const std::string& backend = "radix")
        : m_ours(ObjectFactory("ns3::SoonestScheduler", "Backend", StringValue(backend))
                     .Create<Scheduler>()),
          m_uid(firstUid)
    {
        REQUIRE(m_ours->GetInstanceTypeId().GetName() == "ns3::SoonestScheduler");
    }

    /** Its EventImpl is at an address that cannot be read, so a scheduler that tries will crash. */
    Scheduler::Event Insert(uint64_t delay)
    {
        const uint32_t uid = m_uid++;
        const Scheduler::Event event{reinterpret_cast<EventImpl*>(uintptr_t{uid % 4000} + 1),
                                     {m_now + delay, uid, ~uid}};
        m_map->Insert(event);
        m_ours->Insert(event);
        return event;
    }

    void Remove(const Scheduler::Event& event)
    {
        m_map->Remove(event);
        m_ours->Remove(event);
    }

    /** Returns false if both are empty. */
    bool RemoveNext()
    {
        REQUIRE(m_ours->IsEmpty() == m_map->IsEmpty());
        if (m_map->IsEmpty())
        {
            return false;
        }
        const Scheduler::Event expected = m_map->RemoveNext();
        // A peek drops removed events, so RemoveNext must also be tried without one.
        if (expected.key.m_uid % 2 == 0)
        {
            RequireSame(m_ours->PeekNext(), expected);
        }
        RequireSame(m_ours->RemoveNext(), expected);
        m_now = expected.key.m_ts;
        return true;
    }

    /** Inserts bursts of events, removes some of each burst, and takes some from the front. */
    void Churn(uint64_t delays, unsigned removedInFour)
    {
        std::mt19937_64 random(1);
        for (int burst = 0; burst < 2000; ++burst)
        {
            std::vector<Scheduler::Event> events;
            for (int count = 0; count < 20; ++count)
            {
                events.push_back(Insert(random() % delays));
            }
            for (const Scheduler::Event& event : events)
            {
                if (random() % 4 < removedInFour)
                {
                    Remove(event);
                }
            }
            for (auto count = random() % 8; count > 0; --count)
            {
                RemoveNext();
            }
        }
        Drain();
    }

    void Drain()
    {
        while (RemoveNext())
        {
        }
    }

  private:
    Ptr<Scheduler> m_map = ObjectFactory("ns3::MapScheduler").Create<Scheduler>();
    Ptr<Scheduler> m_ours;
    uint32_t m_uid;
    uint64_t m_now = 0;
};

std::size_t
AllocatedBytes()
{
    const auto heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

} // namespace

TEST_CASE("ties come out in the order of their uids")
{
    Pair(4).Churn(3, 0);
}

TEST_CASE("a removed event never comes out, on any backend")
{
    for (const char* backend : {"radix", "calendar", "heap", "skiplist"})
    {
        Pair(4, backend).Churn(5, 2);
        Pair(4, backend).Churn(uint64_t{1} << 40, 3);
    }
}

TEST_CASE("a scheduler whose events were all removed is empty")
{
    Pair(4).Churn(1000, 4);
}

TEST_CASE("the order is Map's across a uid that wraps")
{
    Pair(UINT32_MAX - 20000).Churn(3, 1);
}

TEST_CASE("distant events that are removed take no memory for long")
{
    Pair pair(4);
    const std::size_t before = AllocatedBytes();
    for (uint64_t count = 0; count < 1000000; ++count)
    {
        if (count % 1000 == 0)
        {
            pair.Insert(count);
        }
        pair.Remove(pair.Insert(1000 + count * 7919 % 2000000));
    }
    // Had they been kept, they would take 48 MB.
    CHECK(AllocatedBytes() < before + 10000000);
    pair.Drain();
}

TEST_CASE("removing an event that is not pending aborts, where it could hide later removals")
{
    const auto removeAtTime = [](uint64_t time) {
        return Apart<uint32_t>([=] {
            std::signal(SIGABRT, SIG_DFL);
            const auto scheduler = ObjectFactory("ns3::SoonestScheduler").Create<Scheduler>();
            scheduler->Insert({nullptr, {10, 4, 0}});
            scheduler->Insert({nullptr, {20, 5, 0}});
            scheduler->Remove({nullptr, {time, 4, 0}});
            return scheduler->RemoveNext().key.m_uid;
        });
    };
    CHECK(removeAtTime(10) == 5);
    CHECK_THROWS(removeAtTime(9));
}
