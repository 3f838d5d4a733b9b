#include "store/statistics/breakouts.hpp"

#include <limits>

namespace shortlink {
namespace {

std::string counts_only_piece(Time quarter, std::string_view campaign, std::string_view channel, std::int64_t clicks,
                              bool is_removal) {
    const SummaryHead head{.is_removal = is_removal};
    ByteWriter out;
    summary_format::write_head(out, head, 1);
    summary_format::write_count(out, head, Time(), quarter, {clicks, 0});
    if (!is_removal) {
        Visitors::encode_none(out);
    }
    if (!channel.empty()) {
        summary_format::write_entry(out, head, {Dimension::channel, SummaryEntry::Kind::value, channel, clicks});
    }
    if (!campaign.empty()) {
        const std::string cell = campaign_cell(campaign, channel);
        summary_format::write_entry(out, head, {Dimension::campaign, SummaryEntry::Kind::value, cell, clicks});
    }
    return as_run(out.bytes());
}

}  // namespace

void add_breakouts(const Summary& piece, std::string_view space, std::optional<std::string_view> owner, bool is_removal,
                   TreeAdditions& trees) {
    const ClickCounts counts = piece.counts();
    const auto add = [&](std::string_view campaign, std::string_view channel, std::int64_t clicks) {
        const std::string run = counts_only_piece(counts.begin()->first, campaign, channel, clicks, is_removal);
        for (const Selection& selection : selections_of({owner.value_or(""), campaign, channel})) {
            if (selection.owner == owner && (!selection.campaign.empty() || !selection.channel.empty())) {
                trees.add(selection.subject_in(space), run);
            }
        }
    };
    if (counts.empty()) {
        return;
    }
    constexpr std::size_t all = std::numeric_limits<std::size_t>::max();
    std::map<std::string, std::int64_t, std::less<>> without_campaign;
    for (const ValueCount& channel : piece.ranking(Dimension::channel, all)) {
        without_campaign[channel.value] = static_cast<std::int64_t>(channel.clicks);
    }
    for (const ValueCount& cell : piece.ranking(Dimension::campaign, all)) {
        const auto [campaign, channel] = split_campaign_cell(cell.value);
        add(campaign, channel, static_cast<std::int64_t>(cell.clicks));
        without_campaign[std::string(channel)] -= static_cast<std::int64_t>(cell.clicks);
    }
    for (const auto& [channel, clicks] : without_campaign) {
        if (clicks > 0) {
            add({}, channel, clicks);
        }
    }
}

}  // namespace shortlink
