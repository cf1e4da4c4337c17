#ifndef SOONEST_TRACE_H
#define SOONEST_TRACE_H

#include <ns3/scheduler.h>

#include <map>
#include <soonest.hpp>
#include <string>
#include <variant>

namespace ns3
{

/**
 * Records what schedulers are asked, by doing the same to an agenda that writes a trace.
 *
 * A trace lasts until the program exits, because a scheduler does not: ns-3 never destroys the last
 * one without Simulator::Destroy, and makes a new one at any use of the simulator after that, which
 * would overwrite the file.
 */
class SoonestTrace
{
  public:
    /** The trace in this file, which is created at the first call. Throws if it cannot be. */
    static SoonestTrace& Open(const std::string& path);

    explicit SoonestTrace(const std::string& path);

    void Inserted(const Scheduler::EventKey& key);
    void RemovedNext(const Scheduler::EventKey& key);
    void Removed(const Scheduler::EventKey& key);

  private:
    static std::map<std::string, SoonestTrace>& GetAll();
    static void FinishAll();

    /** Forgets an event's handle and returns it, or a stale one if there is no such event. */
    soonest::handle TakeHandle(const Scheduler::EventKey& key);

    soonest::agenda<std::monostate> m_agenda;
    std::multimap<Scheduler::EventKey, soonest::handle> m_handles;
};

} // namespace ns3

#endif
