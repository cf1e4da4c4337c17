// Times SoonestScheduler beside ns-3's own schedulers, through the simulator.

#include "apart.h"
#include "models.h"
#include "observer.h"

#include <ns3/object-factory.h>
#include <ns3/simulator.h>
#include <race.hpp>

#include <cmath>

using namespace ns3;

namespace
{

constexpr std::size_t STEPS = 300000;
const std::string OURS = "ns3::SoonestScheduler";
const std::string MAP = "ns3::MapScheduler";
const std::string PRIORITY_QUEUE = "ns3::PriorityQueueScheduler";

/** Events that each schedule their successor. */
class Workload
{
  public:
    /** With a way to withdraw events, each has a timeout too, and the delays are few and tie. */
    Workload(std::size_t size, void (*withdraw)(const EventId&))
        : m_size(size),
          m_withdraw(withdraw),
          m_timeouts(withdraw ? size : 0)
    {
    }

    bench::lap Run(const std::string& scheduler)
    {
        Simulator::SetScheduler(ObjectFactory(scheduler));
        // Until its first run, ns-3 keeps a set of every Time.
        Simulator::Run();
        for (std::size_t id = 0; id < m_size; ++id)
        {
            Simulator::Schedule(NextDelay(), &Workload::Step, this, id);
        }
        RunFor(std::max(m_size * (m_withdraw ? 5 : 1), STEPS / 3));
        const double nanoseconds = bench::nanoseconds_of([&] { RunFor(STEPS); });
        m_timeouts.clear();
        Simulator::Destroy();
        return {nanoseconds / STEPS, m_checksum};
    }

  private:
    void RunFor(std::size_t steps)
    {
        m_stepsLeft = steps;
        Simulator::Run();
    }

    Time NextDelay()
    {
        return TimeStep(m_withdraw ? m_delays.next() % 10 : m_delays.next());
    }

    void Step(std::size_t id)
    {
        bench::fold(m_checksum, id);
        Simulator::Schedule(NextDelay(), &Workload::Step, this, id);
        if (m_withdraw)
        {
            m_withdraw(m_timeouts[id]);
            m_timeouts[id] = Simulator::Schedule(TimeStep(20), &Workload::Step, this, id);
        }
        if (--m_stepsLeft == 0)
        {
            Simulator::Stop();
        }
    }

    std::size_t m_size;
    void (*m_withdraw)(const EventId&);
    std::vector<EventId> m_timeouts;
    bench::delays m_delays;
    std::size_t m_stepsLeft = 0;
    uint64_t m_checksum = 0;
};

void
Race(std::size_t size, void (*withdraw)(const EventId&), const std::vector<std::string>& schedulers)
{
    std::vector<std::function<bench::lap()>> contenders;
    for (const std::string& scheduler : schedulers)
    {
        // A process of its own gives each a heap that no other has churned.
        contenders.push_back([=] {
            return Apart<bench::lap>([=] { return Workload(size, withdraw).Run(scheduler); });
        });
    }
    bench::race(bench::grouped(size), 3, contenders);
}

/** The two times differ by less than the machine's noise, so this takes the least of many. */
void
RaceModel(const char* name, const Model& model)
{
    constexpr int rounds = 11;
    double milliseconds[] = {INFINITY, INFINITY};
    double percents[] = {0, 0};
    uint64_t events = 0;
    for (int round = 0; round < rounds; ++round)
    {
        const Observation runs[] = {Observe(model, MAP), Observe(model, OURS)};
        if (runs[0].order != runs[1].order || runs[0].result != runs[1].result)
        {
            throw std::runtime_error(std::string("the answers differ on ") + name);
        }
        events = runs[0].events;
        for (int index : {0, 1})
        {
            milliseconds[index] = std::min(milliseconds[index], runs[index].nanoseconds / 1e6);
            percents[index] += runs[index].share * 100 / rounds;
        }
    }
    std::printf("| %s | %s | %.0f | %.0f | **%.2f** | %.1f%% | %.1f%% |\n",
                name,
                bench::grouped(events).c_str(),
                milliseconds[0],
                milliseconds[1],
                milliseconds[0] / milliseconds[1],
                percents[0],
                percents[1]);
}

} // namespace

int
main()
{
    std::puts(
        R"(The schedulers take turns, each in a new process, and a checksum of the order of the events must agree
after every round. Nanoseconds are the median of three rounds.

## Hold

Each event schedules another, an exponential delay later, and does nothing else. The figures are
nanoseconds for an event through `Simulator`, in the steady state. In brackets is how many times as
fast soonest is. Map is ns-3's default, and PriorityQueue is its fastest here.

| Pending events | Soonest | Map | PriorityQueue |
|--:|--:|--:|--:|)");
    for (std::size_t size : {10u, 1000u, 100000u, 1000000u})
    {
        Race(size, nullptr, {OURS, MAP, PRIORITY_QUEUE});
    }

    std::puts(R"(
## Ties, with `Cancel`

The delays are the whole numbers from 0 to 9. Each event also cancels its timeout and schedules another.

| Timeouts | Soonest | Map | PriorityQueue |
|--:|--:|--:|--:|)");
    for (std::size_t size : {1000u, 100000u})
    {
        Race(size, Simulator::Cancel, {OURS, MAP, PRIORITY_QUEUE});
    }

    std::puts(R"(
## Ties, with `Remove`

The same, but the timeout is removed. PriorityQueue is left out, since it searches all events for it.

| Timeouts | Soonest | Map |
|--:|--:|--:|)");
    for (std::size_t size : {1000u, 100000u})
    {
        Race(size, Simulator::Remove, {OURS, MAP});
    }

    std::puts(R"(
## Network models

These are the [models of the tests](../bindings/ns3/tests/models.h), with their setup. A time is the
least of eleven rounds. The scheduler's share is the part of all samples, one every 250 µs, that fall
inside its calls.

| Model | Events | Milliseconds with Map | With soonest | Times as fast | Map's share | Soonest's share |
|---|--:|--:|--:|--:|--:|--:|)");
    RaceModel("TCP", [] { return RunTcp(0.5); });
    RaceModel("UDP", [] { return RunUdp(0.7); });
    RaceModel("Wi-Fi", [] { return RunWifi(0.5); });
}
