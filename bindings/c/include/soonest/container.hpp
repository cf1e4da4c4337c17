// What a queue and an agenda have in common.

#ifndef SOONEST_CONTAINER_HPP
#define SOONEST_CONTAINER_HPP

#include <algorithm>
#include <cstdint>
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

/// `Api` names the C type and its functions.
template <class T, class Time, class Api>
class container {
    using times = time_traits<Time>;

public:
    using event_type = event<T, Time>;
    /// An event that is still pending. Its payload is a copy if that is small and plain, a raw
    /// pointer in place of a `unique_ptr`, and otherwise a `const T&`.
    using view_type = event<typename storage<T>::view, Time>;

    container() : container(options{}) {}

    explicit container(const options& chosen) {
        const soonest_options raw{times::type, chosen.prefetch || storage<T>::holds_addresses,
                                  chosen.backend.c_str(), chosen.trace.c_str()};
        check(Api::create(&raw, &raw_));
    }

    /// One that was moved from is empty, and refuses events until another is assigned to it.
    container(container&& other) noexcept
        : raw_(std::exchange(other.raw_, nullptr)), storage_(std::move(other.storage_)) {}

    container& operator=(container&& other) noexcept {
        container taken(std::move(other));
        destroy_payloads();
        std::swap(raw_, taken.raw_);
        std::swap(storage_, taken.storage_);
        return *this;
    }

    [[nodiscard]] std::size_t size() const noexcept {
        std::size_t count = 0;
        if (raw_ != nullptr) Api::size(raw_, &count);
        return count;
    }

    [[nodiscard]] bool empty() const noexcept { return size() == 0; }

    /// Allocates the room for `additional` more events, though not for payloads in the pool.
    void reserve(std::size_t additional) { check(Api::reserve(raw_, additional)); }

    /// The first event, left where it is.
    [[nodiscard]] std::optional<view_type> peek() const {
        soonest_event first;
        if (!found(Api::peek(raw_, &first))) return std::nullopt;
        return look(first);
    }

    /// Removes the first event.
    std::optional<event_type> remove_first() {
        soonest_event first;
        if (!found(Api::remove_first(raw_, &first))) return std::nullopt;
        return take(first);
    }

    /// Removes the first event, if its time is `now` or earlier.
    std::optional<event_type> remove_due(Time now) {
        soonest_event first;
        if (!found(Api::remove_due(raw_, times::encode(now), &first))) return std::nullopt;
        return take(first);
    }

    /// Removes the first `count` events in order, or all if there are fewer.
    std::vector<event_type> remove_many(std::size_t count) {
        std::vector<soonest_event> batch(std::min(count, size()));
        std::vector<event_type> events;
        events.reserve(batch.size());
        check(Api::remove_many(raw_, batch.data(), batch.size(), &count));
        auto next = batch.begin();
        try {
            while (next != batch.end()) events.push_back(take(*next++));
        } catch (...) {
            while (next != batch.end()) storage_.destroy(*next++);
            throw;
        }
        return events;
    }

    /// Removes every event.
    void clear() { check(try_clear()); }

    /// Ends the trace, if there is one, and throws if any of it could not be written.
    void finish_trace() { check(Api::finish_trace(raw_)); }

protected:
    ~container() {
        destroy_payloads();
        Api::free(raw_);
    }

    /// Stores a payload, and has `add` give its event to the library.
    template <class Add, class... Args>
    void insert(Add add, Time time, priority_type priority, Args&&... args) {
        soonest_event added{times::encode(time), priority, 0, 0};
        storage_.store(added, std::forward<Args>(args)...);
        if (const soonest_status status = add(added); status != SOONEST_STATUS_OK) {
            storage_.destroy(added);
            fail(status);
        }
    }

    /// As `insert`, for all of `events` or none. No payload is touched until every time is checked.
    template <class Add>
    void insert_many(Add add, std::vector<event_type>& events) {
        std::vector<soonest_event> batch;
        batch.reserve(events.size());
        for (const auto& added : events) {
            batch.push_back({times::encode(added.time), added.priority, 0, 0});
        }
        std::size_t stored = 0;
        try {
            for (; stored < batch.size(); ++stored) {
                storage_.store(batch[stored], std::move(events[stored].payload));
            }
            check(add(batch));
        } catch (...) {
            while (stored > 0) storage_.destroy(batch[--stored]);
            throw;
        }
        events.clear();
    }

    view_type look(const soonest_event& pending) const {
        return {times::decode(pending.time), pending.priority, storage_.look(pending)};
    }

    event_type take(const soonest_event& removed) {
        return {times::decode(removed.time), removed.priority, storage_.take(removed)};
    }

    typename Api::type* raw() const noexcept { return raw_; }

private:
    soonest_status try_clear() noexcept {
        const soonest_release destroy = [](const soonest_event* cleared, void* context) {
            static_cast<storage<T>*>(context)->destroy(*cleared);
        };
        return Api::clear(raw_, storage<T>::needs_destroying ? destroy : nullptr, &storage_);
    }

    /// A payload's destructor may add another, so one round may not be enough.
    void destroy_payloads() noexcept {
        while (storage<T>::needs_destroying && !empty() && try_clear() == SOONEST_STATUS_OK) {
        }
    }

    typename Api::type* raw_ = nullptr;
    storage<T> storage_;
};

}  // namespace detail
}  // namespace soonest

#endif
