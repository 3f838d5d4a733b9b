#include <algorithm>

#include "clicks/batch_summaries.hpp"
#include "clicks/click_buffer.hpp"
#include "clicks/summary.hpp"
#include "core/text.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

constexpr PreciseTime batch_noon = from_unix(1'900'000'800);

}  // namespace

TEST(a_repeated_click_takes_few_bytes) {
    const auto buffer = std::make_unique<ClickBuffer>();
    const std::string long_text(400, 'x');
    const Click click{.time = batch_noon, .key = "default/abcdefg", .campaign = long_text, .user_agent = long_text};
    buffer->add(click);
    const std::size_t first = buffer->bytes().size();
    buffer->add(click);
    EXPECT(buffer->bytes().size() - first <= 30);
}

TEST(the_longest_clicks_fit_a_buffer_that_says_it_has_room) {
    const auto buffer = std::make_unique<ClickBuffer>();
    std::string text(70'000, '\xff');
    while (buffer->has_room()) {
        text.replace(0, 4, concat(1000 + buffer->clicks()));
        buffer->add({batch_noon, text, text, 1, text, text, text, text, "addr", text, text, text, text, false, true});
    }
    EXPECT(buffer->clicks() > 100 && buffer->bytes().size() <= ClickBuffer::capacity);
}

TEST(a_batch_sums_by_link_owner_and_namespace_with_capped_lists) {
    const auto buffer = std::make_unique<ClickBuffer>();
    for (int i = 0; i < 1500; ++i) {
        const std::string key = concat("default/c", i);
        const std::string referrer = concat("https://", i, ".example/");
        buffer->add({.time = batch_noon, .key = key, .owner = "ann", .referrer = referrer});
        buffer->add({.time = batch_noon, .key = "default/hot", .owner = "bob", .key_id = 7, .referrer = referrer});
    }
    buffer->add_use(7, whole_seconds(batch_noon));
    AgentParser agents;
    ClickBatch batch(agents, 1);
    EXPECT(batch.add("one", buffer->bytes()) && batch.add("two", buffer->bytes()));
    EXPECT_EQUAL(batch.usage().at({7, whole_seconds(batch_noon)}), 3002);

    const BatchSummaries summaries = summarise(batch);
    EXPECT_EQUAL(summaries.links.size(), 1501U);
    EXPECT(std::ranges::is_sorted(summaries.links, {}, &SubjectSummary::subject));
    std::string across;
    for (const SubjectSummary& subject : summaries.across_links) {
        Summary summary;
        EXPECT(summary.merge_run(subject.run));
        const std::vector<ValueCount> links = summary.ranking(Dimension::link, 5000);
        across += concat(subject.subject, " ", subject.clicks, " ", summary.ranking(Dimension::referrer, 5000).size(),
                         " ", links.size(), " ", links.at(0).clicks, "; ");
    }
    EXPECT_EQUAL(across, "@ 6000 250 1000 3000; @/ann 3000 250 1000 2; @/bob 3000 250 1 3000; ");
}

TEST(entries_with_any_byte_changed_are_refused_or_give_sound_summaries) {
    const auto buffer = std::make_unique<ClickBuffer>();
    buffer->add({.time = batch_noon, .key = "default/a", .address = "addr", .referrer = "//r", .logged = true});
    buffer->add({.time = batch_noon, .key = "default/b", .campaign = "c", .language = "en"});
    AgentParser agents;
    int refused = 0;
    for (std::size_t at = 0; at < buffer->bytes().size(); ++at) {
        for (const char byte : {'\0', '\x03', '\x7f', '\xff'}) {
            std::string entries(buffer->bytes());
            entries[at] = byte;
            ClickBatch batch(agents, 1);
            if (!batch.add("file", entries)) {
                ++refused;
                continue;
            }
            for (const SubjectSummary& link : summarise(batch).links) {
                EXPECT(Summary().merge_run(link.run));
            }
        }
    }
    EXPECT(refused > 0);
}

}  // namespace shortlink
