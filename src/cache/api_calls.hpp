// Counts and times of API calls in shared memory: a histogram for each set of labels that has occurred. Any thread of
// any worker.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace shortlink {

class ApiCalls {
public:
    // In seconds.
    static constexpr std::array bounds{0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0};

    struct alignas(64) Series {
        std::atomic<std::uint64_t> hash;  // Zero while the place is free.
        std::atomic<std::size_t> size;    // Of the text. Zero until that is written.
        std::array<char, 136> text;
        std::array<std::atomic<std::uint64_t>, bounds.size() + 1> buckets;
        std::atomic<std::uint64_t> microseconds;

        std::string_view labels() const { return {text.data(), size}; }
    };

    // Room for every route with all the statuses that it can give.
    static constexpr std::size_t capacity = 1024;
    static constexpr std::size_t memory_size = capacity * sizeof(Series);

    explicit ApiCalls(std::span<std::byte> memory) : series_(reinterpret_cast<Series*>(memory.data()), capacity) {}

    // `labels` are in Prometheus' syntax, and must hold nothing that a client can choose freely.
    void count(std::string_view labels, std::chrono::microseconds time);

    // Those that are not in use have no labels.
    std::span<const Series> series() const { return series_; }

private:
    Series* find_or_add(std::string_view labels);

    std::span<Series> series_;
};

}  // namespace shortlink
