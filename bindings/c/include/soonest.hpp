// soonest for C++17: fast event queues. Events come out by time, then by priority, then in the
// order of adding.
//
// The members that `queue` and `agenda` share are in soonest/container.hpp. Whatever soonest
// refuses throws `soonest::error`.

#ifndef SOONEST_HPP
#define SOONEST_HPP

#include <soonest.h>

#include <functional>
#include <soonest/container.hpp>

namespace soonest {
namespace detail {

struct queue_api {
    using type = soonest_queue;
    static constexpr auto create = soonest_queue_new;
    static constexpr auto free = soonest_queue_free;
    static constexpr auto size = soonest_queue_size;
    static constexpr auto reserve = soonest_queue_reserve;
    static constexpr auto peek = soonest_queue_peek;
    static constexpr auto remove_first = soonest_queue_remove_first;
    static constexpr auto remove_due = soonest_queue_remove_due;
    static constexpr auto remove_many = soonest_queue_remove_many;
    static constexpr auto clear = soonest_queue_clear;
    static constexpr auto for_each = soonest_queue_for_each;
    static constexpr auto erase_if = soonest_queue_erase_if;
    static constexpr auto shrink_to_fit = soonest_queue_shrink_to_fit;
    static constexpr auto finish_trace = soonest_queue_finish_trace;
};

struct agenda_api {
    using type = soonest_agenda;
    static constexpr auto create = soonest_agenda_new;
    static constexpr auto free = soonest_agenda_free;
    static constexpr auto size = soonest_agenda_size;
    static constexpr auto reserve = soonest_agenda_reserve;
    static constexpr auto peek = soonest_agenda_peek;
    static constexpr auto remove_first = soonest_agenda_remove_first;
    static constexpr auto remove_due = soonest_agenda_remove_due;
    static constexpr auto remove_many = soonest_agenda_remove_many;
    static constexpr auto clear = soonest_agenda_clear;
    static constexpr auto for_each = soonest_agenda_for_each;
    static constexpr auto erase_if = soonest_agenda_erase_if;
    static constexpr auto shrink_to_fit = soonest_agenda_shrink_to_fit;
    static constexpr auto finish_trace = soonest_agenda_finish_trace;
};

}  // namespace detail

/// A priority queue of events with payloads of type `T`.
template <class T, class Time = std::uint64_t>
class queue : public detail::container<T, Time, detail::queue_api> {
public:
    using queue::container::container;

    /// Adds an event at the lowest priority, so after all others of its time.
    template <class U = T>
    void add(detail::exact<Time> time, U&& payload) {
        add_with_priority(time, lowest_priority, std::forward<U>(payload));
    }

    /// Adds an event, after all others of its time and priority.
    template <class U = T>
    void add_with_priority(detail::exact<Time> time, detail::exact<priority_type> priority,
                           U&& payload) {
        static_assert(std::is_convertible_v<U, T>, "the payload is not of the queue's type");
        emplace(time, priority, std::forward<U>(payload));
    }

    /// As `add_with_priority`, with a payload that is constructed from `args`.
    template <class... Args>
    void emplace(detail::exact<Time> time, detail::exact<priority_type> priority, Args&&... args) {
        const auto add = [](auto* raw, const auto& added) {
            return soonest_queue_add(raw, &added);
        };
        this->insert(add, time.value, priority.value, std::forward<Args>(args)...);
    }

    /// Adds all of the events in turn, or none. If a time is NaN, `events` is left as it was.
    void add_many(std::vector<event<T, Time>>&& events) { add_all(events); }

    /// The same, with copies of the payloads.
    void add_many(const std::vector<event<T, Time>>& events) { add_all(events); }

private:
    template <class Events>
    void add_all(Events& events) {
        const auto add = [](auto* raw, const auto& batch) {
            return soonest_queue_add_many(raw, batch.data(), batch.size());
        };
        this->insert_many(add, events);
    }
};

/// Names one event of one agenda, until it is removed or cancelled. After that it is stale for
/// good, as is `handle{}`. Handles can be hashed, and sort as they were added, up to 2^32 adds.
using handle = soonest_handle;

/// A queue whose events can be looked up, moved and cancelled by a handle.
template <class T, class Time = std::uint64_t>
class agenda : public detail::container<T, Time, detail::agenda_api> {
public:
    using agenda::container::container;

    /// As `queue::add`, and returns the event's handle.
    template <class U = T>
    handle add(detail::exact<Time> time, U&& payload) {
        return add_with_priority(time, lowest_priority, std::forward<U>(payload));
    }

    /// As `queue::add_with_priority`, and returns the event's handle.
    template <class U = T>
    handle add_with_priority(detail::exact<Time> time, detail::exact<priority_type> priority,
                             U&& payload) {
        static_assert(std::is_convertible_v<U, T>, "the payload is not of the agenda's type");
        return emplace(time, priority, std::forward<U>(payload));
    }

    /// As `queue::emplace`, and returns the event's handle.
    template <class... Args>
    handle emplace(detail::exact<Time> time, detail::exact<priority_type> priority,
                   Args&&... args) {
        handle name;
        const auto add = [&](auto* raw, const auto& added) {
            return soonest_agenda_add(raw, &added, &name);
        };
        this->insert(add, time.value, priority.value, std::forward<Args>(args)...);
        return name;
    }

    /// As `queue::add_many`, and returns the events' handles.
    std::vector<handle> add_many(std::vector<event<T, Time>>&& events) { return add_all(events); }
    std::vector<handle> add_many(const std::vector<event<T, Time>>& events) {
        return add_all(events);
    }

    /// Whether the handle's event is pending.
    [[nodiscard]] bool contains(handle name) const {
        soonest_event pending;
        return detail::found(soonest_agenda_get(this->raw(), name, &pending));
    }

    /// The handle's event. Throws if the handle is stale.
    [[nodiscard]] typename agenda::view_type at(handle name) const {
        soonest_event pending;
        if (!detail::found(soonest_agenda_get(this->raw(), name, &pending)))
            detail::refuse(SOONEST_STATUS_STALE_HANDLE,
                           "the handle's event is not pending in this agenda");
        return this->look(pending);
    }

    /// Cancels the handle's event and gives it back, or nothing if the handle is stale.
    std::optional<event<T, Time>> cancel(handle name) {
        soonest_event cancelled;
        if (!detail::found(soonest_agenda_cancel(this->raw(), name, &cancelled)))
            return std::nullopt;
        return this->take(cancelled);
    }

    /// Moves the handle's event to `time`, where it goes last among its ties, and says whether it
    /// was pending. It keeps its handle, and its priority unless another is given.
    bool reschedule(handle name, detail::exact<Time> time,
                    std::optional<detail::exact<priority_type>> priority = std::nullopt) {
        const soonest_time encoded = detail::time_traits<Time>::encode(time.value);
        const priority_type* changed = priority ? &priority->value : nullptr;
        return detail::found(soonest_agenda_reschedule(this->raw(), name, encoded, changed));
    }

private:
    template <class Events>
    std::vector<handle> add_all(Events& events) {
        std::vector<handle> names(events.size());
        const auto add = [&](auto* raw, const auto& batch) {
            return soonest_agenda_add_many(raw, batch.data(), batch.size(), names.data());
        };
        this->insert_many(add, events);
        return names;
    }
};

}  // namespace soonest

inline bool operator==(const soonest_handle& left, const soonest_handle& right) noexcept {
    return left.low == right.low && left.high == right.high;
}

inline bool operator!=(const soonest_handle& left, const soonest_handle& right) noexcept {
    return !(left == right);
}

inline bool operator<(const soonest_handle& left, const soonest_handle& right) noexcept {
    return left.low != right.low ? left.low < right.low : left.high < right.high;
}

inline bool operator>(const soonest_handle& left, const soonest_handle& right) noexcept {
    return right < left;
}

inline bool operator<=(const soonest_handle& left, const soonest_handle& right) noexcept {
    return !(right < left);
}

inline bool operator>=(const soonest_handle& left, const soonest_handle& right) noexcept {
    return !(left < right);
}

template <>
struct std::hash<soonest_handle> {
    /// The upper half of `low` counts the agenda's adds, so it alone tells its handles apart.
    std::size_t operator()(const soonest_handle& name) const noexcept {
        return static_cast<std::size_t>(name.low >> 32 ^ name.high);
    }
};

#endif
