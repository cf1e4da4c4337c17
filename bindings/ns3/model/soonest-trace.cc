#include "soonest-trace.h"

#include <cstdlib>
#include <iostream>

namespace ns3
{

std::map<std::string, SoonestTrace>&
SoonestTrace::GetAll()
{
    // This is never destroyed, since a static object's destructor may still use the simulator.
    static auto* traces = new std::map<std::string, SoonestTrace>;
    return *traces;
}

SoonestTrace&
SoonestTrace::Open(const std::string& path)
{
    if (GetAll().empty())
    {
        std::atexit(FinishAll);
    }
    return GetAll().try_emplace(path, path).first->second;
}

void
SoonestTrace::FinishAll()
{
    for (auto& [path, trace] : GetAll())
    {
        try
        {
            trace.m_agenda.finish_trace();
        }
        catch (const soonest::error& error)
        {
            std::cerr << "SoonestScheduler: " << path << ": " << error.what() << std::endl;
        }
    }
}

SoonestTrace::SoonestTrace(const std::string& path)
    : m_agenda({.trace = path})
{
}

void
SoonestTrace::Inserted(const Scheduler::EventKey& key)
{
    m_handles.emplace(key, m_agenda.add_with_priority(key.m_ts, key.m_uid, {}));
}

void
SoonestTrace::RemovedNext(const Scheduler::EventKey& key)
{
    const soonest::handle handle = TakeHandle(key);
    const auto first = m_agenda.peek().value();
    if (first.time == key.m_ts && first.priority == key.m_uid)
    {
        m_agenda.remove_first();
    }
    else
    {
        // SetScheduler is moving the events to another scheduler that shares this trace.
        m_agenda.cancel(handle);
    }
}

void
SoonestTrace::Removed(const Scheduler::EventKey& key)
{
    m_agenda.cancel(TakeHandle(key));
}

soonest::handle
SoonestTrace::TakeHandle(const Scheduler::EventKey& key)
{
    const auto node = m_handles.extract(key);
    return node ? node.mapped() : soonest::handle{};
}

} // namespace ns3
