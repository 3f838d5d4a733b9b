// The table of what clicks are broken down by. Any thread.
//
// The spool, the summaries, the API, its OpenAPI document, the CLI and the dashboard all follow it.
// docs/adding-a-dimension.md shows how to add a row.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "core/text/clean_text.hpp"
#include "core/visitor/click.hpp"
#include "core/visitor/header_values.hpp"

namespace shortlink {

// The numbers are stored, so none may change or be used again.
enum class Dimension : std::uint8_t {
    referrer = 0,
    browser = 1,
    system = 2,
    device = 3,
    language = 4,
    country = 5,
    channel = 6,
    destination = 7,
    campaign = 8,  // Its values are campaign_cell()s.
    link = 9,      // Its values are codes.
};

// Which summaries count a dimension: those of one link, those of an owner or a namespace, or both.
enum class DimensionReach { both, one_link, across_links };

struct DimensionInfo {
    Dimension number;
    std::string_view name;     // Of its list in the API's replies, and of its table in the CLI.
    std::string_view label{};  // The title of its card in the dashboard.
    std::string_view chinese_label{};
    std::string_view description{};  // For the OpenAPI document.
    std::size_t most_values = 250;   // How many a quarter hour or a day keeps.
    DimensionReach reach = DimensionReach::both;

    // Where its value comes from. A click with an empty value is not counted in the list.
    std::string Agent::*from_agent = nullptr;
    std::string_view Click::*from_click = nullptr;
    // Turns the bytes of `from_click` into the value. It runs in the upload, so it costs a redirect nothing.
    std::string (*tidy)(std::string_view) = clean_text;

    // A plain list is reported as values and their clicks. Campaigns and top links have code and shapes of their own.
    constexpr bool is_plain_list() const { return from_agent != nullptr || from_click != nullptr; }
};

// In the order of their numbers.
inline constexpr std::array dimensions{
    DimensionInfo{.number = Dimension::referrer,
                  .name = "referrers",
                  .label = "Referrers",
                  .chinese_label = "来源",
                  .description = "Hosts",
                  .from_click = &Click::referrer,
                  .tidy = host_of_authority},
    DimensionInfo{.number = Dimension::browser,
                  .name = "browsers",
                  .label = "Browsers",
                  .chinese_label = "浏览器",
                  .description = "uap-core's families",
                  .from_agent = &Agent::browser},
    DimensionInfo{.number = Dimension::system,
                  .name = "systems",
                  .label = "Systems",
                  .chinese_label = "操作系统",
                  .description = "uap-core's families",
                  .from_agent = &Agent::system},
    DimensionInfo{.number = Dimension::device,
                  .name = "devices",
                  .label = "Devices",
                  .chinese_label = "设备",
                  .description = "desktop, mobile, tablet or other",
                  .from_agent = &Agent::device},
    DimensionInfo{.number = Dimension::language,
                  .name = "languages",
                  .label = "Languages",
                  .chinese_label = "语言",
                  .description = "The preferred language, such as zh",
                  .from_click = &Click::language,
                  .tidy = favourite_language},
    DimensionInfo{.number = Dimension::country,
                  .name = "countries",
                  .label = "Countries",
                  .chinese_label = "国家/地区",
                  .description = "From shortlink_country",
                  .from_click = &Click::country,
                  .tidy = country_name},
    DimensionInfo{.number = Dimension::channel,
                  .name = "channels",
                  .label = "Channels",
                  .chinese_label = "渠道",
                  .description = "The short URL's utm_source, or else the link's channel",
                  .most_values = 1000,
                  .from_click = &Click::channel},
    DimensionInfo{.number = Dimension::destination,
                  .name = "destinations",
                  .label = "Destinations",
                  .chinese_label = "目标网址",
                  .description = "URLs, for links with rules; empty across links",
                  .reach = DimensionReach::one_link,
                  .from_click = &Click::destination},
    DimensionInfo{.number = Dimension::campaign,
                  .name = "campaigns",
                  .most_values = 10'000,
                  .reach = DimensionReach::across_links},
    DimensionInfo{
        .number = Dimension::link, .name = "top_links", .most_values = 1000, .reach = DimensionReach::across_links},
};

inline constexpr std::size_t dimension_count = dimensions.size();

static_assert(
    [] {
        for (std::size_t index = 0; index < dimension_count; ++index) {
            if (static_cast<std::size_t>(dimensions[index].number) != index) {
                return false;
            }
        }
        return true;
    }(),
    "a dimension's number must be its place in the table");

constexpr const DimensionInfo& info_of(Dimension dimension) {
    return dimensions.at(static_cast<std::size_t>(dimension));
}

constexpr std::size_t most_values(Dimension dimension) { return info_of(dimension).most_values; }

// A newline can part the two, since clean_text() has left none in either.
inline std::string campaign_cell(std::string_view campaign, std::string_view channel) {
    return std::string(campaign).append(1, '\n').append(channel);
}

inline std::pair<std::string_view, std::string_view> split_campaign_cell(std::string_view cell) {
    return {cell.substr(0, cell.find('\n')), cell.substr(cell.find('\n') + 1)};
}

struct ValueCount {
    std::string value;
    std::uint64_t clicks = 0;
};

}  // namespace shortlink
