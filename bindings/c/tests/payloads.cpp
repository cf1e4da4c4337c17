// A C++ payload is destroyed exactly once, whatever happens to it.

#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <functional>
#include <memory>
#include <set>
#include <soonest.hpp>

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
    events.add_many({{4, 0, original}, {5, 0, original}});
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
    CHECK(tracked::alive.size() == 19);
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

TEST_CASE("a queue that was moved from is empty, and refuses a payload without leaking it") {
    soonest::queue<tracked> queue;
    queue.emplace(1, 0, 7);
    auto moved = std::move(queue);
    CHECK(queue.empty());
    CHECK_THROWS_AS(queue.emplace(1, 0, 8), soonest::error);
    CHECK(tracked::alive.size() == 1);

    queue = std::move(moved);
    CHECK(queue.remove_first()->payload.id == 7);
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
    CHECK(queue.peek()->payload == bytes);
    CHECK(queue.remove_first()->payload == bytes);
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
    struct alignas(128) wide {};
    soonest::queue<wide> queue;
    queue.add(1, {});
    CHECK(reinterpret_cast<std::uintptr_t>(&queue.peek()->payload) % 128 == 0);
}
