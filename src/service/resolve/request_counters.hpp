// Where the counts of requests and the histograms of lookups lie among the Counters. Any thread.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>

#include "cache/counters.hpp"
#include "service/resolve/lookup.hpp"

namespace shortlink {

inline constexpr std::size_t source_count = source_names.size();
inline constexpr std::size_t most_outcomes = 12;

constexpr Counter request_counter(std::size_t outcome, Source source) {
    return Counter::requests + (static_cast<std::size_t>(source) * most_outcomes + outcome);
}

inline std::uint64_t requests_answered_by(const Counters& counters, Source source) {
    std::uint64_t requests = 0;
    for (std::size_t outcome = 0; outcome < most_outcomes; ++outcome) {
        requests += counters.total(request_counter(outcome, source));
    }
    return requests;
}

// In seconds. A histogram has a counter for each, one for longer lookups, and one for the sum in microseconds.
inline constexpr std::array lookup_bounds{0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01,
                                          0.025,  0.05,    0.1,    0.25,  1.0,    2.5};
inline constexpr std::size_t lookup_sum = lookup_bounds.size() + 1;

// Shared memory and the configuration have no histogram.
constexpr Counter lookup_counter(Source source, std::size_t index) {
    const std::size_t histogram = std::max<std::size_t>(static_cast<std::size_t>(source), 1) - 1;
    return Counter::lookups + (histogram * (lookup_sum + 1) + index);
}

static_assert(request_counter(most_outcomes, static_cast<Source>(source_count - 1)) <= Counter::lookups);
static_assert(lookup_counter(Source::store, lookup_sum) < Counter::end);

inline void count_lookup(Counters& counters, Source source, std::chrono::nanoseconds time) {
    const auto* bound =
        std::lower_bound(lookup_bounds.begin(), lookup_bounds.end(), std::chrono::duration<double>(time).count());
    counters.add(lookup_counter(source, static_cast<std::size_t>(bound - lookup_bounds.begin())));
    counters.add(lookup_counter(source, lookup_sum), static_cast<std::uint64_t>(time.count() / 1000));
}

}  // namespace shortlink
