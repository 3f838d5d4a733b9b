#include "clicks/summary.hpp"

#include <algorithm>

namespace shortlink {
namespace {

constexpr std::uint64_t summary_version = 1;

// An entry starts with its dimension times four, plus one of these.
enum EntryKind : std::uint64_t { exact_value = 0, slack_value = 1, list_floor = 2 };

ByteWriter& start_entry(ByteWriter& out, Dimension dimension, EntryKind kind) {
    return out.number(static_cast<std::uint64_t>(dimension) * 4 + kind);
}

// Bounded, so that damaged bytes cannot overflow a sum.
std::int64_t read_count(ByteReader& in) { return static_cast<std::int64_t>(in.number() % (std::uint64_t{1} << 48U)); }

Time read_hour(ByteReader& in) { return Time(std::chrono::hours(in.number() % (1U << 27U))); }

}  // namespace

void summary_format::start(ByteWriter& out, std::size_t hours) { out.number(summary_version).number(hours); }

void summary_format::hour(ByteWriter& out, Time hour, HourCount count) {
    out.number(static_cast<std::uint64_t>(to_unix(hour) / 3600)).number(count.clicks).number(count.bot_clicks);
}

void summary_format::floor(ByteWriter& out, Dimension dimension, std::uint64_t floor) {
    if (floor != 0) {
        start_entry(out, dimension, list_floor).number(floor);
    }
}

void summary_format::value(ByteWriter& out, Dimension dimension, std::string_view value, std::uint64_t clicks,
                           std::uint64_t slack) {
    start_entry(out, dimension, slack == 0 ? exact_value : slack_value).text(value).number(clicks);
    if (slack != 0) {
        out.number(slack);
    }
}

Time first_hour_of(std::string_view summary) {
    ByteReader in(summary);
    in.number();
    in.number();
    return read_hour(in);
}

void Summary::Tally::keep_best(std::size_t count) {
    if (entries.size() <= count) {
        return;
    }
    std::vector<decltype(entries)::iterator> order;
    for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
        order.push_back(entry);
    }
    const auto cut = order.begin() + static_cast<std::ptrdiff_t>(count);
    std::nth_element(order.begin(), cut, order.end(), [](auto a, auto b) {
        return std::pair(a->second.score(), a->second.clicks) > std::pair(b->second.score(), b->second.clicks);
    });
    const std::int64_t rise = std::max<std::int64_t>((*cut)->second.score(), 0);
    floor += rise;
    std::for_each(order.begin(), cut, [&](auto entry) { entry->second.slack_above_floor -= rise; });
    std::for_each(cut, order.end(), [&](auto entry) { entries.erase(entry); });
}

bool Summary::merge(std::string_view summary) {
    ByteReader in(summary);
    if (in.number() != summary_version) {
        return false;
    }
    for (std::uint64_t left = in.number(); left > 0; --left) {
        const Time hour = read_hour(in);
        const std::int64_t clicks = read_count(in);
        const std::int64_t bot_clicks = read_count(in);
        if (!in.ok()) {
            return false;
        }
        HourCount& count = hours_[hour];
        count.clicks += static_cast<std::uint64_t>(clicks);
        count.bot_clicks += static_cast<std::uint64_t>(bot_clicks);
    }
    const bool sound = visitors_.merge(in) && merge_entries(in);
    for (Tally& tally : tallies_) {
        if (tally.entries.size() > 16384) {
            tally.keep_best(8192);
        }
    }
    return sound;
}

bool Summary::merge_entries(ByteReader& in) {
    std::array<std::int64_t, dimension_count> floors{};
    while (!in.at_end()) {
        const std::uint64_t tag = in.number();
        const std::uint64_t kind = tag % 4;
        if (tag / 4 >= dimension_count || kind > list_floor) {
            return false;
        }
        Tally& tally = tallies_[tag / 4];
        std::int64_t& floor = floors[tag / 4];
        if (kind == list_floor) {
            floor = read_count(in);
            tally.floor += floor;
            continue;
        }
        const std::string_view value = in.text();
        const std::int64_t clicks = read_count(in);
        const std::int64_t slack = kind == slack_value ? read_count(in) : 0;
        if (!in.ok()) {
            return false;
        }
        auto entry = tally.entries.find(value);
        if (entry == tally.entries.end()) {
            entry = tally.entries.emplace(value, Tally::Entry()).first;
        }
        entry->second.clicks += static_cast<std::uint64_t>(clicks);
        entry->second.slack_above_floor += slack - floor;
    }
    return in.ok();
}

bool Summary::merge_run(std::string_view run) {
    bool sound = true;
    for (ByteReader in(run); !in.at_end();) {
        sound = merge(in.text()) && sound;
    }
    return sound;
}

std::string Summary::encode_run() {
    ByteWriter out;
    summary_format::start(out, hours_.size());
    for (const auto& [hour, count] : hours_) {
        summary_format::hour(out, hour, count);
    }
    visitors_.encode(out);
    for (std::size_t index = 0; index < dimension_count; ++index) {
        const auto dimension = static_cast<Dimension>(index);
        Tally& tally = tallies_[index];
        tally.keep_best(most_values(dimension));
        summary_format::floor(out, dimension, static_cast<std::uint64_t>(tally.floor));
        for (const auto& [value, entry] : tally.entries) {
            summary_format::value(out, dimension, value, entry.clicks,
                                  static_cast<std::uint64_t>(tally.floor + entry.slack_above_floor));
        }
    }
    return ByteWriter().text(out.bytes()).take();
}

std::vector<ValueCount> Summary::ranking(Dimension dimension, std::size_t limit) const {
    std::vector<ValueCount> values;
    for (const auto& [value, entry] : tallies_.at(static_cast<std::size_t>(dimension)).entries) {
        values.push_back({value, entry.clicks});
    }
    const auto cut = values.begin() + static_cast<std::ptrdiff_t>(std::min(limit, values.size()));
    std::partial_sort(values.begin(), cut, values.end(), [](const ValueCount& a, const ValueCount& b) {
        return a.clicks != b.clicks ? a.clicks > b.clicks : a.value < b.value;
    });
    values.erase(cut, values.end());
    return values;
}

}  // namespace shortlink
