#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "clicks/spool/spool.hpp"
#include "clicks/summary/set_summaries.hpp"
#include "clicks/summary/summary.hpp"
#include "core/link/record.hpp"
#include "core/text/text.hpp"
#include "spooled_clicks.hpp"

namespace shortlink {
namespace {

constexpr PreciseTime batch_noon = from_unix(1'900'000'800);

Summary summary_of_run(std::string_view run) {
    Summary summary;
    EXPECT(summary.merge_run(run));
    return summary;
}

std::string list_in(std::string_view run, Dimension dimension) {
    std::string list;
    for (const ValueCount& entry : summary_of_run(run).ranking(dimension, 10)) {
        list += concat(entry.value, " ", entry.clicks, ";");
    }
    return list;
}

SetSummaries summaries_of_entries(std::string_view entries, std::span<const LinkCheck> checks = {}) {
    return summarise(unit::uploaded_set(entries, checks), unit::store_secret);
}

std::int64_t clicks_of(const SetSummaries& summaries, const Selection& selection) {
    const auto found = summaries.selections.find(selection.subject_in("default"));
    return found == summaries.selections.end() ? 0 : summary_of_run(found->second).total().clicks;
}

std::string statistics_sample(std::string_view name) { return unit::sample_path(concat("statistics/", name)); }

std::string bytes_of_sample(std::string_view name) {
    std::ifstream file(statistics_sample(name), std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

std::string described(std::string_view run) {
    const Summary summary = summary_of_run(run);
    return concat(summary.total().clicks, " ", summary.total().bot_clicks, " ", summary.visitors(), " ",
                  format_time(summary.counts().begin()->first), " ", list_in(run, Dimension::referrer),
                  list_in(run, Dimension::device), list_in(run, Dimension::channel));
}

}  // namespace

TEST(a_repeated_click_takes_few_bytes) {
    unit::SpooledClicks spooled;
    const std::string long_text(400, 'x');
    const Click click{.time = batch_noon, .key = "default/abcdefg", .campaign = long_text, .user_agent = long_text};
    spooled.buffer->add(click);
    const std::size_t first = spooled.entries().size();
    spooled.buffer->add(click);
    EXPECT(spooled.entries().size() - first <= 30);
}

TEST(the_longest_clicks_fit_a_buffer_that_says_it_has_room) {
    unit::SpooledClicks spooled;
    std::string text(70'000, '\xff');
    int count = 0;
    for (; spooled.buffer->has_room(); ++count) {
        text.replace(0, 4, concat(1000 + count));
        spooled.buffer->add({.time = batch_noon,
                             .key = text,
                             .owner = text,
                             .campaign = text,
                             .channel = text,
                             .destination = text,
                             .country = text,
                             .address = "addr",
                             .user_agent = text,
                             .referrer = text,
                             .language = text,
                             .accept = text,
                             .logged = true,
                             .tags = text});
    }
    EXPECT(count > 50 && spooled.memory->fill.load().size <= spooled.memory->bytes.size());
}

TEST(only_the_store_can_read_a_hidden_destination) {
    unit::SpooledClicks spooled;
    for (const std::string_view url : {"https://a.example/one", "https://a.example/another", "https://a.example/one"}) {
        spooled.buffer->add({.time = batch_noon, .key = "default/a", .destination = url, .hides_destination = true});
    }
    EXPECT(!contains({spooled.memory->bytes.data(), spooled.memory->bytes.size()}, "a.example"));

    const std::string_view both = "https://a.example/one 2;https://a.example/another 1;";
    for (const auto& [secret, list] : {std::pair(unit::store_secret, both), {unit::store_secret + 1, ""}}) {
        AgentParser agents;
        ClickBatch batch(agents, secret);
        ClickSet set;
        EXPECT(batch.add("file", spooled.entries()) && set.unpack(batch.pack().parts.at(0)));
        EXPECT_EQUAL(list_in(summarise(set, secret).links.at(0), Dimension::destination), list);
    }
}

TEST(only_the_store_can_tell_that_two_clicks_have_one_visitor) {
    unit::SpooledClicks one;
    unit::SpooledClicks other;
    const Click click{.time = batch_noon, .key = "default/a", .address = "addr"};
    std::vector<std::string> hashes;
    for (unit::SpooledClicks* spooled : {&one, &one, &other}) {
        spooled->buffer->add(click);
        // The stamp and the microseconds follow it.
        hashes.emplace_back(spooled->entries().substr(spooled->entries().size() - 10, 8));
    }
    EXPECT(hashes[0] != hashes[1] && hashes[0] != hashes[2] && hashes[1] != hashes[2]);

    for (const auto& [secret, visitors] : {std::pair(unit::store_secret, 1U), std::pair(unit::store_secret + 1, 3U)}) {
        AgentParser agents;
        ClickBatch batch(agents, secret);
        EXPECT(batch.add("one", one.entries()) && batch.add("other", other.entries()));
        ClickSet set;
        EXPECT(set.unpack(batch.pack().parts.at(0)));
        const Summary summary = summary_of_run(summarise(set, secret).links.at(0));
        EXPECT_EQUAL(summary.total().clicks, 3);
        EXPECT_EQUAL(summary.visitors(), visitors);
    }
}

TEST(clicks_are_summed_for_each_selection_and_a_cut_list_keeps_its_rest) {
    unit::SpooledClicks spooled;
    const std::string tags = tag_digests({"x", "y"});
    for (int i = 0; i < 1500; ++i) {
        const std::string key = concat("default/c", i);
        const std::string referrer = concat("https://", i, ".example/");
        spooled.buffer->add({.time = batch_noon, .key = key, .owner = "ann", .referrer = referrer});
        spooled.buffer->add({.time = batch_noon,
                             .key = "default/hot",
                             .owner = "bob",
                             .campaign = "spring",
                             .channel = i % 3 == 0 ? "sms" : "",
                             .referrer = referrer,
                             .tags = tags});
    }
    const SetSummaries summaries = summaries_of_entries(spooled.entries());
    const std::string_view tag = std::string_view(tags).substr(tag_digest_size);
    EXPECT_EQUAL(summaries.links.size(), 1501U);
    EXPECT_EQUAL(clicks_of(summaries, {}), 3000);
    EXPECT_EQUAL(clicks_of(summaries, {"ann"}), 1500);
    EXPECT_EQUAL(clicks_of(summaries, {.campaign = "spring"}), 1500);
    EXPECT_EQUAL(clicks_of(summaries, {"bob", "spring", "sms", tag}), 500);
    EXPECT_EQUAL(clicks_of(summaries, {.owner = "ann", .tag = tag}), 0);

    const Summary all = summary_of_run(summaries.selections.at(Selection().subject_in("default")));
    EXPECT_EQUAL(all.ranking(Dimension::referrer, 5000).size(), most_values(Dimension::referrer));
    EXPECT_EQUAL(all.clicks_with_value(Dimension::referrer), 3000U);
    EXPECT_EQUAL(all.ranking(Dimension::link, 5000).size(), most_values(Dimension::link));
    EXPECT_EQUAL(all.ranking(Dimension::link, 1).at(0).clicks, 1500U);
}

TEST(visitors_cannot_make_subjects_without_end_by_naming_channels) {
    unit::SpooledClicks spooled;
    for (int i = 0; i < 1500; ++i) {
        spooled.buffer->add({.time = batch_noon, .key = "default/a", .channel = concat("c", i)});
    }
    const SetSummaries summaries = summaries_of_entries(spooled.entries());
    EXPECT_EQUAL(summaries.selections.size(), 2 * 1001U);
    EXPECT_EQUAL(clicks_of(summaries, {}), 1500);
}

TEST(a_fold_is_full_before_made_up_channels_and_tags_make_too_many_rows) {
    unit::SpooledClicks spooled;
    const std::string tags(50 * tag_digest_size, 't');
    for (int i = 0; i < 1000; ++i) {
        spooled.buffer->add({.time = batch_noon, .key = "default/a", .channel = concat("c", i), .tags = tags});
    }
    ClickSet fold;
    for (const std::string& part : unit::upload_parts(spooled.entries())) {
        EXPECT(fold.is_full() || fold.unpack(part));
    }
    EXPECT(fold.is_full() && fold.hits().size() < 500);
}

TEST(a_click_without_a_stamp_does_not_go_to_a_later_link_of_another_owner) {
    unit::SpooledClicks spooled;
    spooled.buffer->add({.time = batch_noon, .key = "default/a", .owner = "ann"});
    const auto kept = [&](const std::string& owner, int seconds_later) {
        const LinkCheck check{.presence = LinkCheck::Presence::live,
                              .owner = owner,
                              .created_at = batch_noon + std::chrono::seconds(seconds_later)};
        return unit::uploaded_set(spooled.entries(), {&check, 1}).hits().size();
    };
    EXPECT(kept("bob", 1) == 0 && kept("bob", -1) == 1 && kept("ann", 1) == 1);
}

TEST(a_check_drops_erased_clicks_and_those_of_a_lost_link) {
    using enum LinkCheck::Presence;
    unit::SpooledClicks spooled;
    for (const int milliseconds : {100, 300, 500}) {
        spooled.buffer->add(
            {.time = batch_noon + std::chrono::milliseconds(milliseconds), .key = "default/a", .stamp = 7});
    }
    const auto kept = [&](const LinkCheck& check) {
        return unit::uploaded_set(spooled.entries(), {&check, 1}).hits().size();
    };
    EXPECT_EQUAL(kept({live, 7}), 3U);
    EXPECT_EQUAL(kept({deleted}), 3U);
    EXPECT_EQUAL(kept({live, 7, batch_noon + std::chrono::milliseconds(300)}), 2U);
    EXPECT_EQUAL(kept({live, 8}), 0U);
    EXPECT_EQUAL(kept({absent}), 0U);
}

TEST(a_click_from_a_record_without_a_stamp_gets_the_tags_of_its_link) {
    unit::SpooledClicks spooled;
    spooled.buffer->add({.time = batch_noon, .key = "default/a", .campaign = "spring"});
    const LinkCheck check{.presence = LinkCheck::Presence::live, .stamp = 7, .tags = tag_digests({"x"})};
    EXPECT_EQUAL(
        clicks_of(summaries_of_entries(spooled.entries(), {&check, 1}), {.campaign = "spring", .tag = check.tags}), 1);
}

TEST(every_dimension_of_a_click_passes_the_spool_into_the_summaries_that_it_reaches) {
    for (const DimensionInfo& dimension : dimensions) {
        if (dimension.from_click == nullptr) {
            continue;
        }
        unit::SpooledClicks spooled;
        Click click{.time = batch_noon, .key = "default/a"};
        spooled.buffer->add(click);
        click.*dimension.from_click = "de";
        spooled.buffer->add(click);
        spooled.buffer->add(click);
        const SetSummaries summaries = summaries_of_entries(spooled.entries());
        const std::string counted = concat(dimension.tidy("de"), " 2;");
        EXPECT_EQUAL(list_in(summaries.links.at(0), dimension.number),
                     dimension.reach == DimensionReach::across_links ? "" : counted);
        EXPECT_EQUAL(list_in(summaries.selections.at(Selection().subject_in("default")), dimension.number),
                     dimension.reach == DimensionReach::one_link ? "" : counted);
    }
}

TEST(a_value_after_a_context_is_counted_and_one_of_an_unknown_dimension_loses_no_click) {
    ByteWriter out;
    const auto entry = [&](ClickEntry kind) -> ByteWriter& { return out.number(static_cast<std::uint64_t>(kind)); };
    entry(ClickEntry::agent).text("");
    for (std::uint64_t context = 0; const char* country : {"jp", "de", "de"}) {
        entry(ClickEntry::context).number(0).number(0).text("").text("").text("").text("").text("").text("").text("");
        entry(ClickEntry::context_value).number(200).text("unknown");
        entry(ClickEntry::context_value).number(static_cast<std::uint64_t>(Dimension::country)).text(country);
        entry(ClickEntry::plain_click).text("default/a").number(0).number(context++).text("12345678");
    }
    EXPECT_EQUAL(list_in(summaries_of_entries(out.bytes()).links.at(0), Dimension::country), "DE 2;JP 1;");
}

TEST(a_key_that_the_store_could_not_hold_makes_a_file_damaged) {
    AgentParser agents;
    const auto is_read = [&](const std::string& key) {
        unit::SpooledClicks spooled;
        spooled.buffer->add({.time = batch_noon, .key = key});
        return ClickBatch(agents, unit::store_secret).add("file", spooled.entries());
    };
    EXPECT(is_read(std::string(255, 'n') + "/" + std::string(1020, 'c')));
    EXPECT(!is_read("n/" + std::string(1021, 'c')) && !is_read(std::string(256, 'n') + "/c") && !is_read("no slash"));
}

TEST(entries_with_any_byte_changed_are_refused_or_give_sound_summaries) {
    unit::SpooledClicks spooled;
    spooled.buffer->add({.time = batch_noon, .key = "default/a", .address = "addr", .referrer = "//r", .logged = true});
    spooled.buffer->add(
        {.time = batch_noon, .key = "default/b", .campaign = "c", .language = "en", .tags = "12345678"});
    const std::string sound(spooled.entries());
    AgentParser agents;
    int refused = 0;
    for (std::size_t at = 0; at < sound.size(); ++at) {
        for (const char byte : {'\0', '\x03', '\x7f', '\xff'}) {
            std::string entries = sound;
            entries[at] = byte;
            if (!ClickBatch(agents, unit::store_secret).add("file", entries)) {
                ++refused;
                continue;
            }
            for (const std::string& run : summaries_of_entries(entries).links) {
                EXPECT(Summary().merge_run(run));
            }
        }
    }
    EXPECT(refused > 0);
}

TEST(the_samples_of_a_spool_file_an_upload_and_a_run_of_summaries_open) {
    const ClickSpool spool(statistics_sample(""));
    std::string entries;
    EXPECT(spool.read(spool.list().files.at(0), entries));
    ClickSet uploaded;
    EXPECT(uploaded.unpack(bytes_of_sample("upload.bin")));
    const std::string wanted = "3 1 2 2030-03-17T18:00:00Z news.example 2;desktop 2;mobile 1;sms 3;";
    EXPECT_EQUAL(described(summaries_of_entries(entries).links.at(0)), wanted);
    EXPECT_EQUAL(described(summarise(uploaded, unit::store_secret).links.at(0)), wanted);
    EXPECT_EQUAL(described(bytes_of_sample("summaries.bin")), wanted);
    EXPECT_EQUAL(clicks_of(summarise(uploaded, 1), {"ann", "spring", "sms", tag_digests({"sale"})}), 3);
    EXPECT_EQUAL(Selection({"ann", "spring", "sms"}).subject_in("default").name, "fe3c481a8c08a5e421a80b7d38b3a914");
}

}  // namespace shortlink
