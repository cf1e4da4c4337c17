// Prints the scheduler that ns-3 would use after Config::Reset.

#include <ns3/config.h>
#include <ns3/global-value.h>
#include <ns3/type-id.h>

#include <iostream>

int
main()
{
    ns3::Config::Reset();
    ns3::TypeIdValue scheduler;
    ns3::GlobalValue::GetValueByName("SchedulerType", scheduler);
    std::cout << scheduler.Get().GetName() << '\n';
}
