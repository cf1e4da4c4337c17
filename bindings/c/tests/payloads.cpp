// A C++ payload is destroyed exactly once, whatever happens to it.

#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <functional>
#include <memory>
#include <set>
#include <soonest.hpp>
#include <string>

namespace {

/// Knows which of its kind are alive, and throws from the constructor that `fuse` counts down to.
struct tracked {
    struct blown {};

    static inline std::set<const tracked*> alive;
    static inline int fuse = 0;

    explicit tracked(int number) : id(number) {
        if (fuse > 0 && --fuse == 0) throw blown{};
        CHECK(alive.insert(this).second);
    }
    tracked(const tracked& other) : tracked(other.id) { CHECK(alive.count(&other) == 1); }
    ~tracked() { CHECK(alive.erase(this) == 1); }

    int id;
};

/// Runs a function when it is destroyed.
struct farewell {
    explicit farewell(std::function<void()> function) : action(std::move(function)) {}
    ~farewell() { action(); }

    std::function<void()> action;
};

/// Takes payloads in and out by every way that a queue and an agenda share.
template <class Container>
void use_every_way() {
    const tracked original(1);
    Container events;
    for (std::uint64_t time = 0; time < 20; ++time) events.emplace(time, 0, 2);
    events.add(3, original);
    events.add_many({{4, 0, original}});
    const std::vector<typename Container::event_type> batch{{5, 0, original}, {30, 0, original}};
    events.add_many(batch);
    events.erase_if([](const auto& event) { return event.time == 30; });
    // These stand outside of CHECK, which would catch what they throw.
    const int first = events.remove_first()->payload.id;
    const int due = events.remove_due(1)->payload.id;
    const int fifth = events.remove_many(3).back().payload.id;
    CHECK((first == 2 && due == 2 && fifth == 1));

    Container other;
    other.add(1, original);
    other.clear();
    other.add(1, original);
    other = std::move(events);
    CHECK(other.size() == 18);
    CHECK(tracked::alive.size() == 21);
}

}  // namespace

TEST_CASE_TEMPLATE("no payload is lost or destroyed twice, whichever constructor throws", Container,
                   soonest::queue<tracked>, soonest::agenda<tracked>) {
    int throws = 0;
    for (bool finished = false; !finished;) {
        tracked::fuse = throws + 1;
        try {
            use_every_way<Container>();
            finished = true;
        } catch (const tracked::blown&) {
            ++throws;
        }
        REQUIRE(tracked::alive.empty());
    }
    tracked::fuse = 0;
    CHECK(throws > 30);
}

TEST_CASE("an add whose constructor throws leaves the queue as it was") {
    soonest::queue<tracked> queue;
    queue.emplace(2, 0, 7);
    tracked::fuse = 1;
    CHECK_THROWS_AS(queue.emplace(1, 0, 8), tracked::blown);
    CHECK(queue.size() == 1);
    CHECK(queue.peek()->payload.id == 7);
}

TEST_CASE("a unique_ptr is owned until it is removed, cancelled or dropped") {
    {
        soonest::agenda<std::unique_ptr<tracked>> agenda;
        const auto first = agenda.add(1, std::make_unique<tracked>(1));
        agenda.add(2, std::make_unique<tracked>(2));
        agenda.add(3, std::make_unique<tracked>(3));
        agenda.add(4, nullptr);
        CHECK(agenda.at(first).payload->id == 1);
        CHECK(agenda.cancel(first)->payload->id == 1);
        CHECK(agenda.remove_first()->payload->id == 2);
        CHECK(tracked::alive.size() == 1);
    }
    CHECK(tracked::alive.empty());
}

TEST_CASE("a payload whose time is NaN stays with the caller") {
    soonest::queue<std::unique_ptr<int>, double> queue;
    auto payload = std::make_unique<int>(7);
    CHECK_THROWS_AS(queue.add(NAN, std::move(payload)), soonest::error);
    REQUIRE(payload);

    std::vector<decltype(queue)::event_type> batch;
    batch.push_back({1.0, 0, std::move(payload)});
    batch.push_back({NAN, 0, nullptr});
    CHECK_THROWS_AS(queue.add_many(std::move(batch)), soonest::error);
    CHECK(*batch.at(0).payload == 7);
    CHECK(queue.empty());
}

TEST_CASE_TEMPLATE("one that was moved from is empty, and can be used again", Container,
                   soonest::queue<tracked>, soonest::agenda<tracked>) {
    Container events;
    events.emplace(1, 0, 7);
    auto moved = std::move(events);
    CHECK((events.empty() && !events.peek() && !events.remove_first() && !events.remove_due(9)));
    CHECK(events.remove_many(3).empty());
    CHECK(events.erase_if([](const auto&) { return true; }) == 0);
    events.for_each([](const auto&) { FAIL("it has an event"); });
    events.clear();
    events.shrink_to_fit();
    events.finish_trace();

    events.emplace(1, 0, 8);
    CHECK(events.remove_first()->payload.id == 8);
    events = std::move(moved);
    CHECK(events.remove_first()->payload.id == 7);
}

TEST_CASE("a handle finds nothing in an agenda that was moved from") {
    soonest::agenda<int> agenda;
    const auto name = agenda.add(1, 7);
    const auto moved = std::move(agenda);
    CHECK((!agenda.contains(name) && !agenda.cancel(name) && !agenda.reschedule(name, 2)));
    CHECK(moved.contains(name));
}

TEST_CASE("a payload's destructor may use the agenda that is being destroyed") {
    int runs = 0;
    {
        soonest::agenda<std::shared_ptr<farewell>> agenda;
        const auto other = agenda.add(1, std::make_shared<farewell>([&] { ++runs; }));
        agenda.add(2, std::make_shared<farewell>([&, other] {
                       CHECK_FALSE(agenda.cancel(other));
                       agenda.add(3, std::make_shared<farewell>([&] { ++runs; }));
                   }));
    }
    CHECK(runs == 2);
}

TEST_CASE_TEMPLATE("plain payloads keep every byte, on both sides of the inline limit", Bytes,
                   std::array<char, 1>, std::array<char, 9>, std::array<char, 12>,
                   std::array<char, 13>) {
    Bytes bytes{};
    for (std::size_t index = 0; index < bytes.size(); ++index)
        bytes[index] = static_cast<char>(~index);
    soonest::queue<Bytes> queue;
    queue.add(1, bytes);
    const auto view = queue.peek();
    CHECK(queue.remove_first()->payload == bytes);
    queue.add(2, {});
    CHECK(view->payload == bytes);
}

TEST_CASE_TEMPLATE("clearing plain payloads leaves none", Container, soonest::queue<int>,
                   soonest::agenda<int>) {
    Container events;
    events.add(1, 7);
    events.clear();
    events.add(2, 8);
    CHECK(events.size() == 1);
    CHECK(events.remove_first()->payload == 8);
}

TEST_CASE("the pool uses a slot again") {
    soonest::queue<tracked> queue;
    queue.emplace(1, 0, 7);
    const void* slot = &queue.peek()->payload;
    queue.remove_first();
    queue.emplace(2, 0, 8);
    CHECK(&queue.peek()->payload == slot);
}

TEST_CASE("a payload in the pool keeps its alignment") {
    struct alignas(128) wide {
        std::string text;
    };
    soonest::queue<wide> queue;
    queue.add(1, {});
    CHECK(reinterpret_cast<std::uintptr_t>(&queue.peek()->payload) % 128 == 0);
}

TEST_CASE("shrinking frees the pool's empty blocks, and moves no payload") {
    soonest::agenda<tracked> agenda;
    for (int id = 0; id < 1000; ++id) agenda.emplace(id, 0, id);
    const auto last = agenda.emplace(1000, 0, 1000);
    const tracked* address = &agenda.at(last).payload;
    agenda.remove_many(1000);
    agenda.shrink_to_fit();
    CHECK(&agenda.at(last).payload == address);

    // The first five blocks had 496 slots, so the one that is left has 512.
    for (int id = 0; id < 511; ++id) {
        CHECK(std::abs(
                  reinterpret_cast<std::intptr_t>(&agenda.at(agenda.emplace(id, 0, id)).payload) -
                  reinterpret_cast<std::intptr_t>(address)) < 512 * 8);
    }
}

namespace {

struct node;

struct network {
    soonest::queue<node> queue;
    soonest::agenda<node> agenda;
};

struct node {
    int id;
    std::string name;
};

}  // namespace

TEST_CASE("a payload may be incomplete where its queue is declared, and an aggregate") {
    network net;
    net.queue.emplace(1, 0, 7, "router");
    net.agenda.emplace(1, 0, 8, "switch");
    CHECK(net.queue.peek()->payload.name == "router");
    CHECK(net.agenda.remove_first()->payload.id == 8);

    struct point {
        int x, y;
    };
    soonest::queue<point> points;
    points.emplace(1, 0, 3, 4);
    const auto [time, priority, payload] = *points.peek();
    CHECK((time == 1 && priority == 0 && payload.y == 4));
}
