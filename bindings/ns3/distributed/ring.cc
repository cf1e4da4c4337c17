// A ring of nodes that pass packets to their neighbours. Pairs of nodes alternate between the
// ranks, so half of the links cross from one to another. Each node prints a checksum of all that it
// saw. The program knows nothing of soonest.

#include <ns3/command-line.h>
#include <ns3/mpi-interface.h>
#include <ns3/node.h>
#include <ns3/packet.h>
#include <ns3/point-to-point-helper.h>
#include <ns3/simulator.h>
#include <ns3/string.h>

#include <deque>
#include <iostream>
#include <random>

using namespace ns3;

/** Holds each packet for a while and sends it on, and notices when none has come for long. */
class Relay
{
  public:
    explicit Relay(Ptr<Node> node)
        : m_node(node),
          m_random(node->GetId())
    {
        for (uint32_t side : {0u, 1u})
        {
            node->GetDevice(side)->SetReceiveCallback(MakeCallback(&Relay::Receive, this));
        }
        for (uint32_t size = 100; size < 120; ++size)
        {
            Simulator::ScheduleWithContext(node->GetId(), NextDelay(), &Relay::Send, this, size);
        }
    }

    void Print() const
    {
        std::cout << "node " + std::to_string(m_node->GetId()) + ": " + std::to_string(m_received) +
                         " packets, checksum " + std::to_string(m_checksum) + '\n'
                  << std::flush;
    }

  private:
    Time NextDelay()
    {
        return NanoSeconds(m_random() % 5000000);
    }

    void Note(uint64_t what)
    {
        m_checksum = m_checksum * 31 + what + uint64_t(Simulator::Now().GetTimeStep());
    }

    void Send(uint32_t size)
    {
        Note(size);
        const Ptr<NetDevice> device = m_node->GetDevice(m_random() % 2);
        device->Send(Create<Packet>(size), device->GetBroadcast(), 0x0800);
    }

    bool Receive(Ptr<NetDevice>, Ptr<const Packet> packet, uint16_t, const Address&)
    {
        ++m_received;
        Simulator::Remove(m_silence);
        m_silence = Simulator::Schedule(MicroSeconds(400), &Relay::Note, this, 0);
        // These two tie, and the checksum depends on their order.
        const Time delay = NextDelay();
        Simulator::Schedule(delay, &Relay::Note, this, m_received);
        Simulator::Schedule(delay, &Relay::Send, this, packet->GetSize());
        return true;
    }

    Ptr<Node> m_node;
    std::mt19937 m_random;
    EventId m_silence;
    uint64_t m_received = 0;
    uint64_t m_checksum = 0;
};

int
main(int argc, char* argv[])
{
    CommandLine().Parse(argc, argv);
    MpiInterface::Enable(&argc, &argv);

    constexpr uint32_t count = 16;
    NodeContainer nodes;
    for (uint32_t index = 0; index < count; ++index)
    {
        nodes.Create(1, index / 2 % MpiInterface::GetSize());
    }
    PointToPointHelper link;
    link.SetDeviceAttribute("DataRate", StringValue("1Gbps"));
    link.SetChannelAttribute("Delay", StringValue("1ms"));
    for (uint32_t index = 0; index < count; ++index)
    {
        link.Install(nodes.Get(index), nodes.Get((index + 1) % count));
    }

    std::deque<Relay> relays;
    for (uint32_t index = 0; index < count; ++index)
    {
        if (nodes.Get(index)->GetSystemId() == MpiInterface::GetSystemId())
        {
            relays.emplace_back(nodes.Get(index));
        }
    }
    Simulator::Stop(Seconds(0.25));
    Simulator::Run();

    for (const Relay& relay : relays)
    {
        relay.Print();
    }
    Simulator::Destroy();
    MpiInterface::Disable();
}
