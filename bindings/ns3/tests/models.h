// Network models for the tests and the benchmark. Each runs for so many simulated seconds, and
// returns the bytes that were received.

#ifndef SOONEST_MODELS_H
#define SOONEST_MODELS_H

#include <cstdint>

/** Twenty bulk transfers share a bottleneck, which drops packets. */
uint64_t RunTcp(double seconds);

/** Twenty steady senders share the same bottleneck. */
uint64_t RunUdp(double seconds);

/** Twenty stations of an ad hoc network contend for the air. */
uint64_t RunWifi(double seconds);

#endif
