// Bad input gets a status that names it, and changes nothing.

#include <doctest/doctest.h>

#include <cmath>
#include <soonest.hpp>
#include <string>
#include <thread>
#include <tuple>

namespace {

/// A queue and an agenda of doubles, each with one event that must still be there at the end.
struct one_event {
    one_event() {
        const soonest_options options{SOONEST_TIME_TYPE_F64, false, nullptr, nullptr};
        soonest_queue_new(&options, &queue);
        soonest_agenda_new(&options, &agenda);
        event.time.f64 = 2.5;
        soonest_queue_add(queue, &event);
        soonest_agenda_add(agenda, &event, &handle);
    }

    ~one_event() {
        soonest_event left[2];
        CHECK(soonest_queue_remove_many(queue, left, 2, &count) == SOONEST_STATUS_OK);
        CHECK((count == 1 && left[0].time.f64 == 2.5));
        CHECK(soonest_agenda_remove_many(agenda, left, 2, &count) == SOONEST_STATUS_OK);
        CHECK((count == 1 && left[0].time.f64 == 2.5));
        soonest_queue_free(queue);
        soonest_agenda_free(agenda);
    }

    soonest_queue* queue = nullptr;
    soonest_agenda* agenda = nullptr;
    soonest_event event{};
    soonest_handle handle{};
    std::size_t count = 0;
};

std::string last_error() {
    return soonest_last_error();
}

/// Makes each pointer among the arguments null in turn.
template <class... Parameters, class... Arguments>
void check_each_null(soonest_status (*function)(Parameters...), Arguments... arguments) {
    const bool is_pointer[] = {std::is_pointer_v<Arguments>...};
    for (std::size_t chosen = 0; chosen < sizeof...(Arguments); ++chosen) {
        if (!is_pointer[chosen]) continue;
        std::size_t index = 0;
        const auto spoil = [&](auto given) {
            return index++ == chosen ? decltype(given){} : given;
        };
        const std::tuple<Arguments...> spoilt{spoil(arguments)...};
        CAPTURE(chosen);
        CHECK(std::apply(function, spoilt) == SOONEST_STATUS_NULL_POINTER);
    }
}

}  // namespace

TEST_CASE_FIXTURE(one_event, "a null pointer is refused wherever one is needed") {
    const std::size_t one = 1;
    check_each_null(soonest_queue_size, queue, &count);
    check_each_null(soonest_queue_reserve, queue, one);
    check_each_null(soonest_queue_add, queue, &event);
    check_each_null(soonest_queue_add_many, queue, &event, one);
    check_each_null(soonest_queue_peek, queue, &event);
    check_each_null(soonest_queue_upcoming, queue, &event, one, &count);
    check_each_null(soonest_queue_remove_first, queue, &event);
    check_each_null(soonest_queue_remove_due, queue, event.time, &event);
    check_each_null(soonest_queue_remove_many, queue, &event, one, &count);
    check_each_null(soonest_queue_clear, queue, nullptr, nullptr);
    const soonest_predicate never = [](const soonest_event*, void*) { return false; };
    check_each_null(soonest_queue_for_each, queue, never, nullptr);
    check_each_null(soonest_queue_erase_if, queue, never, nullptr, nullptr);
    check_each_null(soonest_queue_shrink_to_fit, queue);
    check_each_null(soonest_queue_finish_trace, queue);

    check_each_null(soonest_agenda_size, agenda, &count);
    check_each_null(soonest_agenda_reserve, agenda, one);
    check_each_null(soonest_agenda_add, agenda, &event, &handle);
    check_each_null(soonest_agenda_add_many, agenda, &event, one, &handle);
    check_each_null(soonest_agenda_get, agenda, handle, &event);
    check_each_null(soonest_agenda_cancel, agenda, handle, nullptr);
    check_each_null(soonest_agenda_reschedule, agenda, handle, event.time, nullptr);
    check_each_null(soonest_agenda_peek, agenda, &event);
    check_each_null(soonest_agenda_remove_first, agenda, &event);
    check_each_null(soonest_agenda_remove_due, agenda, event.time, &event);
    check_each_null(soonest_agenda_remove_many, agenda, &event, one, &count);
    check_each_null(soonest_agenda_clear, agenda, nullptr, nullptr);
    check_each_null(soonest_agenda_for_each, agenda, never, nullptr);
    check_each_null(soonest_agenda_erase_if, agenda, never, nullptr, nullptr);
    check_each_null(soonest_agenda_shrink_to_fit, agenda);
    check_each_null(soonest_agenda_finish_trace, agenda);
    CHECK(last_error() == "`agenda` is a null pointer");

    CHECK(soonest_queue_new(nullptr, nullptr) == SOONEST_STATUS_NULL_POINTER);
    CHECK(soonest_agenda_new(nullptr, nullptr) == SOONEST_STATUS_NULL_POINTER);
    CHECK(soonest_queue_add_many(queue, nullptr, 0) == SOONEST_STATUS_OK);
    soonest_queue_free(nullptr);
    soonest_agenda_free(nullptr);
}

TEST_CASE_FIXTURE(one_event, "NaN is refused, and with it the whole of a batch") {
    soonest_event batch[] = {event, event};
    soonest_handle handles[2];
    soonest_event& bad = batch[1];
    bad.time.f64 = NAN;

    CHECK(soonest_queue_add(queue, &bad) == SOONEST_STATUS_NOT_A_NUMBER);
    CHECK(soonest_agenda_add(agenda, &bad, handles) == SOONEST_STATUS_NOT_A_NUMBER);
    CHECK(soonest_queue_remove_due(queue, bad.time, &event) == SOONEST_STATUS_NOT_A_NUMBER);
    CHECK(soonest_agenda_remove_due(agenda, bad.time, &event) == SOONEST_STATUS_NOT_A_NUMBER);
    CHECK(soonest_agenda_reschedule(agenda, handle, bad.time, nullptr) ==
          SOONEST_STATUS_NOT_A_NUMBER);
    CHECK(soonest_queue_add_many(queue, batch, 2) == SOONEST_STATUS_NOT_A_NUMBER);
    CHECK(soonest_agenda_add_many(agenda, batch, 2, handles) == SOONEST_STATUS_NOT_A_NUMBER);
    CHECK(last_error() == "the time of event 1 is not a number");
}

TEST_CASE_FIXTURE(one_event, "a handle that is spent, foreign or blank is stale") {
    soonest_handle spent;
    REQUIRE(soonest_agenda_add(agenda, &event, &spent) == SOONEST_STATUS_OK);
    REQUIRE(soonest_agenda_cancel(agenda, spent, nullptr) == SOONEST_STATUS_OK);
    const one_event other;

    for (auto stale :
         {spent, other.handle, soonest_handle{}, soonest_handle{UINT64_MAX, UINT64_MAX}}) {
        CHECK(stale != handle);
        CHECK(soonest_agenda_get(agenda, stale, &event) == SOONEST_STATUS_STALE_HANDLE);
        CHECK(soonest_agenda_cancel(agenda, stale, &event) == SOONEST_STATUS_STALE_HANDLE);
        CHECK(soonest_agenda_reschedule(agenda, stale, {}, nullptr) == SOONEST_STATUS_STALE_HANDLE);
    }
    CHECK_THROWS_WITH_AS((void)soonest::agenda<int>().at(spent),
                         "the handle's event is not pending in this agenda", soonest::error);
}

TEST_CASE_FIXTURE(one_event, "room for too many events is refused") {
    for (const std::size_t many : {SIZE_MAX, SIZE_MAX / 2}) {
        CHECK(soonest_queue_reserve(queue, many) == SOONEST_STATUS_NO_ROOM);
        CHECK(soonest_agenda_reserve(agenda, many) == SOONEST_STATUS_NO_ROOM);
    }
    CHECK(soonest_queue_reserve(queue, 1000) == SOONEST_STATUS_OK);
    CHECK(soonest_agenda_reserve(agenda, 1000) == SOONEST_STATUS_OK);
}

TEST_CASE_FIXTURE(one_event, "bad options give a null queue and say what is wrong") {
    soonest_queue* made = queue;
    soonest_options options{SOONEST_TIME_TYPE_U64, false, "splay", nullptr};
    CHECK(soonest_queue_new(&options, &made) == SOONEST_STATUS_UNKNOWN_BACKEND);
    CHECK(last_error() ==
          "unknown backend \"splay\"; this program has: radix calendar heap skiplist");
    CHECK(made == nullptr);

    options.backend = "\xff";
    CHECK(soonest_queue_new(&options, &made) == SOONEST_STATUS_UNKNOWN_BACKEND);

    options = {3, false, nullptr, nullptr};
    CHECK(soonest_queue_new(&options, &made) == SOONEST_STATUS_UNKNOWN_TIME_TYPE);
    CHECK(last_error() == "unknown time type 3");
}

TEST_CASE("each thread has its own last error") {
    soonest_queue_finish_trace(nullptr);
    std::string seen = "nothing yet";
    std::thread([&] { seen = last_error(); }).join();
    CHECK(seen == "");
    CHECK(last_error() == "`queue` is a null pointer");
}

TEST_CASE("an exception carries the status") {
    try {
        soonest::agenda<int> agenda(soonest::options{"splay"});
        FAIL("an unknown backend was accepted");
    } catch (const soonest::error& error) {
        CHECK(error.status() == SOONEST_STATUS_UNKNOWN_BACKEND);
    }
}
