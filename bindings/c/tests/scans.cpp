// Going through all the events, and keeping handles in collections.

#include <doctest/doctest.h>

#include <set>
#include <soonest.hpp>
#include <stdexcept>
#include <string>
#include <unordered_set>

TEST_CASE("an exception from a visitor or a predicate reaches the caller, and loses nothing else") {
    soonest::queue<std::string> queue;
    for (int time = 0; time < 10; ++time) queue.add(time, std::string(40, 'x'));
    int calls = 0;
    const auto fail_at_the_fourth = [&](const auto&) {
        if (++calls % 4 == 0) throw std::logic_error("the fourth");
        return true;
    };
    CHECK_THROWS_WITH(queue.for_each(fail_at_the_fourth), "the fourth");
    CHECK((calls == 4 && queue.size() == 10));
    CHECK_THROWS_WITH(queue.erase_if(fail_at_the_fourth), "the fourth");
    CHECK((calls == 8 && queue.size() == 7));
}

TEST_CASE("in C, the erased events are released once the queue is free for use") {
    struct state {
        soonest_queue* queue;
        std::size_t released, left;
    } seen{};
    REQUIRE(soonest_queue_new(nullptr, &seen.queue) == SOONEST_STATUS_OK);
    for (std::uint32_t tag = 0; tag < 9; ++tag) {
        const soonest_event event{{tag}, 0, tag, 0};
        soonest_queue_add(seen.queue, &event);
    }
    const auto is_odd = [](const soonest_event* event, void*) { return event->tag % 2 == 1; };
    const auto release = [](const soonest_event* event, void* context) {
        auto& own = *static_cast<state*>(context);
        own.released += event->tag;
        soonest_queue_size(own.queue, &own.left);
    };
    CHECK(soonest_queue_erase_if(seen.queue, is_odd, release, &seen) == SOONEST_STATUS_OK);
    CHECK((seen.released == 1 + 3 + 5 + 7 && seen.left == 5));
    soonest_queue_free(seen.queue);
}

TEST_CASE("handles hash, and sort as they were added") {
    soonest::agenda<int> agenda;
    const auto gone = agenda.add(9, 0), second = agenda.add(1, 1);
    agenda.cancel(gone);
    const auto third = agenda.add(5, 2);
    CHECK((gone < second && third > second && third >= third && gone <= third));
    CHECK(*std::set<soonest::handle>{third, gone, second}.begin() == gone);

    const std::unordered_set<soonest::handle> pending{second, third, second};
    CHECK((pending.size() == 2 && pending.count(third) == 1 && pending.count(gone) == 0));
    CHECK(std::hash<soonest::handle>{}(gone) != std::hash<soonest::handle>{}(third));
}
