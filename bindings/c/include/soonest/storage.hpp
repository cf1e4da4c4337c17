// Where a payload is while its event is pending.
//
// The library moves events as plain bytes, and each has twelve to spare. A payload goes there if it
// can, and otherwise into the pool, where it stays put. Each kind of storage has:
//
//   store(pool, event, args...)   Constructs a payload for the event.
//   look(event)                   Gives a `view` of it, and leaves it stored.
//   take(pool, event)             Moves it out. It is no longer stored, even if that throws.
//   destroy(pool, event)          Destroys it. Its destructor may use the queue.

#ifndef SOONEST_STORAGE_HPP
#define SOONEST_STORAGE_HPP

#include <soonest.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <soonest/pool.hpp>
#include <type_traits>
#include <utility>

namespace soonest::detail {

/// Whether a copy of a payload is only a copy of its bytes.
template <class T>
inline constexpr bool is_plain =
    std::is_trivially_copyable_v<T>&& std::is_trivially_copy_constructible_v<T>;

/// Makes a payload by its constructor or, if it is an aggregate, from its members.
template <class T, class... Args>
T make(Args&&... args) {
    if constexpr (sizeof...(Args) == 1 && std::is_constructible_v<T, Args...>) {
        return static_cast<T>((std::forward<Args>(args), ...));
    } else if constexpr (std::is_constructible_v<T, Args...>) {
        return T(std::forward<Args>(args)...);
    } else {
        return T{std::forward<Args>(args)...};
    }
}

template <class T>
T* address_in(const soonest_event& event) noexcept {
    return reinterpret_cast<T*>(static_cast<std::uintptr_t>(event.payload));
}

/// For a small, plain payload. The first eight bytes are the event's payload, and the rest its tag.
template <class T>
struct inline_storage {
    using view = T;
    static constexpr bool holds_addresses = std::is_pointer_v<T>;
    static constexpr bool needs_destroying = false;
    static constexpr std::size_t head = (std::min)(sizeof(T), sizeof(soonest_event::payload));

    template <class... Args>
    static void store(pool&, soonest_event& event, Args&&... args) {
        const T payload = make<T>(std::forward<Args>(args)...);
        const auto* bytes = reinterpret_cast<const unsigned char*>(std::addressof(payload));
        std::memcpy(&event.payload, bytes, head);
        std::memcpy(&event.tag, bytes + head, sizeof(T) - head);
    }

    static T look(const soonest_event& event) noexcept {
        alignas(T) unsigned char bytes[sizeof(T)];
        std::memcpy(bytes, &event.payload, head);
        std::memcpy(bytes + head, &event.tag, sizeof(T) - head);
        return *std::launder(reinterpret_cast<const T*>(bytes));
    }

    static T take(pool&, const soonest_event& event) noexcept { return look(event); }
    static void destroy(pool&, const soonest_event&) noexcept {}
};

/// For a `unique_ptr`, whose pointer the event holds meanwhile.
template <class T>
struct owning_storage {
    using view = typename T::element_type*;
    static constexpr bool holds_addresses = true;
    static constexpr bool needs_destroying = true;

    template <class... Args>
    static void store(pool&, soonest_event& event, Args&&... args) {
        event.payload = reinterpret_cast<std::uintptr_t>(T(std::forward<Args>(args)...).release());
    }

    static view look(const soonest_event& event) noexcept {
        return address_in<typename T::element_type>(event);
    }

    static T take(pool&, const soonest_event& event) noexcept { return T(look(event)); }
    static void destroy(pool& slots, const soonest_event& event) noexcept { take(slots, event); }
};

/// For all other payloads.
template <class T>
struct pool_storage {
    /// A plain payload is shown as a copy whatever its size, so that adding a member to it changes
    /// nothing about how long a view of it lasts.
    using view = std::conditional_t<is_plain<T>, T, const T&>;
    static constexpr bool holds_addresses = true;
    static constexpr bool needs_destroying = true;

    template <class... Args>
    static void store(pool& slots, soonest_event& event, Args&&... args) {
        void* slot = slots.occupy<T>();
        try {
            ::new (slot) T(make<T>(std::forward<Args>(args)...));
        } catch (...) {
            slots.vacate<T>(slot);
            throw;
        }
        event.payload = reinterpret_cast<std::uintptr_t>(slot);
    }

    static view look(const soonest_event& event) noexcept { return *address_in<T>(event); }

    static T take(pool& slots, const soonest_event& event) {
        const auto destroy_it = [&](const soonest_event* taken) { destroy(slots, *taken); };
        const std::unique_ptr<const soonest_event, decltype(destroy_it)> guard(&event, destroy_it);
        return std::move(*address_in<T>(event));
    }

    static void destroy(pool& slots, const soonest_event& event) noexcept {
        address_in<T>(event)->~T();
        slots.vacate<T>(address_in<void>(event));
    }
};

template <class T>
struct choose_storage {
    static constexpr bool is_small =
        sizeof(T) <= sizeof(soonest_event::payload) + sizeof(soonest_event::tag);

    using type = std::conditional_t<is_small && is_plain<T>, inline_storage<T>, pool_storage<T>>;
};

template <class T>
struct choose_storage<std::unique_ptr<T>> {
    using type = owning_storage<std::unique_ptr<T>>;
};

template <class T>
using storage = typename choose_storage<T>::type;

}  // namespace soonest::detail

#endif
