// A call centre whose callers give up if they wait too long. Each waiting caller has a timeout in
// the agenda, which is cancelled when an agent answers.

#include <cmath>
#include <deque>
#include <iostream>
#include <random>
#include <soonest.hpp>

enum class happening { call, hang_up, give_up };

int main() {
    constexpr int calls = 100'000;
    constexpr double minutes_between_calls = 1, minutes_of_talk = 4, minutes_of_patience = 5;

    std::mt19937 random(1);
    const auto exponential = [&](double mean) {
        return -mean * std::log((random() + 0.5) / 0x1p32);
    };

    soonest::agenda<happening, double> agenda;
    std::deque<soonest::handle> waiting;
    int idle_agents = 5, called = 0, served = 0, gave_up = 0;

    agenda.add(0, happening::call);
    while (const auto event = agenda.remove_first()) {
        const double now = event->time;
        switch (event->payload) {
            case happening::call:
                waiting.push_back(
                    agenda.add(now + exponential(minutes_of_patience), happening::give_up));
                if (++called < calls)
                    agenda.add(now + exponential(minutes_between_calls), happening::call);
                break;
            case happening::hang_up:
                ++idle_agents;
                break;
            case happening::give_up:
                ++gave_up;
                break;
        }
        // The handle of a caller who gave up is stale, so cancelling it finds nothing.
        for (; idle_agents > 0 && !waiting.empty(); waiting.pop_front()) {
            if (agenda.cancel(waiting.front())) {
                --idle_agents;
                ++served;
                agenda.add(now + exponential(minutes_of_talk), happening::hang_up);
            }
        }
    }
    std::cout << called << " calls: " << served << " served, " << gave_up << " gave up\n";
}
