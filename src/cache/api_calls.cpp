#include "cache/api_calls.hpp"

#include <algorithm>
#include <functional>

namespace shortlink {

void ApiCalls::count(std::string_view labels, std::chrono::microseconds time) {
    if (Series* series = find_or_add(labels)) {
        const auto* bound = std::lower_bound(bounds.begin(), bounds.end(), std::chrono::duration<double>(time).count());
        ++series->buckets.at(static_cast<std::size_t>(bound - bounds.begin()));
        series->microseconds += static_cast<std::uint64_t>(time.count());
    }
}

ApiCalls::Series* ApiCalls::find_or_add(std::string_view labels) {
    const std::uint64_t hash = std::max<std::uint64_t>(std::hash<std::string_view>()(labels), 1);
    for (std::size_t step = 0; step < capacity && labels.size() <= sizeof(Series::text); ++step) {
        Series& series = series_[(hash + step) % capacity];
        std::uint64_t found = series.hash;
        if (found == 0 && series.hash.compare_exchange_strong(found, hash)) {
            series.size = labels.copy(series.text.data(), labels.size());
            return &series;
        }
        if (found == hash) {
            return &series;
        }
    }
    return nullptr;
}

}  // namespace shortlink
