// How the C library's statuses become exceptions.

#ifndef SOONEST_ERROR_HPP
#define SOONEST_ERROR_HPP

#include <soonest.h>

#include <stdexcept>

namespace soonest {

/// What every call throws when soonest refuses it. `what()` names the cause.
class error : public std::runtime_error {
public:
    error(soonest_status status, const char* message) : runtime_error(message), status_(status) {}

    [[nodiscard]] soonest_status status() const noexcept { return status_; }

private:
    soonest_status status_;
};

namespace detail {

[[noreturn, gnu::cold]] inline void fail(soonest_status status) {
    throw error(status, soonest_last_error());
}

inline void check(soonest_status status) {
    if (status != SOONEST_STATUS_OK) fail(status);
}

/// Whether a call found an event. That there is none is an answer, and all else is an error.
inline bool found(soonest_status status) {
    if (status == SOONEST_STATUS_OK) return true;
    if (status == SOONEST_STATUS_NO_EVENT || status == SOONEST_STATUS_STALE_HANDLE) return false;
    fail(status);
}

}  // namespace detail
}  // namespace soonest

#endif
