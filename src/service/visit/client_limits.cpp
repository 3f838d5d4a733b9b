#include "service/visit/client_limits.hpp"

#include <algorithm>
#include <array>

namespace shortlink {
namespace {

// Empty for an empty key, which the limit does not count.
std::optional<std::uint64_t> counter_of(const Zone& zone, const RateLimit& limit, std::string_view key) {
    if (key.empty()) {
        return std::nullopt;
    }
    const std::array<std::uint64_t, 2> both{zone.hash(limit.name), zone.hash(key)};
    return zone.hash({reinterpret_cast<const char*>(both.data()), sizeof both});
}

}  // namespace

Refusal apply_limits(Zone& zone, std::span<const RateLimit> limits, const LimitKey& key_of, std::string_view address,
                     Instant now) {
    RateCounters counters(zone.rate_memory());
    const IpRange subscriber = (address.empty() ? IpRange() : IpRange::of_address(address)).subscriber();
    const auto counter_at = [&](std::size_t i) {
        return counter_of(zone, limits[i], key_of(i).value_or(subscriber.as_bytes()));
    };
    const auto count = [&](std::size_t i) {
        const std::optional<std::uint64_t> counter = counter_at(i);
        return counter ? counters.count(*counter, limits[i].rate, now) : std::chrono::seconds();
    };
    const auto bans = [&](std::size_t i) { return limits[i].rate.ban.count() > 0; };

    std::chrono::seconds wait{};
    for (std::size_t i = 0; i < limits.size(); ++i) {
        wait = bans(i) ? std::max(wait, count(i)) : wait;
    }
    if (wait.count() > 0) {
        return Problem{Error::blocked, "this client sent too many requests, and is banned for a while", {}, wait}
            .because("banned");
    }
    std::size_t passed = 0;
    while (passed < limits.size() && (bans(passed) || (wait = count(passed)).count() == 0)) {
        ++passed;
    }
    if (passed == limits.size()) {
        return {};
    }
    for (std::size_t i = 0; i < passed; ++i) {
        if (const std::optional<std::uint64_t> counter = bans(i) ? std::nullopt : counter_at(i)) {
            counters.refund(*counter);
        }
    }
    return Problem{Error::too_many_requests, "this client sent too many requests; try again later", {}, wait};
}

}  // namespace shortlink
