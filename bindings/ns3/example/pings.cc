// An ordinary ns-3 program, which knows nothing of soonest. Hosts ping a server and wait for its
// reply, and give up when that is late.

#include <ns3/command-line.h>
#include <ns3/random-variable-stream.h>
#include <ns3/simulator.h>

#include <iostream>

using namespace ns3;

struct Pings
{
    void Send()
    {
        const EventId reply =
            Simulator::Schedule(Seconds(roundTrip->GetValue(0.1, 0)), &Pings::Answer, this);
        Simulator::Schedule(Seconds(0.3), &Pings::GiveUp, this, reply);
    }

    void Answer()
    {
        ++answered;
        Send();
    }

    void GiveUp(EventId reply)
    {
        if (!reply.IsExpired())
        {
            Simulator::Remove(reply);
            ++lost;
            Send();
        }
    }

    Ptr<ExponentialRandomVariable> roundTrip = CreateObject<ExponentialRandomVariable>();
    uint64_t answered = 0;
    uint64_t lost = 0;
};

int
main(int argc, char* argv[])
{
    uint32_t hosts = 1000;
    CommandLine commandLine;
    commandLine.AddValue("hosts", "The number of hosts", hosts);
    commandLine.Parse(argc, argv);

    Pings pings;
    for (uint32_t host = 0; host < hosts; ++host)
    {
        pings.Send();
    }
    Simulator::Stop(Seconds(2));
    Simulator::Run();

    std::cout << pings.answered << " answered, " << pings.lost << " lost, "
              << Simulator::GetEventCount() << " events\n";
}
