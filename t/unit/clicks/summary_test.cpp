#include "clicks/summary/summary.hpp"

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

Visitors through_bytes(Visitors& visitors, Visitors into = {}) {
    ByteWriter out;
    visitors.encode(out);
    ByteReader in(out.bytes());
    EXPECT(into.merge(in) && in.at_end());
    return into;
}

std::string summary_of_referrers(const std::vector<ValueCount>& referrers) {
    ByteWriter out;
    summary_format::write_head(out, {}, 1);
    summary_format::write_count(out, {}, Time(), from_unix(7200), {static_cast<std::int64_t>(referrers.size()), 1});
    Visitors::encode_none(out);
    for (const auto& [referrer, clicks] : referrers) {
        summary_format::write_entry(
            out, {}, {Dimension::referrer, SummaryEntry::Kind::value, referrer, static_cast<std::int64_t>(clicks)});
    }
    return out.take();
}

}  // namespace

TEST(visitors_are_counted_within_two_percent_when_overlapping_sketches_are_merged) {
    auto random = unit::seeded_random();
    for (const std::uint64_t count : {0, 1, 50, 4096, 4097, 9000, 80'000, 600'000}) {
        Visitors one;
        Visitors other;
        for (std::uint64_t i = 0; i < count; ++i) {
            const Visitors::Mark mark = Visitors::mark_of(random());
            (i % 3 == 0 ? one : other).add(mark);
            (i % 2 == 0 ? one : other).add(mark);
        }
        const std::uint64_t estimate = through_bytes(one, through_bytes(other)).estimate();
        EXPECT(std::max(estimate, count) - std::min(estimate, count) <= count / 50);
        EXPECT_EQUAL(through_bytes(one).estimate(), one.estimate());
        one.clear();
        EXPECT_EQUAL(one.estimate(), 0U);
    }
}

TEST(a_value_that_comes_late_and_slowly_still_enters_a_full_list) {
    std::string stored;
    for (int round = 0; round < 150; ++round) {
        std::vector<ValueCount> referrers{{"steady", 3}};
        for (int i = 0; i < (round == 0 ? 400 : 20); ++i) {
            referrers.push_back({concat(round, ".", i), round == 0 ? 5U : 1U});
        }
        if (round >= 50) {
            referrers.push_back({"late", 1});
        }
        Summary summary;
        EXPECT(summary.merge_run(stored) && summary.merge(summary_of_referrers(referrers)));
        stored = summary.encode_run({});
    }
    Summary summary;
    EXPECT(summary.merge_run(stored));
    const std::vector<ValueCount> ranking = summary.ranking(Dimension::referrer, 1000);
    EXPECT_EQUAL(ranking.size(), most_values(Dimension::referrer));
    EXPECT(ranking[0].value == "steady" && ranking[0].clicks >= 447 && ranking[0].clicks <= 450);
    EXPECT(ranking[1].value == "late" && ranking[1].clicks >= 90 && ranking[1].clicks <= 100);
    EXPECT_EQUAL(summary.counts().at(from_unix(7200)).bot_clicks, 150);
    EXPECT_EQUAL(summary.clicks_with_value(Dimension::referrer), 450U + 2000 + 149 * 20 + 100);
}

TEST(a_damaged_summary_does_not_hide_the_others_of_its_run) {
    const std::string sound = summary_of_referrers({{"a", 2}});
    Summary summary;
    EXPECT(!summary.merge_run(ByteWriter().text(sound.substr(0, sound.size() - 1)).text("\x07").text(sound).bytes()));
    EXPECT_EQUAL(summary.ranking(Dimension::referrer, 10).at(0).clicks, 2U);
}

TEST(a_summary_of_format_one_is_read) {
    Summary summary;
    EXPECT(summary.merge(from_hex("0101020501"
                                  "000141"
                                  "00016103"
                                  "0604"
                                  "0501620201")
                             .value()));
    EXPECT_EQUAL(summary.counts().at(from_unix(7200)).clicks, 5);
    EXPECT_EQUAL(summary.visitors(), 1U);
    EXPECT_EQUAL(summary.ranking(Dimension::referrer, 9).at(0).value, "a");
    EXPECT_EQUAL(summary.ranking(Dimension::browser, 9).at(0).clicks, 2U);
}

}  // namespace shortlink
