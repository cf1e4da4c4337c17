// ns-3 reads NS_GLOBAL_VALUE as its core is loaded. The plug-in's type does not exist yet, so ns-3
// silently keeps its default scheduler. This reads the variable again, as the plug-in is loaded.

#include "soonest-scheduler.h"

#include <ns3/global-value.h>

#include <cstdlib>

namespace ns3
{

[[gnu::constructor]] static void
BindSchedulerFromEnvironment()
{
    const char* variable = std::getenv("NS_GLOBAL_VALUE");
    const std::string settings = ';' + std::string(variable ? variable : "") + ';';
    const TypeId type = SoonestScheduler::GetTypeId();
    if (settings.find(";SchedulerType=" + type.GetName() + ';') != std::string::npos)
    {
        GlobalValue::Bind("SchedulerType", TypeIdValue(type));
    }
}

} // namespace ns3
