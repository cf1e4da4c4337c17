#include "models.h"

#include <ns3/bulk-send-helper.h>
#include <ns3/double.h>
#include <ns3/internet-stack-helper.h>
#include <ns3/ipv4-address-helper.h>
#include <ns3/ipv4-global-routing-helper.h>
#include <ns3/mobility-helper.h>
#include <ns3/on-off-helper.h>
#include <ns3/packet-sink-helper.h>
#include <ns3/packet-sink.h>
#include <ns3/point-to-point-helper.h>
#include <ns3/string.h>
#include <ns3/yans-wifi-helper.h>

using namespace ns3;

namespace
{

constexpr uint16_t PORT = 9;
const std::string TCP = "ns3::TcpSocketFactory";
const std::string UDP = "ns3::UdpSocketFactory";

/** Senders that reach one receiver through a router. */
struct Bottleneck
{
    Bottleneck()
    {
        NodeContainer core(2);
        receiver = core.Get(1);
        senders.Create(20);
        InternetStackHelper().InstallAll();

        PointToPointHelper link;
        link.SetDeviceAttribute("DataRate", StringValue("100Mbps"));
        link.SetChannelAttribute("Delay", StringValue("10ms"));
        Ipv4AddressHelper addresses("10.0.0.0", "255.255.255.0");
        address = addresses.Assign(link.Install(core)).GetAddress(1);
        for (uint32_t index = 0; index < senders.GetN(); ++index)
        {
            addresses.NewNetwork();
            addresses.Assign(link.Install(senders.Get(index), core.Get(0)));
        }
        Ipv4GlobalRoutingHelper::PopulateRoutingTables();
    }

    NodeContainer senders;
    Ptr<Node> receiver;
    Ipv4Address address;
};

void
SendSteadily(const NodeContainer& senders, Ipv4Address address, const std::string& rate)
{
    OnOffHelper source(UDP, InetSocketAddress(address, PORT));
    source.SetConstantRate(DataRate(rate));
    for (uint32_t index = 0; index < senders.GetN(); ++index)
    {
        source.Install(senders.Get(index)).Start(MicroSeconds(index * 700));
    }
}

uint64_t
Receive(Ptr<Node> receiver, const std::string& protocol, double seconds)
{
    PacketSinkHelper helper(protocol, InetSocketAddress(Ipv4Address::GetAny(), PORT));
    const auto sink = DynamicCast<PacketSink>(helper.Install(receiver).Get(0));
    Simulator::Stop(Seconds(seconds));
    Simulator::Run();
    return sink->GetTotalRx();
}

} // namespace

uint64_t
RunTcp(double seconds)
{
    const Bottleneck network;
    BulkSendHelper(TCP, InetSocketAddress(network.address, PORT)).Install(network.senders);
    return Receive(network.receiver, TCP, seconds);
}

uint64_t
RunUdp(double seconds)
{
    const Bottleneck network;
    SendSteadily(network.senders, network.address, "4500kbps");
    return Receive(network.receiver, UDP, seconds);
}

uint64_t
RunWifi(double seconds)
{
    const NodeContainer receiver(1);
    const NodeContainer senders(19);
    const NodeContainer stations(receiver, senders);

    MobilityHelper mobility;
    mobility.SetPositionAllocator("ns3::UniformDiscPositionAllocator", "rho", DoubleValue(10));
    mobility.Install(stations);

    YansWifiPhyHelper phy;
    phy.SetChannel(YansWifiChannelHelper::Default().Create());
    WifiMacHelper mac;
    mac.SetType("ns3::AdhocWifiMac");
    WifiHelper wifi;
    wifi.SetStandard(WIFI_STANDARD_80211a);
    const NetDeviceContainer devices = wifi.Install(phy, mac, stations);

    InternetStackHelper().Install(stations);
    const auto interfaces = Ipv4AddressHelper("10.0.0.0", "255.255.255.0").Assign(devices);
    SendSteadily(senders, interfaces.GetAddress(0), "500kbps");
    return Receive(receiver.Get(0), UDP, seconds);
}
