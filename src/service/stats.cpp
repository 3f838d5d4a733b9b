#include "service/stats.hpp"

#include "service/stored_summaries.hpp"
#include "store/click_tables.hpp"
#include "store/link_table.hpp"

namespace shortlink {
namespace {

void fill_report(ClickReport& report, const Summary& summary, std::size_t limit) {
    for (const auto& [hour, count] : summary.hours()) {
        report.clicks += count.clicks;
        report.bot_clicks += count.bot_clicks;
        if (count.clicks > 0) {
            report.hours[hour] = count.clicks;
        }
    }
    report.visitors = std::min(summary.visitors(), report.clicks);
    for (std::size_t index = 0; index < dimension_count; ++index) {
        report.values.at(index) = summary.ranking(static_cast<Dimension>(index), limit);
    }
}

// Leaves out the links that have been deleted since.
std::vector<TopLink> load_top_links(Connection& db, std::string_view space, const std::optional<std::string>& owner,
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
                (!owner || found->second.owner == *owner)) {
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

ClickReport Stats::of_link(const Link& link, Period period, std::size_t limit) {
    period = period.in_whole_hours();
    return node_.store.read(Purpose::general, [&](Connection& db) {
        ClickReport report;
        fill_report(report, load_summary(db, {link.space, link.code}, period.from, period.to), limit);
        return report;
    });
}

Result<OverallReport> Stats::overall(std::optional<std::string> owner, Period period, std::size_t limit) {
    if (!caller_.admin) {
        if (caller_.name.empty() || owner.value_or(caller_.name) != caller_.name) {
            return field_problem("owner", "may name another user only for an admin", Error::forbidden);
        }
        owner = caller_.name;
    }
    period = period.in_whole_hours();
    const std::string subject = owner ? owner_subject(*owner) : std::string(namespace_subject);
    return node_.store.read(Purpose::general, [&](Connection& db) {
        const Summary summary = load_summary(db, {scope_.space, subject}, period.from, period.to);
        OverallReport report;
        fill_report(report, summary, limit);
        report.links = count_links(db, scope_.space, owner);
        for (const auto& hour : load_links_created(db, scope_.space, owner, period.from, period.to)) {
            report.links_created.insert(hour);
        }
        report.top_links = load_top_links(
            db, scope_.space, owner, summary.ranking(Dimension::link, limit + most_values(Dimension::link)), limit);
        return report;
    });
}

ClickPage Stats::log_of(const Link& link, Period period, const std::optional<ClickCursor>& after, std::size_t limit) {
    const ClickCursor below = after && after->time < period.to ? *after : ClickCursor{period.to, 0};
    ClickPage page;
    page.clicks = node_.store.read(
        Purpose::general, [&](Connection& db) { return load_logged_clicks(db, link, period.from, below, limit + 1); });
    if (page.clicks.size() > limit && limit > 0) {
        page.next = ClickCursor{page.clicks[limit - 1].time, page.clicks[limit - 1].id};
    }
    page.clicks.resize(std::min(limit, page.clicks.size()));
    return page;
}

std::uint64_t Stats::count_log_of(const Link& link, Period period) {
    return node_.store.read(Purpose::general,
                            [&](Connection& db) { return count_logged_clicks(db, link, period.from, period.to); });
}

}  // namespace shortlink
