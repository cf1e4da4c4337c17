// Whole simulations, under MapScheduler and under ours.

#include "apart.h"
#include "models.h"
#include "observer.h"

#include <doctest/doctest.h>
#include <ns3/config.h>
#include <ns3/simulator.h>
#include <ns3/string.h>
#include <race.hpp>

#include <fstream>

using namespace ns3;

namespace
{

const std::string MAP = "ns3::MapScheduler";
const std::string OURS = "ns3::SoonestScheduler";
const std::string TRACE = "observed.csv";

uint64_t
CountRows(const std::string& operation)
{
    std::ifstream file(TRACE);
    uint64_t count = 0;
    for (std::string row; std::getline(file, row);)
    {
        count += row.starts_with(operation + ',');
    }
    return count;
}

/** Runs a model under our scheduler, with a trace, and checks it against the expected run. */
void
CheckRun(const Model& model, const Observation& expected)
{
    std::remove(TRACE.c_str());
    const auto traced = [&] {
        Config::SetDefault(OURS + "::TraceFile", StringValue(TRACE));
        return model();
    };
    const Observation actual = Observe(traced, OURS);
    CHECK(expected.result > 0);
    CHECK(expected.events > 5000);
    CHECK(actual.result == expected.result);
    CHECK(actual.events == expected.events);
    CHECK(actual.order == expected.order);
}

/** Only our scheduler writes a trace, so one that has every event proves that ours was in use. */
void
CheckSameAsMap(const Model& model)
{
    const Observation expected = Observe(model, MAP);
    CheckRun(model, expected);
    CHECK(CountRows("remove") == expected.events);
}

/** Workers that wake on a few shared ticks. Each time, one restarts another's timeout. */
class Workers
{
  public:
    explicit Workers(void (*withdraw)(const EventId&))
        : m_withdraw(withdraw)
    {
    }

    /** Returns a checksum of all that happened, in order. */
    uint64_t Run()
    {
        for (uint32_t worker = 0; worker < COUNT; ++worker)
        {
            Simulator::ScheduleWithContext(worker, Time(0), &Workers::Wake, this);
        }
        Simulator::Stop(MicroSeconds(1000));
        Simulator::Run();
        return m_checksum;
    }

  private:
    static constexpr uint32_t COUNT = 50;

    void Note(uint64_t what)
    {
        bench::fold(m_checksum, what + uint64_t(Simulator::Now().GetTimeStep()));
    }

    void Wake()
    {
        Note(Simulator::GetContext());
        const uint64_t other = m_random() % COUNT;
        m_withdraw(m_timeouts[other]);
        m_timeouts[other] =
            Simulator::Schedule(MicroSeconds(m_random() % 8), &Workers::Note, this, other << 32);
        Simulator::Schedule(MicroSeconds(m_random() % 4), &Workers::Wake, this);
    }

    void (*m_withdraw)(const EventId&);
    EventId m_timeouts[COUNT];
    std::mt19937 m_random;
    uint64_t m_checksum = 0;
};

/** Starts under Map, and changes its scheduler four times as it runs. */
uint64_t
RunSwitching(const std::string& scheduler)
{
    SetObservedScheduler(MAP);
    uint64_t time = 0;
    for (const std::string& next : {scheduler, scheduler, MAP, scheduler})
    {
        Simulator::Schedule(MicroSeconds(time += 200), &SetObservedScheduler, next);
    }
    return Workers(Simulator::Remove).Run();
}

} // namespace

TEST_CASE("ties, with Cancel")
{
    CheckSameAsMap([] { return Workers(Simulator::Cancel).Run(); });
    CHECK(CountRows("cancel") == 0);
}

TEST_CASE("ties, with Remove, which a trace has as a cancel")
{
    CheckSameAsMap([] { return Workers(Simulator::Remove).Run(); });
    CHECK(CountRows("cancel") > 5000);
    CHECK(CountRows("add") == CountRows("remove") + CountRows("cancel"));
}

TEST_CASE("SetScheduler in mid-run: to ours, between two of ours, and back")
{
    const Observation expected = Observe([] { return RunSwitching(MAP); }, MAP);
    CheckRun([] { return RunSwitching(OURS); }, expected);
    // Ours had three fifths of the run.
    CHECK(double(CountRows("remove")) / double(expected.events) ==
          doctest::Approx(0.6).epsilon(0.03));
}

TEST_CASE("the real-time simulator")
{
    CheckSameAsMap([] {
        Config::SetGlobal("SimulatorImplementationType", StringValue("ns3::RealtimeSimulatorImpl"));
        return Workers(Simulator::Remove).Run();
    });
}

TEST_CASE("a TCP model")
{
    CheckSameAsMap([] { return RunTcp(0.4); });
}

TEST_CASE("a UDP model")
{
    CheckSameAsMap([] { return RunUdp(0.2); });
}

TEST_CASE("a Wi-Fi model")
{
    CheckSameAsMap([] { return RunWifi(0.3); });
}

TEST_CASE("a simulator that is used again after Destroy adds to the trace")
{
    CheckSameAsMap([] {
        const uint64_t first = Workers(Simulator::Cancel).Run();
        Simulator::Destroy();
        return first + Workers(Simulator::Remove).Run();
    });
}

TEST_CASE("a fork in mid-run leaves its parent's trace whole")
{
    CheckSameAsMap([] {
        Simulator::Schedule(MicroSeconds(300), [] {
            Apart<bool>([] {
                Simulator::Run();
                return true;
            });
        });
        return Workers(Simulator::Remove).Run();
    });
}
