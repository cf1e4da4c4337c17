// Slots for the payloads that do not fit in an event.

#ifndef SOONEST_POOL_HPP
#define SOONEST_POOL_HPP

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <new>
#include <utility>
#include <vector>

// AddressSanitizer is told of each vacant slot, so that it reports the use of a payload that is
// gone.
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#define SOONEST_POISON ASAN_POISON_MEMORY_REGION
#define SOONEST_UNPOISON ASAN_UNPOISON_MEMORY_REGION
#else
#define SOONEST_POISON(start, size)
#define SOONEST_UNPOISON(start, size)
#endif

namespace soonest::detail {

/// Allocates blocks of doubling size, and reuses their slots. All calls on one pool name the same
/// `T`. The class does not, so that a queue can be a member while its payload's type is incomplete.
class pool {
public:
    void swap(pool& other) noexcept {
        blocks_.swap(other.blocks_);
        std::swap(vacant_, other.vacant_);
    }

    template <class T>
    void* occupy() {
        if (vacant_ == nullptr) grow<T>();
        SOONEST_UNPOISON(vacant_, sizeof(slot<T>));
        return std::exchange(vacant_, vacant_->next);
    }

    template <class T>
    void vacate(void* place) noexcept {
        vacant_ = ::new (place) link{vacant_};
        SOONEST_POISON(place, sizeof(slot<T>));
    }

    /// Frees each block that is wholly vacant.
    template <class T>
    void shrink() {
        std::vector<void*> vacant;
        for (link* place = vacant_; place != nullptr; place = place->next) {
            SOONEST_UNPOISON(place, sizeof(link));
            vacant.push_back(place);
        }
        const std::less<void*> before;
        std::sort(vacant.begin(), vacant.end(), before);
        vacant_ = nullptr;
        for (block& each : blocks_) {
            auto* start = static_cast<slot<T>*>(each.slots.get());
            const auto first = std::lower_bound(vacant.begin(), vacant.end(), start, before);
            const auto last = std::lower_bound(first, vacant.end(), start + each.size, before);
            if (static_cast<std::size_t>(last - first) == each.size) {
                each.slots.reset();
            } else {
                std::for_each(first, last, [this](void* place) { vacate<T>(place); });
            }
        }
        const auto is_freed = [](const block& each) { return !each.slots; };
        blocks_.erase(std::remove_if(blocks_.begin(), blocks_.end(), is_freed), blocks_.end());
    }

private:
    struct link {
        link* next;
    };

    template <class T>
    struct slot {
        alignas((std::max)(alignof(T),
                           alignof(link))) unsigned char bytes[(std::max)(sizeof(T), sizeof(link))];
    };

    struct block {
        std::unique_ptr<void, void (*)(void*)> slots;
        std::size_t size;
    };

    template <class T>
    void grow() {
        // Blocks stop doubling at 16,384 slots, so that little of the last one is spare.
        const std::size_t size = std::size_t{16} << (std::min<std::size_t>)(blocks_.size(), 10);
        const auto free = [](void* slots) { delete[] static_cast<slot<T>*>(slots); };
        blocks_.push_back({{new slot<T>[size], free}, size});
        auto* slots = static_cast<slot<T>*>(blocks_.back().slots.get());
        for (std::size_t index = size; index-- > 0;) vacate<T>(slots + index);
    }

    std::vector<block> blocks_;
    link* vacant_ = nullptr;
};

}  // namespace soonest::detail

#undef SOONEST_POISON
#undef SOONEST_UNPOISON

#endif
