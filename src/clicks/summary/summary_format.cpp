#include "clicks/summary/summary_format.hpp"

#include <algorithm>
#include <array>

namespace shortlink {
namespace {

// The first number of a summary. Format 1, which counted hours, had no flags.
enum HeadBits : std::uint64_t {
    format_bits = 3,
    removal_bit = 1U << 2U,
    uncut_bit = 1U << 3U,
    single_bit = 1U << 4U,
    labels_bit = 1U << 5U,
};
constexpr std::uint64_t summary_version = 2;

struct CommonValue {
    Dimension dimension;
    std::string_view value;

    bool operator==(const CommonValue&) const = default;
};

// The places are stored. A release that adds to the end must stop older ones, as for a new dimension.
constexpr auto common_values = [] {
    using enum Dimension;
    return std::to_array<CommonValue>({
        {device, "mobile"},
        {device, "desktop"},
        {device, "tablet"},
        {device, "other"},
        {system, "Android"},
        {system, "iOS"},
        {system, "Windows"},
        {system, "Mac OS X"},
        {system, "Linux"},
        {system, "HarmonyOS"},
        {system, "Other"},
        {browser, "Chrome"},
        {browser, "Chrome Mobile"},
        {browser, "Chrome Mobile WebView"},
        {browser, "Chrome Mobile iOS"},
        {browser, "Mobile Safari"},
        {browser, "Mobile Safari UI/WKWebView"},
        {browser, "Safari"},
        {browser, "Firefox"},
        {browser, "Edge"},
        {browser, "Samsung Internet"},
        {browser, "Facebook"},
        {browser, "Instagram"},
        {browser, "WeChat"},
        {browser, "Other"},
        {language, "en"},
        {language, "zh"},
        {language, "es"},
        {channel, "sms"},
        {channel, "email"},
    });
}();

// Bounded, so that damaged bytes cannot overflow a sum.
std::int64_t read_count(ByteReader& in) { return static_cast<std::int64_t>(in.number() % (std::uint64_t{1} << 40U)); }

bool has_value(SummaryEntry::Kind kind) {
    return kind == SummaryEntry::Kind::value || kind == SummaryEntry::Kind::slack_value;
}

}  // namespace

void summary_format::write_head(ByteWriter& out, const SummaryHead& head, std::size_t quarters) {
    const auto bit = [](bool on, HeadBits value) { return on ? std::uint64_t{value} : 0; };
    out.number(summary_version | bit(head.is_removal, removal_bit) | bit(head.is_uncut, uncut_bit) |
               bit(head.is_single, single_bit) | bit(head.labels != 0, labels_bit));
    if (head.labels != 0) {
        out.number(head.labels);
    }
    if (!head.is_single) {
        out.number(quarters);
    }
}

void summary_format::write_count(ByteWriter& out, const SummaryHead& head, Time last, Time quarter, ClickCount count) {
    out.number(static_cast<std::uint64_t>((quarter - last) / Quarters(1)));
    if (!head.is_single) {
        out.number(static_cast<std::uint64_t>(count.clicks)).number(static_cast<std::uint64_t>(count.bot_clicks));
    }
}

// An entry starts with an odd number for a common value, and otherwise with an even one for its dimension and kind.
void summary_format::write_entry(ByteWriter& out, const SummaryHead& head, const SummaryEntry& entry) {
    const auto* common = std::ranges::find(common_values, CommonValue{entry.dimension, entry.value});
    if (entry.kind == SummaryEntry::Kind::value && common != common_values.end()) {
        out.number(static_cast<std::uint64_t>(common - common_values.begin()) * 2 + 1);
    } else {
        out.number((static_cast<std::uint64_t>(entry.dimension) * 4 + static_cast<std::uint64_t>(entry.kind)) * 2);
        if (has_value(entry.kind)) {
            out.text(entry.value);
        }
    }
    if (!head.is_single) {
        out.number(static_cast<std::uint64_t>(entry.clicks));
    }
    if (entry.kind == SummaryEntry::Kind::slack_value) {
        out.number(static_cast<std::uint64_t>(entry.slack));
    }
}

std::optional<SummaryHead> summary_format::read_head(ByteReader& in, std::vector<std::pair<Time, ClickCount>>& counts) {
    const std::uint64_t bits = in.number();
    const bool is_of_format_1 = bits == 1;
    if (!is_of_format_1 && (bits & format_bits) != summary_version) {
        return std::nullopt;
    }
    const SummaryHead head{(bits & removal_bit) != 0, is_of_format_1 || (bits & uncut_bit) != 0,
                           (bits & single_bit) != 0, is_of_format_1, (bits & labels_bit) != 0 ? in.number() : 0};
    Time time;
    for (std::uint64_t left = head.is_single ? 1 : in.number(); left > 0 && in.ok(); --left) {
        const std::int64_t step = read_count(in);
        time = is_of_format_1 ? Time(std::chrono::hours(step)) : time + Quarters(step);
        if (time > latest_time) {
            return std::nullopt;
        }
        counts.emplace_back(time, head.is_single ? ClickCount{1, 0} : ClickCount{read_count(in), read_count(in)});
    }
    return in.ok() ? std::optional(head) : std::nullopt;
}

std::optional<SummaryEntry> summary_format::read_entry(ByteReader& in, const SummaryHead& head) {
    const std::uint64_t start = head.is_of_format_1 ? in.number() * 2 : in.number();
    const std::uint64_t number = start / 2;
    const bool is_common = start % 2 == 1;
    if (number >= (is_common ? common_values.size() : dimension_count * 4)) {
        return std::nullopt;
    }
    SummaryEntry entry{};
    if (is_common) {
        entry = {common_values[number].dimension, SummaryEntry::Kind::value, common_values[number].value};
    } else {
        entry = {static_cast<Dimension>(number / 4), static_cast<SummaryEntry::Kind>(number % 4)};
        entry.value = has_value(entry.kind) ? in.text() : std::string_view();
    }
    entry.clicks = head.is_single ? 1 : read_count(in);
    entry.slack = entry.kind == SummaryEntry::Kind::slack_value ? read_count(in) : 0;
    return in.ok() ? std::optional(entry) : std::nullopt;
}

std::optional<SummaryOutline> outline_of(std::string_view summary) {
    ByteReader in(summary);
    std::vector<std::pair<Time, ClickCount>> counts;
    const std::optional<SummaryHead> head = summary_format::read_head(in, counts);
    if (!head || counts.empty()) {
        return std::nullopt;
    }
    return SummaryOutline{counts.front().first, counts.back().first, head->labels, head->is_removal};
}

}  // namespace shortlink
