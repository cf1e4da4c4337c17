// A time or a priority is taken as it was given, or not at all.

#include <doctest/doctest.h>

#include <atomic>
#include <chrono>
#include <soonest.hpp>

using namespace std::chrono_literals;

TEST_CASE("a number that does not fit is refused, and nothing changes") {
    const char* const cause = "a time or a priority does not fit its type";
    soonest::agenda<char> agenda;
    const auto name = agenda.add(5, 'a');
    CHECK_THROWS_WITH_AS(agenda.add(-1, 'b'), cause, soonest::error);
    CHECK_THROWS_AS(agenda.add_with_priority(1, -1, 'b'), soonest::error);
    CHECK_THROWS_AS(agenda.emplace(1, 1LL << 32, 'b'), soonest::error);
    CHECK_THROWS_AS(agenda.remove_due(-1), soonest::error);
    CHECK_THROWS_AS(agenda.reschedule(name, -1), soonest::error);
    CHECK_THROWS_AS(agenda.reschedule(name, 1, -1), soonest::error);
    CHECK_THROWS_AS(agenda.reschedule(name, 1, std::optional(-1)), soonest::error);
    CHECK((agenda.size() == 1 && agenda.at(name).time == 5));

    soonest::queue<char, std::int16_t> small;
    CHECK_THROWS_AS(small.add(40'000, 'b'), soonest::error);
    CHECK_THROWS_AS(small.add(UINT64_MAX, 'b'), soonest::error);
    small.add(-32'768, 'a');
    CHECK(small.remove_first()->time == -32'768);
}

TEST_CASE("whatever converts to a time without loss is one") {
    enum level { urgent = 2 };
    struct ticks {
        operator std::uint64_t() const { return 3; }
    };
    const std::atomic<int> now{4};

    soonest::queue<char> queue;
    queue.add(now, 'd');
    queue.add(ticks{}, 'c');
    queue.add_with_priority(true, urgent, 'b');
    queue.add({}, 'a');
    for (const char expected : {'a', 'b', 'c', 'd'})
        CHECK(queue.remove_first()->payload == expected);
}

TEST_CASE("a duration is a time, and a coarser one converts") {
    soonest::queue<char, std::chrono::nanoseconds> queue;
    queue.add(1ms, 'b');
    queue.add(-2s, 'a');
    CHECK(queue.remove_due(0s)->time == -2s);
    CHECK_FALSE(queue.remove_due(999'999ns));
    CHECK(queue.remove_first()->time == 1'000'000ns);

    soonest::queue<char, std::chrono::duration<std::uint64_t, std::nano>> never_negative;
    CHECK_THROWS_AS(never_negative.add(-1ms, 'a'), soonest::error);

    soonest::queue<char, std::chrono::duration<double>> seconds;
    seconds.add(250ms, 'a');
    CHECK(seconds.remove_first()->time.count() == 0.25);
}

TEST_CASE("a time point is a time") {
    const auto now = std::chrono::steady_clock::now();
    soonest::agenda<char, std::chrono::steady_clock::time_point> agenda;
    const auto name = agenda.add(now + 1h, 'a');
    CHECK(agenda.reschedule(name, now + 1s, 3));
    CHECK_FALSE(agenda.remove_due(now));
    CHECK(agenda.remove_first()->time == now + 1s);
}
