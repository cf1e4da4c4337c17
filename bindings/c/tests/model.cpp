// Random operations, on soonest and on a std::map that has the promised order by construction.

#include <doctest/doctest.h>

#include <limits>
#include <map>
#include <random>
#include <soonest.hpp>
#include <string>
#include <tuple>
#include <vector>

namespace {

template <class Container>
class trial {
    using event = typename Container::event_type;
    using payload = decltype(event::payload);
    using time = decltype(event::time);
    /// A time, a priority, and a count of the adds before.
    using rank = std::tuple<time, soonest::priority_type, std::size_t>;

    static constexpr bool is_agenda = std::is_same_v<Container, soonest::agenda<payload, time>>;

public:
    explicit trial(const char* backend) : subject_(soonest::options{backend}) {}

    /// Grows to thousands of events, and shrinks to none.
    void run() {
        for (int step = 0; step < 12'000; ++step) {
            const bool growing = step < 9'000;
            below(10) < (growing ? 7u : 1u) ? add() : remove();
            if constexpr (is_agenda) use_a_handle();
            if (step % 1'000 == 999) scan();
            REQUIRE(subject_.size() == model_.size());
        }
        while (!model_.empty()) expect_first(subject_.remove_first());
        CHECK_FALSE(subject_.peek());
        CHECK_FALSE(subject_.remove_first());
    }

private:
    std::size_t below(std::size_t limit) { return random_() % limit; }

    time random_time() {
        using limits = std::numeric_limits<time>;
        if (below(50) == 0) return below(2) == 0 ? limits::lowest() : limits::max();
        // Few enough to tie often. Half are negative, or for an unsigned type near its end.
        return static_cast<time>(static_cast<int>(below(400)) - 200) / time{2};
    }

    soonest::priority_type random_priority() {
        return below(2) == 0 ? soonest::lowest_priority : static_cast<unsigned>(below(3));
    }

    static payload payload_of(std::size_t id) {
        if constexpr (std::is_same_v<payload, std::string>) {
            return "a string too long to be stored in place, number " + std::to_string(id);
        } else {
            return id * 0x9E37'79B9'7F4A'7C15;
        }
    }

    event next_event() {
        const rank place{random_time(), random_priority(), adds_++};
        model_[place] = ranks_.size();
        ranks_.push_back(place);
        return {std::get<0>(place), std::get<1>(place), payload_of(ranks_.size() - 1)};
    }

    void add() {
        if (below(4) == 0) {
            std::vector<event> batch;
            for (std::size_t left = below(6); left > 0; --left) batch.push_back(next_event());
            if constexpr (is_agenda) {
                for (auto name : subject_.add_many(std::move(batch))) handles_.push_back(name);
            } else {
                subject_.add_many(std::move(batch));
            }
        } else if constexpr (is_agenda) {
            const event added = next_event();
            handles_.push_back(
                subject_.add_with_priority(added.time, added.priority, added.payload));
        } else {
            const event added = next_event();
            subject_.add_with_priority(added.time, added.priority, added.payload);
        }
    }

    template <class Event>
    void expect(const Event& actual, const rank& place) const {
        REQUIRE(actual.time == std::get<0>(place));
        REQUIRE(actual.priority == std::get<1>(place));
        REQUIRE(actual.payload == payload_of(model_.at(place)));
    }

    void expect_first(const std::optional<event>& removed) {
        REQUIRE(removed);
        expect(*removed, model_.begin()->first);
        model_.erase(model_.begin());
    }

    void remove() {
        if (model_.empty()) return;
        expect(subject_.peek().value(), model_.begin()->first);
        if (below(2) == 0) {
            expect_first(subject_.remove_first());
        } else if (below(2) == 0) {
            const std::size_t wanted = below(5);
            const auto batch = subject_.remove_many(wanted);
            REQUIRE(batch.size() == std::min(wanted, model_.size()));
            for (const event& removed : batch) expect_first(removed);
        } else if (const time now = random_time(); std::get<0>(model_.begin()->first) <= now) {
            expect_first(subject_.remove_due(now));
        } else {
            REQUIRE_FALSE(subject_.remove_due(now));
        }
    }

    void scan() {
        const time limit = random_time();
        const auto is_chosen = [&](time due, soonest::priority_type priority) {
            return due < limit && priority == 1;
        };
        const std::size_t before = model_.size();
        for (auto next = model_.begin(); next != model_.end();) {
            const auto& [due, priority, adds] = next->first;
            next = is_chosen(due, priority) ? model_.erase(next) : std::next(next);
        }
        const auto erase = [&](const auto& each) { return is_chosen(each.time, each.priority); };
        REQUIRE(subject_.erase_if(erase) == before - model_.size());
        subject_.shrink_to_fit();

        auto next = model_.begin();
        subject_.for_each([&](const auto& each) { expect(each, next++->first); });
        REQUIRE(next == model_.end());
    }

    /// Takes any handle that was ever given out, so many are stale.
    void use_a_handle() {
        if (handles_.empty()) return;
        const std::size_t id = below(handles_.size());
        const soonest::handle name = handles_[id];
        rank& place = ranks_[id];
        const bool pending = model_.count(place) == 1;
        REQUIRE(subject_.contains(name) == pending);
        if (pending) expect(subject_.at(name), place);

        if (below(3) == 0) {
            const auto cancelled = subject_.cancel(name);
            REQUIRE(cancelled.has_value() == pending);
            if (pending) expect(*cancelled, place);
            model_.erase(place);
            return;
        }
        const time moved = random_time();
        const bool keeps_priority = below(2) == 0;
        const auto priority = keeps_priority ? std::get<1>(place) : random_priority();
        const auto given = keeps_priority ? std::nullopt : std::optional(priority);
        REQUIRE(subject_.reschedule(name, moved, given) == pending);
        if (model_.erase(place) == 1) {
            place = {moved, priority, adds_++};
            model_[place] = id;
        }
    }

    Container subject_;
    std::mt19937_64 random_{1};
    std::size_t adds_ = 0;
    /// The id of each pending event. An id is an index of the two vectors.
    std::map<rank, std::size_t> model_;
    std::vector<rank> ranks_;
    std::vector<soonest::handle> handles_;
};

}  // namespace

TEST_CASE_TEMPLATE("every backend agrees with the model", Container, soonest::queue<std::uint64_t>,
                   soonest::queue<std::string, double>,
                   soonest::agenda<std::uint64_t, std::int64_t>,
                   soonest::agenda<std::string, float>) {
    for (const char* backend : {"radix", "calendar", "heap", "skiplist"}) {
        CAPTURE(std::string(backend));
        trial<Container>(backend).run();
    }
}

TEST_CASE("the upcoming events are the next to be removed") {
    soonest_queue* queue = nullptr;
    REQUIRE(soonest_queue_new(nullptr, &queue) == SOONEST_STATUS_OK);
    for (std::uint32_t id = 0; id < 1000; ++id) {
        const soonest_event event{{id * 7919u % 1000}, 0, id, id};
        REQUIRE(soonest_queue_add(queue, &event) == SOONEST_STATUS_OK);
    }
    for (std::uint64_t time = 0; time < 1000;) {
        soonest_event upcoming[8], removed;
        std::size_t count = 0;
        REQUIRE(soonest_queue_upcoming(queue, upcoming, 8, &count) == SOONEST_STATUS_OK);
        REQUIRE(count > 0);
        for (std::size_t index = 0; index < count; ++index) {
            REQUIRE(soonest_queue_remove_first(queue, &removed) == SOONEST_STATUS_OK);
            CHECK(upcoming[index].time.u64 == time++);
            CHECK(upcoming[index].tag == removed.tag);
        }
    }
    soonest_queue_free(queue);
}
