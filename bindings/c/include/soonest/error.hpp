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

[[noreturn]] inline void refuse(soonest_status status, const char* cause) {
    throw error(status, cause);
}

[[noreturn]] inline void fail(soonest_status status) {
    refuse(status, soonest_last_error());
}

inline void check(soonest_status status) {
    if (status != SOONEST_STATUS_OK) fail(status);
}

/// Whether a call found an event. That there is none is an answer, and all else is an error. A
/// null pointer is a queue that was moved from, which has none.
inline bool found(soonest_status status) {
    if (status == SOONEST_STATUS_OK) return true;
    if (status == SOONEST_STATUS_NO_EVENT || status == SOONEST_STATUS_STALE_HANDLE ||
        status == SOONEST_STATUS_NULL_POINTER)
        return false;
    fail(status);
}

}  // namespace detail
}  // namespace soonest

#endif
