// What a queue and an agenda have in common.

#ifndef SOONEST_CONTAINER_HPP
#define SOONEST_CONTAINER_HPP

#include <algorithm>
#include <cstdint>
#include <exception>
#include <optional>
#include <soonest/error.hpp>
#include <soonest/storage.hpp>
#include <soonest/time.hpp>
#include <string>
#include <utility>
#include <vector>

namespace soonest {

/// Orders events of equal time: the smaller number comes first.
using priority_type = std::uint32_t;

/// The priority of an event that is added without one.
inline constexpr priority_type lowest_priority = SOONEST_LOWEST_PRIORITY;

/// A payload, and when it is due.
template <class T, class Time = std::uint64_t>
struct event {
    Time time;
    priority_type priority;
    T payload;
};

/// What can be chosen for a new queue or agenda.
struct options {
    /// "radix", "calendar", "heap" or "skiplist". Empty means radix.
    std::string backend{};
    /// A file to record a trace in, gzip'd if its name ends in ".gz". Empty means none.
    std::string trace{};
    /// Says that a small payload starts with a pointer, which is worth prefetching. A payload that
    /// is a pointer or a `unique_ptr` is prefetched without this.
    bool prefetch = false;
};

namespace detail {

/// `Api` names the C type and its functions. Only the bodies of the members need a complete `T`.
template <class T, class Time, class Api>
class container {
    using times = time_traits<Time>;

public:
    using event_type = event<T, Time>;

    /// An event that is still pending. Its payload is a copy if that is trivially copyable, a raw
    /// pointer in place of a `unique_ptr`, and otherwise a `const T&`.
    struct view_type : event<typename storage<T>::view, Time> {};

    container() : container(options{}) {}
    explicit container(const options& chosen) { create(chosen); }

    /// One that was moved from is empty, and has the default options.
    container(container&& other) noexcept : raw_(std::exchange(other.raw_, nullptr)) {
        pool_.swap(other.pool_);
    }

    container& operator=(container&& other) noexcept {
        container taken(std::move(other));
        destroy_payloads();
        std::swap(raw_, taken.raw_);
        pool_.swap(taken.pool_);
        return *this;
    }

    [[nodiscard]] std::size_t size() const noexcept {
        std::size_t count = 0;
        if (raw_ != nullptr) Api::size(raw_, &count);
        return count;
    }

    [[nodiscard]] bool empty() const noexcept { return size() == 0; }

    /// Allocates the room for `additional` more events, though not for payloads in the pool.
    void reserve(std::size_t additional) { check(Api::reserve(ready(), additional)); }

    /// Gives back the memory that the present events do not need. No payload moves.
    void shrink_to_fit() {
        if (found(Api::shrink_to_fit(raw_))) pool_.shrink<T>();
    }

    /// The first event, left where it is.
    [[nodiscard]] std::optional<view_type> peek() const {
        soonest_event first;
        if (!found(Api::peek(raw_, &first))) return std::nullopt;
        return look(first);
    }

    /// Calls `visit` with a view of each event, in order. It must not remove any. O(n log n).
    template <class Visit>
    void for_each(Visit&& visit) const {
        const auto go_on = [&](const soonest_event& pending) {
            const view_type view = look(pending);
            visit(view);
            return true;
        };
        callback<decltype(go_on)> called{go_on};
        found(Api::for_each(raw_, called.call, &called));
        called.rethrow();
    }

    /// Removes the first event.
    std::optional<event_type> remove_first() {
        soonest_event first;
        if (!found(Api::remove_first(raw_, &first))) return std::nullopt;
        return take(first);
    }

    /// Removes the first event, if its time is `now` or earlier.
    std::optional<event_type> remove_due(exact<Time> now) {
        soonest_event first;
        if (!found(Api::remove_due(raw_, times::encode(now.value), &first))) return std::nullopt;
        return take(first);
    }

    /// Removes the first `count` events in order, or all if there are fewer.
    std::vector<event_type> remove_many(std::size_t count) {
        std::vector<soonest_event> batch((std::min)(count, size()));
        std::vector<event_type> events;
        events.reserve(batch.size());
        found(Api::remove_many(raw_, batch.data(), batch.size(), &count));
        auto next = batch.begin();
        try {
            while (next != batch.end()) events.push_back(take(*next++));
        } catch (...) {
            while (next != batch.end()) storage<T>::destroy(pool_, *next++);
            throw;
        }
        return events;
    }

    /// Removes each event for whose view `erase` returns true, and returns how many. It is asked
    /// once about each, in any order, and must not use the queue. If it throws, the events that it
    /// has not yet chosen stay. O(n).
    template <class Erase>
    std::size_t erase_if(Erase&& erase) {
        std::vector<soonest_event> erased;
        const auto choose = [&](const soonest_event& pending) {
            const view_type view = look(pending);
            if (!erase(view)) return false;
            erased.push_back(pending);
            return true;
        };
        callback<decltype(choose)> called{choose};
        found(Api::erase_if(raw_, called.call, nullptr, &called));
        for (const soonest_event& each : erased) storage<T>::destroy(pool_, each);
        called.rethrow();
        return erased.size();
    }

    /// Removes every event.
    void clear() { found(try_clear()); }

    /// Ends the trace, if there is one, and throws if any of it could not be written.
    void finish_trace() { found(Api::finish_trace(raw_)); }

protected:
    ~container() {
        destroy_payloads();
        Api::free(raw_);
    }

    /// Stores a payload, and has `add` give its event to the library.
    template <class Add, class... Args>
    void insert(Add add, Time time, priority_type priority, Args&&... args) {
        soonest_event added{times::encode(time), priority, 0, 0};
        auto* const queue = ready();
        storage<T>::store(pool_, added, std::forward<Args>(args)...);
        if (const soonest_status status = add(queue, added); status != SOONEST_STATUS_OK) {
            storage<T>::destroy(pool_, added);
            fail(status);
        }
    }

    /// As `insert`, for all of `events` or none. No payload is touched until every time is checked.
    /// They are moved from, unless the vector is const.
    template <class Add, class Events>
    void insert_many(Add add, Events& events) {
        std::vector<soonest_event> batch;
        batch.reserve(events.size());
        for (const auto& added : events) {
            batch.push_back({times::encode(added.time), added.priority, 0, 0});
        }
        std::size_t stored = 0;
        try {
            for (; stored < batch.size(); ++stored) {
                storage<T>::store(pool_, batch[stored], std::move(events[stored].payload));
            }
            check(add(ready(), batch));
        } catch (...) {
            while (stored > 0) storage<T>::destroy(pool_, batch[--stored]);
            throw;
        }
        if constexpr (!std::is_const_v<Events>) events.clear();
    }

    static view_type look(const soonest_event& pending) {
        return {{times::decode(pending.time), pending.priority, storage<T>::look(pending)}};
    }

    event_type take(const soonest_event& removed) {
        return {times::decode(removed.time), removed.priority, storage<T>::take(pool_, removed)};
    }

    typename Api::type* raw() const noexcept { return raw_; }

private:
    /// A function for the C library to call. An exception cannot pass through that, so it waits
    /// here, and the answer is false from then on.
    template <class Action>
    struct callback {
        static bool call(const soonest_event* pending, void* context) noexcept {
            auto& self = *static_cast<callback*>(context);
            try {
                return !self.thrown && self.action(*pending);
            } catch (...) {
                self.thrown = std::current_exception();
                return false;
            }
        }

        void rethrow() const {
            if (thrown) std::rethrow_exception(thrown);
        }

        Action& action;
        std::exception_ptr thrown{};
    };

    void create(const options& chosen) {
        const soonest_options raw{times::type, chosen.prefetch || storage<T>::holds_addresses,
                                  chosen.backend.c_str(), chosen.trace.c_str()};
        check(Api::create(&raw, &raw_));
    }

    /// The C library's queue, which one that was moved from must make anew.
    typename Api::type* ready() {
        if (raw_ == nullptr) create({});
        return raw_;
    }

    soonest_status try_clear() noexcept {
        const soonest_release destroy = [](const soonest_event* cleared, void* slots) {
            storage<T>::destroy(*static_cast<pool*>(slots), *cleared);
        };
        return Api::clear(raw_, storage<T>::needs_destroying ? destroy : nullptr, &pool_);
    }

    /// A payload's destructor may add another, so one round may not be enough.
    void destroy_payloads() noexcept {
        while (storage<T>::needs_destroying && !empty() && try_clear() == SOONEST_STATUS_OK) {
        }
    }

    typename Api::type* raw_ = nullptr;
    pool pool_;
};

}  // namespace detail
}  // namespace soonest

#endif
