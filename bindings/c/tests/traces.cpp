// Recording.

#include <doctest/doctest.h>

#include <fstream>
#include <iterator>
#include <soonest.hpp>
#include <string>

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace {

const soonest::options recorded{"", "recorded.csv"};

std::string the_trace() {
    std::ifstream file(recorded.trace);
    return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace

TEST_CASE("a queue's trace has the program's own times, and ends where it is finished") {
    soonest::queue<int, double> queue(recorded);
    queue.add(2.5, 7);
    queue.add_with_priority(-0.25, 3, 8);
    CHECK(queue.remove_first()->payload == 8);
    queue.finish_trace();
    CHECK(queue.remove_first()->payload == 7);
    CHECK(the_trace() == "op,time,priority,id\nadd,2.5,,0\nadd,-0.25,3,1\nremove,-0.25,,1\n");
}

TEST_CASE("an agenda's trace has its cancels, and is finished when the agenda is destroyed") {
    {
        soonest::agenda<int, int> agenda(recorded);
        const auto timeout = agenda.add(-30, 7);
        agenda.reschedule(timeout, 45);
        agenda.cancel(timeout);
    }
    CHECK(the_trace() == "op,time,priority,id\nadd,-30,,0\ncancel,,,0\nadd,45,,0\ncancel,,,0\n");
}

TEST_CASE("a trace that cannot be created is refused, by name") {
    CHECK_THROWS_WITH_AS(soonest::queue<int>(soonest::options{"", "nowhere/run.csv"}),
                         doctest::Contains("cannot create nowhere/run.csv: "), soonest::error);
}

TEST_CASE("a trace's name must be UTF-8") {
    CHECK_THROWS_WITH_AS(soonest::queue<int>(soonest::options{"", "\xff"}),
                         "the name of the trace is not UTF-8", soonest::error);
}

#ifdef __linux__
TEST_CASE("a full disk is reported at the finish, and the queue works on") {
    soonest::queue<int> queue(soonest::options{"", "/dev/full"});
    queue.add(1, 7);
    CHECK_THROWS_WITH_AS(queue.finish_trace(),
                         "the trace is incomplete: No space left on device (os error 28)",
                         soonest::error);
    CHECK(queue.remove_first()->payload == 7);
}
#endif

#ifndef _WIN32
TEST_CASE("a forked process adds nothing to its parent's trace, and is told so") {
    soonest::queue<int> queue(recorded);
    queue.add(1, 7);
    if (fork() == 0) {
        for (int time = 0; time < 20'000; ++time) queue.add(time, 8);
        try {
            queue.finish_trace();
        } catch (const soonest::error& error) {
            _exit(std::string(error.what()).find("forked") == std::string::npos);
        }
        _exit(1);
    }
    int status = -1;
    wait(&status);
    CHECK(status == 0);
    queue.remove_first();
    queue.finish_trace();
    CHECK(the_trace() == "op,time,priority,id\nadd,1,,0\nremove,1,,0\n");
}
#endif
