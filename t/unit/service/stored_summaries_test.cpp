#include "service/stored_summaries.hpp"

#include <set>

#include "../store/stores.hpp"
#include "clicks/click_buffer.hpp"
#include "core/text.hpp"

namespace shortlink {
namespace {

constexpr Time first_stats_hour = from_unix(1'900'022'400);
constexpr std::uint64_t stats_hours = 72;

struct ModelClick {
    Time hour;
    std::string address;
    std::string referrer;
};

void upload_model_clicks(Connection& db, std::span<const ModelClick> clicks) {
    const auto buffer = std::make_unique<ClickBuffer>();
    for (const ModelClick& click : clicks) {
        buffer->add({.time = click.hour, .key = "default/a", .address = click.address, .referrer = click.referrer});
    }
    AgentParser agents;
    ClickBatch batch(agents, 1);
    EXPECT(batch.add("file", buffer->bytes()));
    const BatchSummaries summaries = summarise(batch);
    in_transaction(db, [&](Connection&) { save_summaries(db, summaries); });
}

void expect_period_to_match(Connection& db, const std::vector<ModelClick>& clicks, Time from, Time to) {
    std::map<Time, std::uint64_t> hours;
    std::map<std::string, std::uint64_t> referrers;
    std::set<std::string> visitors;
    for (const ModelClick& click : clicks) {
        if (click.hour >= from && click.hour < to) {
            ++hours[click.hour];
            ++referrers[click.referrer];
            visitors.insert(click.address);
        }
    }
    for (const std::string_view subject : {std::string_view("a"), namespace_subject}) {
        const Summary summary = load_summary(db, {"default", subject}, from, to);
        EXPECT_EQUAL(summary.visitors(), visitors.size());
        EXPECT_EQUAL(summary.hours().size(), hours.size());
        for (const auto& [hour, count] : summary.hours()) {
            EXPECT_EQUAL(count.clicks, hours[hour]);
        }
        const std::vector<ValueCount> ranking = summary.ranking(Dimension::referrer, 100);
        EXPECT_EQUAL(ranking.size(), referrers.size());
        for (const ValueCount& entry : ranking) {
            EXPECT_EQUAL(entry.clicks, referrers[entry.value]);
        }
    }
}

}  // namespace

TEST(any_period_holds_exactly_its_clicks_before_and_after_inboxes_are_folded) {
    unit::with_each_connection([](Connection& db) {
        auto random = unit::seeded_random();
        std::vector<ModelClick> clicks;
        const auto any_hour = [&] { return first_stats_hour + std::chrono::hours(random() % stats_hours); };
        for (const std::size_t count : {20, 600, 600, 600, 600, 600, 30}) {
            for (std::size_t i = 0; i < count; ++i) {
                clicks.push_back({any_hour(), concat(random() % 500), concat("site", random() % 30, ".example")});
            }
            upload_model_clicks(db, std::span(clicks).last(count));
            for (int i = 0; i < 4; ++i) {
                const Time from = any_hour();
                expect_period_to_match(db, clicks, from, from + std::chrono::hours(random() % (i < 2 ? 9 : 70)));
            }
        }
        expect_period_to_match(db, clicks, Time(), std::chrono::ceil<std::chrono::hours>(latest_time));
        EXPECT(db.query(Sql("SELECT COUNT(*) FROM shortlink_stats WHERE part = 24")).at(0).integer() >= 3);
        EXPECT_EQUAL(db.query(Sql("SELECT clicks FROM shortlink_totals")).at(0).natural(), clicks.size());
    });
}

}  // namespace shortlink
