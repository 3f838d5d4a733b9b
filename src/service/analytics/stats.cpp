#include "service/analytics/stats.hpp"

#include <thread>

#include "core/link/record.hpp"
#include "service/access/reach.hpp"
#include "service/links/pasted_url.hpp"
#include "store/statistics/click_sums.hpp"
#include "store/statistics/erasure.hpp"
#include "store/statistics/ranking.hpp"
#include "store/statistics/reports.hpp"
#include "store/tables/clicks/click_tables.hpp"
#include "store/tables/clicks/link_counts.hpp"
#include "store/tables/clicks/recent_clicks.hpp"
#include "store/tables/links/link_table.hpp"

namespace shortlink {
namespace {

// nginx dates a click by a clock that may be a few milliseconds behind.
constexpr std::chrono::milliseconds pause_after_erasing{20};
constexpr std::chrono::seconds conversion_patience{20};

template <typename Entry>
std::uint64_t rest_beside(const std::vector<Entry>& listed, std::uint64_t all) {
    for (const Entry& entry : listed) {
        all -= std::min(all, entry.clicks);
    }
    return all;
}

void fill_report(ClickReport& report, const Summary& summary, std::size_t limit, std::size_t campaign_limit) {
    for (const auto& [quarter, count] : summary.counts()) {
        report.clicks += static_cast<std::uint64_t>(count.clicks);
        report.bot_clicks += static_cast<std::uint64_t>(count.bot_clicks);
        if (count.clicks > 0) {
            report.series.emplace_hint(report.series.end(), quarter, count.clicks);
        }
    }
    report.visitors = std::min(summary.visitors(), report.clicks);
    for (std::size_t index = 0; index < dimension_count; ++index) {
        if (const auto dimension = static_cast<Dimension>(index); dimension != Dimension::link) {
            RankedValues& list = report.lists.at(index);
            list.values = summary.ranking(dimension, dimension == Dimension::campaign ? campaign_limit : limit);
            list.rest = rest_beside(list.values, std::min(summary.clicks_with_value(dimension), report.clicks));
        }
    }
}

// A click is filed under one owner, so no two of these hold the same click.
std::vector<Selection> selections_for(const Owners& owners, const ClickFilter& filter, std::string_view tag) {
    std::vector<Selection> selections;
    for (const std::string& owner : owners.names()) {
        selections.push_back({owner, filter.campaign, filter.channel, tag});
    }
    return owners.are_all() ? std::vector{Selection{{}, filter.campaign, filter.channel, tag}} : selections;
}

// Leaves out the links that have been deleted since.
std::vector<TopLink> load_top_links(Connection& db, std::string_view space, const Owners& owners,
                                    const std::vector<ValueCount>& ranking, std::size_t limit) {
    std::vector<TopLink> top;
    for_each_chunk(std::span(ranking), limit + 20, [&](std::span<const ValueCount> chunk) {
        if (top.size() == limit) {
            return;
        }
        std::vector<std::string> keys;
        for (const ValueCount& entry : chunk) {
            keys.push_back(link_key(space, entry.value));
        }
        LinksByKey links = load_links(db, keys);
        for (std::size_t i = 0; i < chunk.size() && top.size() < limit; ++i) {
            const auto found = links.find(keys[i]);
            if (found != links.end() && found->second.state != LinkState::deleted &&
                owners.include(found->second.owner)) {
                top.push_back({std::move(found->second), chunk[i].clicks});
            }
        }
    });
    std::vector<Link*> links;
    for (TopLink& entry : top) {
        links.push_back(&entry.link);
    }
    load_clicks(db, links);
    return top;
}

}  // namespace

// It holds no connection meanwhile, since the conversion needs one.
Store& Stats::converted_store() const {
    const Instant deadline = current_instant() + conversion_patience;
    while (!store_.run(Purpose::general, are_statistics_converted)) {
        if (current_instant() > deadline) {
            throw StoreError(StoreError::Kind::busy,
                             "the statistics of 1.0.0 are still being migrated; the error log shows the progress");
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
    }
    return store_;
}

ClickReport Stats::of_link(const Link& link, Period period, std::size_t limit) {
    ClickReport report;
    fill_report(report, converted_store().run(Purpose::general, load_link_summary, link.key(), period.from, period.to),
                limit, limit);
    return report;
}

Result<OverallReport> Stats::overall(const ClickFilter& filter, Period period, std::size_t limit,
                                     std::optional<std::size_t> campaign_limit) {
    Owners owners;
    if (Refusal refusal = assign(owners, reach_of(caller_, filter.owners))) {
        return *refusal;
    }
    const std::string tag = filter.tag.empty() ? std::string() : tag_digests({filter.tag});
    const std::vector<Selection> selections = selections_for(owners, filter, tag);
    return converted_store().run(Purpose::general, [&](Connection& db) {
        const Summary summary = load_selection_summary(db, scope_.space, selections, period.from, period.to);
        OverallReport report;
        fill_report(report, summary, limit, campaign_limit.value_or(limit));
        report.top_links = load_top_links(
            db, scope_.space, owners, summary.ranking(Dimension::link, limit + most_values(Dimension::link)), limit);
        report.lists.at(static_cast<std::size_t>(Dimension::link)).rest = rest_beside(report.top_links, report.clicks);
        if (filter.campaign.empty() && filter.channel.empty() && tag.empty()) {
            report.links = {count_links(db, scope_.space, owners),
                            load_links_created(db, scope_.space, owners, period.from, period.to)};
        }
        return report;
    });
}

Result<RankedPage> Stats::most_clicked(LinkFilter filter, const std::optional<RankCursor>& after, std::size_t limit) {
    if (Refusal refusal = assign(filter, narrowed(filter, scope_, caller_))) {
        return *refusal;
    }
    filter.named = link_named_by(filter.text, scope_);
    return converted_store().run(Purpose::general,
                                 [&](Connection& db) { return rank_links(db, index_, filter, after, limit); });
}

void Stats::erase(const Link& link) {
    converted_store().run(Purpose::general, erase_statistics, link);
    std::this_thread::sleep_for(pause_after_erasing);
}

std::uint64_t Stats::total_clicks() {
    const Result<Owners> owners = reach_of(caller_);
    return owners.ok() ? converted_store().run(Purpose::general, sum_clicks, scope_.space, *owners) : 0;
}

ClickPage Stats::log_of(const Link& link, Period period, const std::optional<ClickCursor>& after, std::size_t limit) {
    const ClickCursor below = after && after->time < period.to ? *after : ClickCursor{period.to, 0};
    ClickPage page;
    page.clicks = store_.run(Purpose::general, load_logged_clicks, link, period.from, below, limit + 1);
    if (page.clicks.size() > limit && limit > 0) {
        page.next = ClickCursor{page.clicks[limit - 1].time, page.clicks[limit - 1].id};
    }
    page.clicks.resize(std::min(limit, page.clicks.size()));
    return page;
}

std::uint64_t Stats::count_log_of(const Link& link, Period period) {
    return store_.run(Purpose::general, count_logged_clicks, link, period.from, period.to);
}

}  // namespace shortlink
