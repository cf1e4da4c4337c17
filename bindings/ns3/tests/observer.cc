#include "observer.h"

#include "apart.h"

#include <ns3/config.h>
#include <ns3/object-factory.h>
#include <ns3/scheduler.h>
#include <ns3/simulator.h>
#include <ns3/string.h>
#include <race.hpp>

#include <csignal>
#include <sys/time.h>

using namespace ns3;

namespace
{

Observation g_observation;
std::string g_scheduler;

volatile std::sig_atomic_t g_isInScheduler;
/** How many samples fell outside the scheduler, and how many inside. */
volatile std::sig_atomic_t g_samples[2];

struct InScheduler
{
    InScheduler()
    {
        g_isInScheduler = true;
    }

    ~InScheduler()
    {
        g_isInScheduler = false;
    }
};

/** Passes every call on to a scheduler of the type `g_scheduler`. */
class Observer : public Scheduler
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = TypeId("Observer").SetParent<Scheduler>().AddConstructor<Observer>();
        return tid;
    }

    void Insert(const Event& event) override
    {
        InScheduler scope;
        m_inner->Insert(event);
    }

    bool IsEmpty() const override
    {
        InScheduler scope;
        return m_inner->IsEmpty();
    }

    Event PeekNext() const override
    {
        InScheduler scope;
        return m_inner->PeekNext();
    }

    Event RemoveNext() override
    {
        const Event next = (InScheduler(), m_inner->RemoveNext());
        ++g_observation.events;
        bench::fold(g_observation.order, next.key.m_ts);
        bench::fold(g_observation.order, uint64_t{next.key.m_uid} << 32 | next.key.m_context);
        return next;
    }

    void Remove(const Event& event) override
    {
        InScheduler scope;
        m_inner->Remove(event);
    }

  private:
    Ptr<Scheduler> m_inner = ObjectFactory(g_scheduler).Create<Scheduler>();
};

void
StartSampling()
{
    std::signal(SIGALRM, [](int) { g_samples[g_isInScheduler] = g_samples[g_isInScheduler] + 1; });
    const timeval period{.tv_sec = 0, .tv_usec = 250};
    const itimerval timer{period, period};
    setitimer(ITIMER_REAL, &timer, nullptr);
}

Observation
ObserveHere(const Model& model, const std::string& scheduler)
{
    g_scheduler = scheduler;
    Config::SetGlobal("SchedulerType", TypeIdValue(Observer::GetTypeId()));
    StartSampling();
    g_observation.nanoseconds = bench::nanoseconds_of([&] { g_observation.result = model(); });
    g_observation.share = double(g_samples[true]) / std::max(g_samples[false] + g_samples[true], 1);
    Simulator::Destroy();
    return g_observation;
}

} // namespace

void
SetObservedScheduler(const std::string& scheduler)
{
    g_scheduler = scheduler;
    Simulator::SetScheduler(ObjectFactory("Observer"));
}

Observation
Observe(const Model& model, const std::string& scheduler)
{
    return Apart<Observation>([&] { return ObserveHere(model, scheduler); });
}
