#ifndef SOONEST_APART_H
#define SOONEST_APART_H

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <sys/wait.h>
#include <unistd.h>

/** Does some work in a child process, and returns its result, which is a few plain bytes. */
template <class Result, class Work>
Result
Apart(Work work)
{
    int ends[2];
    std::fflush(nullptr);
    const pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child == 0)
    {
        // An exception must end the child, and not unwind into its copy of the caller.
        const Result result = [&]() noexcept { return work(); }();
        std::exit(write(ends[1], &result, sizeof result) < 0);
    }

    Result result;
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0 ||
        read(ends[0], &result, sizeof result) != sizeof result)
    {
        throw std::runtime_error("a child process failed");
    }
    close(ends[0]);
    close(ends[1]);
    return result;
}

#endif
