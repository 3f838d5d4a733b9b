#include "clicks/summary/summary.hpp"

#include <algorithm>

namespace shortlink {
namespace {

// These two bound the memory of a report and the size of a row, whatever the visitors send.
constexpr std::size_t most_values_in_memory = 100'000;
constexpr std::size_t most_list_bytes = 600'000;

}  // namespace

Summary::Tally::Entry& Summary::Tally::add(std::string_view value, std::int64_t clicks) {
    auto entry = entries.find(value);
    if (entry == entries.end()) {
        entry = entries.emplace(value, Entry()).first;
    }
    entry->second.clicks += clicks;
    total += clicks;
    return entry->second;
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

void Summary::add(Dimension dimension, std::string_view value, std::int64_t clicks) {
    tally_of(dimension).add(value, clicks);
}

Summary Summary::counts_alone() const {
    Summary alone;
    alone.counts_ = counts_;
    return alone;
}

bool Summary::merge(std::string_view summary) {
    ByteReader in(summary);
    std::vector<std::pair<Time, ClickCount>> counts;
    const std::optional<SummaryHead> head = summary_format::read_head(in, counts);
    if (!head) {
        return false;
    }
    is_uncut_ |= head->is_uncut;
    const std::int64_t sign = head->is_removal ? -1 : 1;
    std::int64_t clicks = 0;
    for (const auto& [quarter, count] : counts) {
        ClickCount& sum = counts_.try_emplace(counts_.end(), quarter)->second;
        sum.clicks += sign * count.clicks;
        sum.bot_clicks += sign * count.bot_clicks;
        clicks += count.clicks;
    }
    if (head->is_single) {
        const std::optional<Visitors::Mark> visitor = Visitors::read_mark(in);
        if (!visitor) {
            return false;
        }
        visitors_.add(*visitor);
    }
    const bool sound = (head->is_single || head->is_removal || visitors_.merge(in)) && merge_entries(in, *head, clicks);
    for (Tally& tally : tallies_) {
        if (tally.entries.size() > 2 * most_values_in_memory) {
            tally.keep_best(most_values_in_memory);
        }
    }
    return sound;
}

bool Summary::merge_entries(ByteReader& in, const SummaryHead& head, std::int64_t clicks) {
    const std::int64_t sign = head.is_removal ? -1 : 1;
    std::array<std::int64_t, dimension_count> floors{};
    std::array<std::int64_t, dimension_count> listed{};
    while (!in.at_end()) {
        const std::optional<SummaryEntry> entry = summary_format::read_entry(in, head);
        if (!entry) {
            return false;
        }
        const auto index = static_cast<std::size_t>(entry->dimension);
        Tally& tally = tallies_[index];
        if (entry->kind == SummaryEntry::Kind::floor) {
            floors[index] = entry->clicks;
            tally.floor += entry->clicks;
        } else if (entry->kind == SummaryEntry::Kind::rest) {
            tally.total += sign * entry->clicks;
        } else {
            tally.add(entry->value, sign * entry->clicks).slack_above_floor += entry->slack - floors[index];
            listed[index] += entry->clicks;
        }
    }
    // Format 1 kept no rest, so all clicks that a cut list lacks are taken for it.
    for (std::size_t index = 0; head.is_of_format_1 && index < dimension_count; ++index) {
        tallies_[index].total += floors[index] > 0 ? std::max<std::int64_t>(clicks - listed[index], 0) : 0;
    }
    return true;
}

bool Summary::merge_run(std::string_view run) {
    bool sound = true;
    for (ByteReader in(run); !in.at_end();) {
        sound = merge(in.text()) && sound;
    }
    return sound;
}

void Summary::write_list(ByteWriter& out, const SummaryHead& head, Dimension dimension, std::size_t most) {
    Tally& tally = tally_of(dimension);
    std::erase_if(tally.entries, [](const auto& entry) { return entry.second.clicks <= 0; });
    const auto size_of_list = [&] {
        std::size_t size = 0;
        for (const auto& [value, entry] : tally.entries) {
            size += value.size() + 4;
        }
        return size;
    };
    for (tally.keep_best(most); size_of_list() > most_list_bytes;) {
        tally.keep_best(tally.entries.size() * 3 / 4);
    }
    if (tally.floor > 0 && !head.is_removal) {
        summary_format::write_entry(out, head, {dimension, SummaryEntry::Kind::floor, {}, tally.floor});
    }
    std::int64_t rest = tally.total;
    for (const auto& [value, entry] : tally.entries) {
        const std::int64_t slack = head.is_removal ? 0 : tally.floor + entry.slack_above_floor;
        summary_format::write_entry(out, head,
                                    {dimension, slack > 0 ? SummaryEntry::Kind::slack_value : SummaryEntry::Kind::value,
                                     value, entry.clicks, slack});
        rest -= entry.clicks;
    }
    if (rest > 0) {
        summary_format::write_entry(out, head, {dimension, SummaryEntry::Kind::rest, {}, rest});
    }
}

std::string Summary::encode_run(const Form& form) {
    const ClickCounts kept = counts();
    if (kept.empty()) {
        return {};
    }
    const SummaryHead head{.is_removal = form.is_removal, .is_uncut = is_uncut_, .labels = form.labels};
    ByteWriter out;
    summary_format::write_head(out, head, kept.size());
    for (Time last; const auto& [quarter, count] : kept) {
        summary_format::write_count(out, head, std::exchange(last, quarter), quarter, count);
    }
    if (!form.is_removal) {
        visitors_.encode(out);
    }
    for (const DimensionInfo& dimension : dimensions) {
        write_list(out, head, dimension.number,
                   is_uncut_ ? most_values_in_memory : dimension.most_values * form.list_scale);
    }
    return as_run(out.bytes());
}

ClickCounts Summary::counts() const {
    ClickCounts kept;
    for (const auto& [quarter, count] : counts_) {
        if (count.clicks > 0 || count.bot_clicks > 0) {
            kept.emplace_hint(
                kept.end(), quarter,
                ClickCount{std::max<std::int64_t>(count.clicks, 0), std::max<std::int64_t>(count.bot_clicks, 0)});
        }
    }
    return kept;
}

ClickCount Summary::total() const {
    ClickCount sum;
    for (const auto& [quarter, count] : counts_) {
        sum.clicks += std::max<std::int64_t>(count.clicks, 0);
        sum.bot_clicks += std::max<std::int64_t>(count.bot_clicks, 0);
    }
    return sum;
}

std::vector<ValueCount> Summary::ranking(Dimension dimension, std::size_t limit) const {
    std::vector<std::pair<std::int64_t, std::string_view>> order;
    for (const auto& [value, entry] : tallies_.at(static_cast<std::size_t>(dimension)).entries) {
        if (entry.clicks > 0) {
            order.emplace_back(-entry.clicks, value);
        }
    }
    const auto cut = order.begin() + static_cast<std::ptrdiff_t>(std::min(limit, order.size()));
    std::partial_sort(order.begin(), cut, order.end());
    std::vector<ValueCount> values;
    for (auto entry = order.begin(); entry != cut; ++entry) {
        values.push_back({std::string(entry->second), static_cast<std::uint64_t>(-entry->first)});
    }
    return values;
}

std::uint64_t Summary::clicks_with_value(Dimension dimension) const {
    return static_cast<std::uint64_t>(
        std::max<std::int64_t>(tallies_.at(static_cast<std::size_t>(dimension)).total, 0));
}

}  // namespace shortlink
