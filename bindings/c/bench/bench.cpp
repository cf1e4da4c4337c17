// Times soonest's C++ queue and agenda beside the standard library's and Boost's heaps.

#include <boost/heap/d_ary_heap.hpp>
#include <memory>
#include <queue>
#include <soonest.hpp>

#include "race.hpp"

namespace {

constexpr int rounds = 3;

/// A round turns the whole queue over, so that it includes all work that is amortized.
std::size_t steps_for(std::size_t size) {
    return std::max<std::size_t>(size, 500'000);
}

/// An entry of a heap. It has no sequence number, so the heaps are spared keeping ties in order.
template <class T>
struct entry {
    std::uint64_t time;
    /// A heap lends its top only as a constant, and this has to be moved out.
    mutable T payload;

    bool operator<(const entry& other) const { return time > other.time; }
};

template <class T, unsigned Arity, bool Mutable = false>
using boost_heap =
    boost::heap::d_ary_heap<entry<T>, boost::heap::arity<Arity>, boost::heap::mutable_<Mutable>>;

/// Gives a heap the calls of a soonest queue.
template <class Heap>
struct adapted {
    template <class T>
    auto add(std::uint64_t time, T payload) {
        return heap.emplace(typename Heap::value_type{time, std::move(payload)});
    }

    std::optional<typename Heap::value_type> remove_first() {
        typename Heap::value_type first{heap.top().time, std::move(heap.top().payload)};
        heap.pop();
        return first;
    }

    template <class Handle>
    void reschedule(Handle handle, std::uint64_t time) {
        (*handle).time = time;
        heap.update(handle);
    }

    Heap heap;
};

/// What a handler would read and write.
struct job {
    std::uint64_t due;
    std::uint64_t state[7];
};

/// Each payload knows the time that it is due, so that the checksum shows a payload that strays,
/// and yet does not depend on the order of ties.
std::uint64_t& due(std::uint64_t& payload) {
    return payload;
}
std::uint64_t& due(job& payload) {
    return payload.due;
}
std::uint64_t& due(std::unique_ptr<job>& payload) {
    return payload->due;
}

/// Fills a queue and runs it until it is in its steady state. The result times some more steps.
template <class Queue, class T>
std::function<bench::lap()> hold(std::size_t size) {
    const auto queue = std::make_shared<Queue>();
    bench::delays delays;
    for (std::size_t count = 0; count < size; ++count) {
        T payload{};
        if constexpr (!std::is_copy_constructible_v<T>) payload = std::make_unique<job>();
        const std::uint64_t time = due(payload) = delays.next();
        queue->add(time, std::move(payload));
    }
    auto run = [queue, delays, count = steps_for(size)]() mutable {
        std::uint64_t checksum = 0;
        const double time = bench::nanoseconds_of([&] {
            for (std::size_t step = 0; step < count; ++step) {
                auto event = queue->remove_first();
                bench::fold(checksum, due(event->payload));
                const std::uint64_t next = due(event->payload) = event->time + delays.next();
                queue->add(next, std::move(event->payload));
            }
        });
        return bench::lap{time / static_cast<double>(count), checksum};
    };
    run();
    run();
    return run;
}

template <class T>
void race_on_hold(const char* payload, std::initializer_list<std::size_t> sizes) {
    for (const std::size_t size : sizes) {
        bench::race(
            payload + (" | " + bench::grouped(size)), rounds,
            {hold<soonest::queue<T>, T>(size),
             hold<adapted<std::priority_queue<entry<T>>>, T>(size),
             hold<adapted<boost_heap<T, 4>>, T>(size), hold<adapted<boost_heap<T, 8>>, T>(size)});
    }
}

/// Each step fires the first timer and sets it again, and then moves another one.
template <class Agenda>
std::function<bench::lap()> timers(std::size_t size) {
    const auto agenda = std::make_shared<Agenda>();
    bench::delays delays;
    // The lowest 20 bits of a time are its timer's number, so no two timers tie.
    const auto time_of = [](std::uint64_t tick, std::uint64_t timer) { return tick << 20 | timer; };
    std::vector<decltype(agenda->add(0, std::uint64_t{}))> handles;
    for (std::uint64_t timer = 0; timer < size; ++timer) {
        handles.push_back(agenda->add(time_of(delays.next(), timer), timer));
    }
    auto run = [=, random = std::minstd_rand(), count = steps_for(size)]() mutable {
        std::uint64_t checksum = 0;
        const double time = bench::nanoseconds_of([&] {
            for (std::size_t step = 0; step < count; ++step) {
                const auto event = agenda->remove_first();
                const std::uint64_t now = event->time >> 20, fired = event->payload;
                const std::uint64_t moved = random() * handles.size() >> 31;
                bench::fold(checksum, event->time + fired);
                handles[fired] = agenda->add(time_of(now + delays.next(), fired), fired);
                agenda->reschedule(handles[moved], time_of(now + delays.next(), moved));
            }
        });
        return bench::lap{time / static_cast<double>(count), checksum};
    };
    run();
    return run;
}

}  // namespace

int main() {
    std::puts(
        R"(Each cell is the median of three rounds, in nanoseconds for a step. In brackets is how many times as
fast soonest is. The contenders take turns, and their checksums must agree after every round. The C++
is compiled with `-O3 -march=native`, and soonest is the static library as it is installed. Only
soonest keeps ties in order: the heaps compare one integer.

## Hold

A step removes the first event, reads and writes its payload, and adds it again an exponential delay
later. The queue is first run into its steady state.

| Payload | Events | `soonest::queue` | `std::priority_queue` | Boost `d_ary_heap`, 4 | Boost `d_ary_heap`, 8 |
|---|--:|--:|--:|--:|--:|)");
    race_on_hold<std::uint64_t>("8 bytes", {10, 100, 1'000, 100'000, 1'000'000});
    race_on_hold<std::unique_ptr<job>>("`unique_ptr` to 64 bytes", {1'000, 1'000'000});
    race_on_hold<job>("64 bytes", {1'000, 100'000});

    std::puts(R"(
## Timers

A step removes the first event, adds it again, and reschedules another that is chosen at random.

| Events | `soonest::agenda` | Boost mutable `d_ary_heap`, 4 | Boost mutable `d_ary_heap`, 8 |
|--:|--:|--:|--:|)");
    for (const std::size_t size : {10u, 1'000u, 100'000u}) {
        bench::race(bench::grouped(size), rounds,
                    {timers<soonest::agenda<std::uint64_t>>(size),
                     timers<adapted<boost_heap<std::uint64_t, 4, true>>>(size),
                     timers<adapted<boost_heap<std::uint64_t, 8, true>>>(size)});
    }
}
