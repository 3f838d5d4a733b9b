// How many links and redirects a key, a user or a team may have in a period. Plain data, so any thread.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

#include "core/base/json.hpp"
#include "core/base/time.hpp"

namespace shortlink {

// The numbers are stored.
enum class QuotaPeriod { minute = 0, hour = 1, day = 2, month = 3 };

std::string_view name_of(QuotaPeriod period);
std::optional<QuotaPeriod> parse_period(std::string_view name);
// Periods follow the calendar, in UTC.
Time end_of(QuotaPeriod period, Time within);

struct Quota {
    std::optional<std::int64_t> creates{};
    std::optional<std::int64_t> redirects{};
    QuotaPeriod period = QuotaPeriod::month;

    bool is_set() const { return creates || redirects; }
    bool operator==(const Quota&) const = default;
};

// Null if it is not set.
Json quota_to_json(const Quota& quota);

// What stands for a user or a team where a key's id would. Stored, so it must never change.
std::int64_t owner_quota_id(std::string_view owner);
inline constexpr std::int64_t lowest_owner_quota_id = std::int64_t{1} << 62U;
inline bool is_owner_quota_id(std::int64_t holder) { return holder >= lowest_owner_quota_id; }

// The id under which a holder's use is counted. An owner's period can be changed, and each has a count of its own.
inline std::int64_t usage_id(std::int64_t holder, QuotaPeriod period) {
    return is_owner_quota_id(holder) ? holder + static_cast<int>(period) : holder;
}

// A quota, and what has been used of it in the period that is running.
struct QuotaBalance {
    Quota quota{};
    std::int64_t creates = 0;
    std::int64_t redirects = 0;
};

// How many redirects a holder has had in the period that ends at `period_end`.
struct QuotaUse {
    Time period_end{};
    std::int64_t used = 0;
    std::int64_t allowed = 0;

    auto operator<=>(const QuotaUse&) const = default;
};

// By usage_id(). Of two entries with one id, the greater is the later.
using QuotaUses = std::map<std::int64_t, QuotaUse>;

}  // namespace shortlink
