// Uploads, folds, reports, ranks and erasing, against a plain list of the clicks.
#include <set>

#include "core/link/record.hpp"
#include "core/text/text.hpp"
#include "spooled_clicks.hpp"
#include "store/statistics/erasure.hpp"
#include "store/statistics/folding.hpp"
#include "store/statistics/ranking.hpp"
#include "store/statistics/reports.hpp"
#include "store/tables/clicks/upload_table.hpp"
#include "store/tables/links/link_table.hpp"
#include "stores.hpp"

namespace shortlink {
namespace {

// Three days, across the start of a span of 32.
constexpr Time first_model_quarter = Time(std::chrono::days(32 * 600 - 1));
constexpr std::uint64_t model_quarters = 3 * 96;

struct ModelClick {
    Time time;
    std::string code;
    std::string channel{};
    std::string address{};
    std::string referrer{};
};
using ModelClicks = std::vector<ModelClick>;

Link model_link(const std::string& code) {
    Link link;
    link.space = "default";
    link.code = code;
    link.url = "https://example.com/";
    link.owner = "ann";
    link.created_at = first_model_quarter;
    return link;
}

void upload_model_clicks(Connection& db, std::span<const ModelClick> clicks) {
    unit::SpooledClicks spooled;
    for (const ModelClick& click : clicks) {
        spooled.buffer->add({.time = click.time,
                             .key = link_key("default", click.code),
                             .owner = "ann",
                             .campaign = "spring",
                             .channel = click.channel,
                             .address = click.address,
                             .referrer = click.referrer});
    }
    const std::vector<std::string> parts = unit::upload_parts(spooled.entries());
    in_transaction(db, [&](Connection&) { append_uploads(db, lock_upload_head(db), parts); });
}

template <typename IsWanted>
void expect_summary(const Summary& summary, const ModelClicks& clicks, bool with_visitors, IsWanted is_wanted) {
    std::map<Time, std::int64_t> quarters;
    std::map<std::string, std::uint64_t> referrers;
    std::set<std::string> visitors;
    for (const ModelClick& click : clicks) {
        if (is_wanted(click)) {
            ++quarters[quarter_of(click.time)];
            ++referrers[click.referrer];
            visitors.insert(click.address);
        }
    }
    EXPECT(!with_visitors || summary.visitors() == visitors.size());
    EXPECT_EQUAL(summary.counts().size(), quarters.size());
    for (const auto& [quarter, count] : summary.counts()) {
        EXPECT_EQUAL(count.clicks, quarters[quarter]);
    }
    const std::vector<ValueCount> ranking = summary.ranking(Dimension::referrer, 100);
    EXPECT_EQUAL(ranking.size(), referrers.size());
    for (const ValueCount& entry : ranking) {
        EXPECT_EQUAL(entry.clicks, referrers[entry.value]);
    }
}

void expect_period(Connection& db, const ModelClicks& clicks, Time from, Time to, bool with_visitors = true) {
    const auto is_inside = [&](const ModelClick& click) { return click.time >= from && click.time < to; };
    expect_summary(load_link_summary(db, "default/a", from, to), clicks, with_visitors,
                   [&](const ModelClick& click) { return is_inside(click) && click.code == "a"; });
    expect_summary(load_selection_summary(db, "default", {Selection()}, from, to), clicks, with_visitors, is_inside);
    expect_summary(load_selection_summary(db, "default", {Selection{"ann", "spring", "sms"}}, from, to), clicks,
                   with_visitors, [&](const ModelClick& click) { return is_inside(click) && click.channel == "sms"; });
}

std::string codes_by_clicks(Connection& db, const LinkFilter& filter, std::size_t limit) {
    std::string codes;
    std::optional<RankCursor> after;
    do {
        SearchIndex index{Settings()};
        const RankedPage page = rank_links(db, index, filter, after, limit);
        for (const Link& link : page.links) {
            codes += concat(link.code, " ", link.clicks(), ";");
        }
        after = page.next;
    } while (after);
    return codes;
}

}  // namespace

TEST(any_period_holds_exactly_its_clicks_before_and_after_folding_and_erasing) {
    unit::with_each_connection([](Connection& db) {
        auto random = unit::seeded_random();
        ModelClicks clicks;
        const auto any_quarter = [&] { return Time(first_model_quarter + Quarters(random() % model_quarters)); };
        const auto expect_periods = [&](bool with_visitors) {
            for (const std::uint64_t most_quarters : {9, 280}) {
                const Time from = any_quarter();
                expect_period(db, clicks, from, from + Quarters(random() % most_quarters), with_visitors);
            }
        };
        for (const std::size_t count : {20, 200, 200, 900, 900, 30}) {
            for (std::size_t i = 0; i < count; ++i) {
                const Time quarter = random() % 2 == 0 ? any_quarter() : first_model_quarter;
                clicks.push_back({quarter + std::chrono::seconds(random() % 900), random() % 3 == 0 ? "b" : "a",
                                  random() % 2 == 0 ? "sms" : "", concat(random() % 900),
                                  concat("site", random() % 30, ".example")});
            }
            upload_model_clicks(db, std::span(clicks).last(count));
            expect_periods(true);
            if (count != 30) {
                fold_all_uploads(db);
                expect_periods(true);
            }
        }
        expect_period(db, clicks, Time(), latest_time);
        EXPECT(db.query(Sql("SELECT COUNT(*) FROM shortlink_summaries WHERE kind = 0 AND level = 2")).at(0).integer() >
               0);
        const LinkTotals totals = load_totals(db, {{"default/a"}}).at(0);
        const auto of_a = [](const ModelClick& click) { return click.code == "a"; };
        EXPECT_EQUAL(totals.clicks, std::ranges::count_if(clicks, of_a));

        erase_statistics(db, model_link("a"));
        std::erase_if(clicks, of_a);
        expect_periods(false);
        expect_period(db, clicks, Time(), latest_time, false);
        const Summary all = load_selection_summary(db, "default", {Selection()}, Time(), latest_time);
        EXPECT_EQUAL(all.ranking(Dimension::link, 9).size(), 1U);
        EXPECT_EQUAL(all.clicks_with_value(Dimension::campaign), clicks.size());
        EXPECT(!load_totals(db, {{"default/a"}}).at(0).last_clicked_at);
    });
}

TEST(among_many_links_pages_by_clicks_hold_each_link_once_and_in_order) {
    unit::with_each_connection([](Connection& db) {
        std::vector<Link> links;
        std::vector<const Link*> inserted;
        for (int number = 0; number < 2100; ++number) {
            links.push_back(model_link(concat(10'000 + number)));
            links.back().imported_clicks = number % 100 == 0 ? number / 700 : 0;
            links.back().campaign = number == 5 ? "" : "spring";
        }
        for (const Link& link : links) {
            inserted.push_back(&link);
        }
        in_transaction(db, [&](Connection&) { insert_links(db, inserted); });
        for (const std::size_t step : {5, 7, 50}) {
            ModelClicks clicks;
            for (std::size_t number = 0; number < links.size(); number += step) {
                for (std::size_t times = number % 500 == 0 ? 3 : 1; times > 0; --times) {
                    clicks.push_back({first_model_quarter, links[number].code});
                    ++links[number].counted_clicks;
                }
            }
            upload_model_clicks(db, clicks);
            fold_all_uploads(db);
        }
        erase_statistics(db, links[1500]);
        links[1500].counted_clicks = 0;
        Link raised = links[3];
        raised.imported_clicks = 99;
        in_transaction(db, [&](Connection&) { update_link(db, std::exchange(links[3], raised), raised); });

        std::ranges::sort(links, std::greater(), [](const Link& link) { return std::pair(link.clicks(), link.code); });
        std::string wanted;
        for (const Link& link : links) {
            wanted += link.campaign.empty() ? "" : concat(link.code, " ", link.clicks(), ";");
        }
        EXPECT_EQUAL(codes_by_clicks(db, {.space = "default", .campaign = "spring"}, 700), wanted);
        SearchIndex index{Settings()};
        EXPECT(
            wanted.starts_with(concat(rank_links(db, index, {"default"}, std::nullopt, 1).links.at(0).code, " 99;")));
    });
}

}  // namespace shortlink
