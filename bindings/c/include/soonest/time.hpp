// From C++'s types of time to the C library's three.

#ifndef SOONEST_TIME_HPP
#define SOONEST_TIME_HPP

#include <cmath>
#include <soonest/error.hpp>
#include <type_traits>

namespace soonest::detail {

template <class Time>
struct time_traits {
    static_assert(std::is_arithmetic_v<Time> && sizeof(Time) <= 8,
                  "a time is an integer of up to 64 bits, a float or a double");

    static constexpr soonest_time_type type = std::is_floating_point_v<Time> ? SOONEST_TIME_TYPE_F64
                                              : std::is_signed_v<Time>       ? SOONEST_TIME_TYPE_I64
                                                                       : SOONEST_TIME_TYPE_U64;

    /// This refuses NaN before the library can, so that the caller still has the payload.
    static soonest_time encode(Time time) {
        soonest_time encoded{};
        if constexpr (type == SOONEST_TIME_TYPE_F64) {
            if (std::isnan(time))
                throw error(SOONEST_STATUS_NOT_A_NUMBER, "the time is not a number");
            encoded.f64 = static_cast<double>(time);
        } else if constexpr (type == SOONEST_TIME_TYPE_I64) {
            encoded.i64 = time;
        } else {
            encoded.u64 = time;
        }
        return encoded;
    }

    static Time decode(soonest_time time) noexcept {
        if constexpr (type == SOONEST_TIME_TYPE_F64) {
            return static_cast<Time>(time.f64);
        } else if constexpr (type == SOONEST_TIME_TYPE_I64) {
            return static_cast<Time>(time.i64);
        } else {
            return static_cast<Time>(time.u64);
        }
    }
};

}  // namespace soonest::detail

#endif
