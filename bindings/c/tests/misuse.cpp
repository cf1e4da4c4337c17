// What the compiler must refuse, and what AddressSanitizer must report.

#include <memory>
#include <soonest.hpp>

struct job {
    std::shared_ptr<int> owner;
    int node;
};

int main() {
    soonest::queue<job> queue;
#if defined(FRACTION_AS_TIME)
    queue.add(0.9, {});
#elif defined(FRACTION_AS_PRIORITY)
    queue.add_with_priority(1, 0.5, {});
#else
    queue.add(1, {nullptr, 7});
    const auto view = queue.peek();
    queue.remove_first();
    return view->payload.node;
#endif
}
