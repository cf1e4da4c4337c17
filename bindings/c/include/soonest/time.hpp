// From the numbers that a program gives to the C library's times and priorities, without loss.

#ifndef SOONEST_TIME_HPP
#define SOONEST_TIME_HPP

#include <chrono>
#include <cmath>
#include <soonest/error.hpp>
#include <type_traits>

namespace soonest::detail {

template <class Number>
constexpr bool is_negative([[maybe_unused]] Number number) noexcept {
    if constexpr (std::is_signed_v<Number>) {
        return number < 0;
    } else {
        return false;
    }
}

template <class From, class = void>
inline constexpr bool is_like_a_number = false;

template <class From>
inline constexpr bool is_like_a_number<From, std::void_t<decltype(+std::declval<const From&>())>> =
    std::is_arithmetic_v<decltype(+std::declval<const From&>())>;

template <class Time, class = void>
inline constexpr bool is_of_chrono = false;

template <class Time>
inline constexpr bool is_of_chrono<Time, std::void_t<typename Time::period>> = true;

/// A parameter that takes what a `To` would, but no fraction or other number that an integer would
/// change. The check costs nothing where the types agree.
template <class To>
struct exact {
    constexpr exact() = default;

    template <class From, std::enable_if_t<std::is_convertible_v<const From&, To>, int> = 0>
    constexpr exact(const From& given) : value(convert(given)) {}

    To value{};

private:
    template <class From>
    static constexpr To convert(const From& given) {
        if constexpr (std::is_integral_v<To> && is_like_a_number<From>) {
            const auto number = +given;
            using number_type = std::remove_const_t<decltype(number)>;
            static_assert(std::is_integral_v<number_type>,
                          "soonest: this time or priority is an integer, and a floating-point "
                          "number would be cut off. Round it, or use a queue<Payload, double>.");
            const auto converted = static_cast<To>(number);
            if (static_cast<number_type>(converted) != number ||
                is_negative(converted) != is_negative(number)) {
                refuse(SOONEST_STATUS_OUT_OF_RANGE, "a time or a priority does not fit its type");
            }
            return converted;
        } else if constexpr (is_of_chrono<From> && is_of_chrono<To>) {
            // chrono lets a negative count become an unsigned one.
            const To converted = given;
            if (given < From{} && converted > To{}) {
                refuse(SOONEST_STATUS_OUT_OF_RANGE, "a time or a priority does not fit its type");
            }
            return converted;
        } else {
            return static_cast<To>(given);
        }
    }
};

template <class Time>
struct time_traits {
    static_assert(std::is_arithmetic_v<Time> && sizeof(Time) <= 8,
                  "a time is an integer of up to 64 bits, a float, a double, or a duration or "
                  "time point of std::chrono that counts in one of those");

    static constexpr soonest_time_type type = std::is_floating_point_v<Time> ? SOONEST_TIME_TYPE_F64
                                              : std::is_signed_v<Time>       ? SOONEST_TIME_TYPE_I64
                                                                       : SOONEST_TIME_TYPE_U64;

    /// This refuses NaN before the library can, so that the caller still has the payload.
    static soonest_time encode(Time time) {
        soonest_time encoded{};
        if constexpr (type == SOONEST_TIME_TYPE_F64) {
            if (std::isnan(time)) refuse(SOONEST_STATUS_NOT_A_NUMBER, "the time is not a number");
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

template <class Count, class Unit>
struct time_traits<std::chrono::duration<Count, Unit>> {
    using duration = std::chrono::duration<Count, Unit>;
    using counts = time_traits<Count>;

    static constexpr soonest_time_type type = counts::type;
    static soonest_time encode(duration time) { return counts::encode(time.count()); }
    static duration decode(soonest_time time) noexcept { return duration(counts::decode(time)); }
};

template <class Clock, class Duration>
struct time_traits<std::chrono::time_point<Clock, Duration>> {
    using point = std::chrono::time_point<Clock, Duration>;
    using durations = time_traits<Duration>;

    static constexpr soonest_time_type type = durations::type;
    static soonest_time encode(point time) { return durations::encode(time.time_since_epoch()); }
    static point decode(soonest_time time) noexcept { return point(durations::decode(time)); }
};

}  // namespace soonest::detail

#endif
