// The ages of shortlink_purge. Plain data, so any thread.
#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <string_view>

namespace shortlink {

// What `off` says. As the longest of all ages, it wins where nodes differ.
inline constexpr std::chrono::seconds for_ever = std::chrono::seconds::max();

// Empty where nothing is stated.
using PurgeAge = std::optional<std::chrono::seconds>;

struct PurgeAges {
    PurgeAge expired{};
    PurgeAge idle{};
    PurgeAge click_log{};
    PurgeAge change_log{};
    PurgeAge history{};

    bool operator==(const PurgeAges&) const = default;
};

struct PurgeOption {
    std::string_view name;  // Stored too.
    PurgeAge PurgeAges::*age;
};

inline constexpr std::array purge_options{
    PurgeOption{"expired", &PurgeAges::expired}, PurgeOption{"idle", &PurgeAges::idle},
    PurgeOption{"click_log", &PurgeAges::click_log}, PurgeOption{"change_log", &PurgeAges::change_log},
    PurgeOption{"history", &PurgeAges::history}};

// These hold only while no node states an age. Links and history have no default: they stay.
inline constexpr std::chrono::seconds default_click_log_age = std::chrono::days(30);
inline constexpr std::chrono::seconds default_change_log_age = std::chrono::days(7);

constexpr bool deletes(PurgeAge age) { return age && *age != for_ever; }

}  // namespace shortlink
