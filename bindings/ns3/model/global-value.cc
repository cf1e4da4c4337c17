// ns-3 reads NS_GLOBAL_VALUE as its core is loaded. The plug-in's type does not exist yet, so ns-3
// silently keeps its default scheduler. This has it read the variable again, as the plug-in is
// loaded. GlobalValue::Bind would not do, since Config::Reset undoes that.

#include "soonest-scheduler.h"

#include <ns3/global-value.h>

namespace ns3
{

static void ReadEnvironment(GlobalValue& value);

/** The method is private, but C++ lets an explicit instantiation name any member. */
template <void (GlobalValue::*method)()>
struct EnvironmentReader
{
    friend void ReadEnvironment(GlobalValue& value)
    {
        (value.*method)();
    }
};

template struct EnvironmentReader<&GlobalValue::InitializeFromEnv>;

[[gnu::constructor]] static void
ChooseSchedulerFromEnvironment()
{
    SoonestScheduler::GetTypeId();
    for (auto value = GlobalValue::Begin(); value != GlobalValue::End(); ++value)
    {
        if ((*value)->GetName() == "SchedulerType")
        {
            ReadEnvironment(**value);
        }
    }
}

} // namespace ns3
