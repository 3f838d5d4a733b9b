#include "core/account/quota.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <nlohmann/json.hpp>

#include "core/text/enum_names.hpp"

namespace shortlink {
namespace {

constexpr EnumNames<QuotaPeriod, 4> quota_period_names{{"minute", "hour", "day", "month"}};

}  // namespace

std::string_view name_of(QuotaPeriod period) { return quota_period_names.of(period); }

std::optional<QuotaPeriod> parse_period(std::string_view name) { return quota_period_names.parse(name); }

Json quota_to_json(const Quota& quota) {
    const auto number = [](std::optional<std::int64_t> allowed) { return allowed ? Json(*allowed) : Json(); };
    if (!quota.is_set()) {
        return {};
    }
    return {
        {"creates", number(quota.creates)}, {"redirects", number(quota.redirects)}, {"period", name_of(quota.period)}};
}

// A multiple of four, which leaves room for usage_id().
std::int64_t owner_quota_id(std::string_view owner) {
    return lowest_owner_quota_id + 4 * static_cast<std::int64_t>(XXH3_64bits(owner.data(), owner.size()) >> 4U);
}

Time end_of(QuotaPeriod period, Time within) {
    using namespace std::chrono;
    switch (period) {
        case QuotaPeriod::minute: return floor<minutes>(within) + minutes(1);
        case QuotaPeriod::hour: return floor<hours>(within) + hours(1);
        case QuotaPeriod::day: return floor<days>(within) + days(1);
        case QuotaPeriod::month: break;
    }
    const year_month_day date(floor<days>(within));
    return sys_days((date.year() / date.month() + months(1)) / 1);
}

}  // namespace shortlink
