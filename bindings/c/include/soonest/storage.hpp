// Where a payload is while its event is pending.
//
// The library moves events as plain bytes, and each has twelve to spare. A payload goes there if it
// can, and otherwise into a pool, where it stays put. Each kind of storage has:
//
//   store(event, args...)   Constructs a payload for the event.
//   look(event)             Gives a `view` of it, and leaves it stored.
//   take(event)             Moves it out. It is no longer stored, even if that throws.
//   destroy(event)          Destroys it. Its destructor may use the queue.

#ifndef SOONEST_STORAGE_HPP
#define SOONEST_STORAGE_HPP

#include <soonest.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

namespace soonest::detail {

template <class T>
T* address_in(const soonest_event& event) noexcept {
    return reinterpret_cast<T*>(static_cast<std::uintptr_t>(event.payload));
}

/// For a small payload that is only bytes. The first eight are the event's payload, and the rest
/// its tag.
template <class T>
class inline_storage {
public:
    using view = T;
    static constexpr bool holds_addresses = std::is_pointer_v<T>;
    static constexpr bool needs_destroying = false;

    template <class... Args>
    void store(soonest_event& event, Args&&... args) {
        const T payload(std::forward<Args>(args)...);
        const auto* bytes = reinterpret_cast<const unsigned char*>(std::addressof(payload));
        std::memcpy(&event.payload, bytes, head);
        std::memcpy(&event.tag, bytes + head, sizeof(T) - head);
    }

    T look(const soonest_event& event) const noexcept {
        alignas(T) unsigned char bytes[sizeof(T)];
        std::memcpy(bytes, &event.payload, head);
        std::memcpy(bytes + head, &event.tag, sizeof(T) - head);
        return *std::launder(reinterpret_cast<const T*>(bytes));
    }

    T take(const soonest_event& event) noexcept { return look(event); }
    void destroy(const soonest_event&) noexcept {}

private:
    static constexpr std::size_t head = std::min(sizeof(T), sizeof(soonest_event::payload));
};

/// For a `unique_ptr`, whose pointer the event holds meanwhile.
template <class T>
class owning_storage {
public:
    using view = typename T::element_type*;
    static constexpr bool holds_addresses = true;
    static constexpr bool needs_destroying = true;

    template <class... Args>
    void store(soonest_event& event, Args&&... args) {
        event.payload = reinterpret_cast<std::uintptr_t>(T(std::forward<Args>(args)...).release());
    }

    view look(const soonest_event& event) const noexcept {
        return address_in<typename T::element_type>(event);
    }

    T take(const soonest_event& event) noexcept { return T(look(event)); }
    void destroy(const soonest_event& event) noexcept { take(event); }
};

/// For all other payloads. It allocates blocks of doubling size, and reuses their slots.
template <class T>
class pool_storage {
public:
    using view = const T&;
    static constexpr bool holds_addresses = true;
    static constexpr bool needs_destroying = true;

    pool_storage() = default;
    pool_storage(pool_storage&& other) noexcept
        : blocks_(std::move(other.blocks_)), vacant_(std::exchange(other.vacant_, nullptr)) {}
    pool_storage& operator=(pool_storage&& other) noexcept {
        blocks_.swap(other.blocks_);
        std::swap(vacant_, other.vacant_);
        return *this;
    }

    template <class... Args>
    void store(soonest_event& event, Args&&... args) {
        if (vacant_ == nullptr) grow();
        slot* place = std::exchange(vacant_, vacant_->next_vacant);
        try {
            ::new (static_cast<void*>(std::addressof(place->payload)))
                T(std::forward<Args>(args)...);
        } catch (...) {
            vacate(place);
            throw;
        }
        event.payload = reinterpret_cast<std::uintptr_t>(place);
    }

    view look(const soonest_event& event) const noexcept {
        return address_in<slot>(event)->payload;
    }

    T take(const soonest_event& event) {
        const auto destroy_it = [this](const soonest_event* taken) { destroy(*taken); };
        const std::unique_ptr<const soonest_event, decltype(destroy_it)> guard(&event, destroy_it);
        return std::move(address_in<slot>(event)->payload);
    }

    void destroy(const soonest_event& event) noexcept {
        slot* place = address_in<slot>(event);
        place->payload.~T();
        vacate(place);
    }

private:
    union slot {
        slot() {}
        ~slot() {}

        T payload;
        slot* next_vacant;
    };

    void vacate(slot* place) noexcept { place->next_vacant = std::exchange(vacant_, place); }

    void grow() {
        // Blocks stop doubling at 16,384 slots, so that little of the last one is spare.
        const std::size_t size = std::size_t{16} << std::min<std::size_t>(blocks_.size(), 10);
        blocks_.push_back(std::make_unique<slot[]>(size));
        for (std::size_t index = size; index-- > 0;) vacate(&blocks_.back()[index]);
    }

    std::vector<std::unique_ptr<slot[]>> blocks_;
    slot* vacant_ = nullptr;
};

template <class T>
struct choose_storage {
    static constexpr bool is_small_and_plain =
        std::is_trivially_copyable_v<T> && std::is_trivially_copy_constructible_v<T> &&
        sizeof(T) <= sizeof(soonest_event::payload) + sizeof(soonest_event::tag);

    using type = std::conditional_t<is_small_and_plain, inline_storage<T>, pool_storage<T>>;
};

template <class T>
struct choose_storage<std::unique_ptr<T>> {
    using type = owning_storage<std::unique_ptr<T>>;
};

template <class T>
using storage = typename choose_storage<T>::type;

}  // namespace soonest::detail

#endif
