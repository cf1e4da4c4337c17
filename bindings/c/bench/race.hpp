// What the benchmarks of the C++ and ns-3 bindings share: how contenders are timed and checked, and
// how the figures are printed.

#ifndef SOONEST_BENCH_RACE_HPP
#define SOONEST_BENCH_RACE_HPP

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench {

/// Exponential delays with a mean of a million. They are drawn beforehand, so that drawing is not
/// timed.
class delays {
public:
    delays() {
        std::exponential_distribution<double> exponential(1e-6);
        std::mt19937_64 random(1);
        for (auto& delay : table_) delay = static_cast<std::uint32_t>(exponential(random));
    }

    /// The table is read in a scrambled order that does not repeat, so that no pattern can be
    /// learnt.
    std::uint64_t next() {
        state_ = state_ * 6364136223846793005 + 1442695040888963407;
        return table_[state_ >> 52] + (state_ >> 40 & 255);
    }

private:
    std::uint32_t table_[4096];
    std::uint64_t state_ = 0;
};

/// Folds a value into a checksum that depends on the order.
inline void fold(std::uint64_t& checksum, std::uint64_t value) {
    checksum = checksum * 31 + value;
}

template <class Work>
double nanoseconds_of(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start)
        .count();
}

inline double median(std::vector<double> samples) {
    std::sort(samples.begin(), samples.end());
    return samples[samples.size() / 2];
}

/// The time for one step of a workload, and a checksum of all that the workload saw.
struct lap {
    double nanoseconds;
    std::uint64_t checksum;
};

/// Runs the contenders in turns, and prints a table's row: the median time of each, and in brackets
/// its ratio to the first one's. Throws if two checksums of a round differ.
inline void race(const std::string& label, int rounds,
                 const std::vector<std::function<lap()>>& contenders) {
    std::vector<std::vector<double>> samples(contenders.size());
    for (int round = 0; round < rounds; ++round) {
        std::uint64_t expected = 0;
        for (std::size_t index = 0; index < contenders.size(); ++index) {
            const lap result = contenders[index]();
            if (index == 0) expected = result.checksum;
            if (result.checksum != expected)
                throw std::runtime_error("the answers differ on " + label);
            samples[index].push_back(result.nanoseconds);
        }
    }
    const double ours = median(samples[0]);
    std::printf("| %s | %.1f |", label.c_str(), ours);
    for (std::size_t index = 1; index < samples.size(); ++index) {
        std::printf(" %.1f (**%.2f**) |", median(samples[index]), median(samples[index]) / ours);
    }
    std::printf("\n");
}

/// A number with its thousands set apart.
inline std::string grouped(std::size_t number) {
    std::string digits = std::to_string(number);
    for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
    return digits;
}

}  // namespace bench

#endif
