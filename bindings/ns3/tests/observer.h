// Runs a model under a scheduler, and watches what the scheduler does.

#ifndef SOONEST_OBSERVER_H
#define SOONEST_OBSERVER_H

#include <cstdint>
#include <functional>
#include <string>

/** Sets a simulation up and runs it. Returns a result that only a working model gives. */
using Model = std::function<uint64_t()>;

struct Observation
{
    /** What the model returned. */
    uint64_t result;
    /** The number of events that came out of the scheduler. */
    uint64_t events;
    /** A checksum of their timestamps, uids and contexts, in order. */
    uint64_t order;
    double nanoseconds;
    /** The part of that time which was spent in the scheduler, by sampling. */
    double share;
};

/** Runs each model in a process of its own, since ns-3's random streams cannot be rewound. */
Observation Observe(const Model& model, const std::string& scheduler);

/** For a model that changes its scheduler as it runs. */
void SetObservedScheduler(const std::string& scheduler);

#endif
