// The parsers of what comes back from Redis, the spool, the store and the search index.
#include "clicks/spool/click_buffer.hpp"
#include "clicks/summary/click_batch.hpp"
#include "clicks/summary/click_labels.hpp"
#include "clicks/summary/set_summaries.hpp"
#include "clicks/summary/summary.hpp"
#include "core/link/record.hpp"
#include "core/text/text.hpp"
#include "core/visitor/routing.hpp"
#include "fuzz.hpp"
#include "redis/protocol/slot_map.hpp"
#include "redis/protocol/value.hpp"
#include "store/search/index_entry.hpp"

namespace shortlink::fuzz {
namespace {

void fuzz_record(std::string_view input) {
    if (const std::optional<RedisValue> value = decode_redis_value(input)) {
        Record record;
        require(decode_record(value->record, record) && !has_control(record.url));
        require(!has_control(apply_rules(record.rules, {Device::ios, "zh", "CN", 12345}).value_or("")));
    }
}

Link seed_link() {
    Link link;
    link.url = link.expired_url = "https://example.com/";
    link.expires_at = latest_time;
    link.viewers = {"ann"};
    link.rules = {{Device::ios, "zh", "CN", {{1, "https://a.example/"}, {2, "https://b.example/"}}, true}};
    link.tags = {"a", "b"};
    return link;
}

std::vector<std::string> parts_of(std::string_view entries) {
    static AgentParser agents;
    ClickBatch batch(agents, 1);
    return batch.add("name", entries) ? batch.pack().parts : std::vector<std::string>();
}

std::vector<std::string> summaries_of(std::string_view part, bool is_sound) {
    ClickSet clicks;
    require(clicks.unpack(part) || !is_sound);
    std::vector<std::string> runs = summarise(clicks, 1).links;
    for (const std::string& run : runs) {
        require(Summary().merge_run(run));
    }
    return runs;
}

// Past the file's checksum, which no fuzzer would guess.
void fuzz_spool(std::string_view input) {
    for (const std::string& part : parts_of(input)) {
        summaries_of(part, true);
    }
}

void fuzz_upload(std::string_view input) { summaries_of(input, false); }

std::string spool_seed() {
    const auto memory = std::make_unique<ClickMemory>();
    const VisitorSeal seal;
    ClickBuffer buffer(*memory, seal);
    Click click{PreciseTime(std::chrono::seconds(1'700'000'000)), "default/abc", "ann", 7, "spring", "sms"};
    click.address = "\1\2\3\4";
    click.referrer = "https://r.example/x";
    click.language = "en-US";
    buffer.add(click);
    click.logged = true;
    click.destination = "https://example.com/hidden";
    click.hides_destination = true;
    buffer.add(click);
    buffer.add_use(7, from_unix(1'700'000'001));
    return std::string(memory->entries());
}

void fuzz_summary(std::string_view input) {
    Summary summary;
    summary.merge_run(input);
    summary.visitors();
    require(Summary().merge_run(summary.encode_run({})));
}

void fuzz_labels(std::string_view input) {
    const ClickLabels labels = ClickLabels::decode(input);
    for (const Selection& selection : selections_of(labels)) {
        require(selection.holds(labels));
    }
}

void fuzz_index_block(std::string_view input) {
    std::string visited;
    for (const IndexEntry& entry : decode_index_entries(input)) {
        Link link;
        entry.outline(link);
        visited += entry.bytes;
    }
    require(visited == input);
}

void fuzz_redirection(std::string_view input) {
    const Address replier{"127.0.0.1", 7000};
    const std::optional<Redirection> redirection = parse_redirection(input, replier);
    require(!redirection || (redirection->slot < hash_slot_count && !redirection->target.is_unix()));
    require(hash_slot(input) < hash_slot_count);
}

}  // namespace

Targets binary_targets() {
    return {
        {"record", fuzz_record, {encode_redis_value({1, 2, encode_record(seed_link())})}},
        {"spool", fuzz_spool, {spool_seed()}},
        {"upload", fuzz_upload, parts_of(spool_seed())},
        {"summary", fuzz_summary, summaries_of(parts_of(spool_seed()).at(0), true)},
        {"labels", fuzz_labels, {ClickLabels{"ann", "spring", "sms", "0123456789abcdef"}.encode()}},
        {"index_block", fuzz_index_block, {encode_index_entry(seed_link())}},
        {"redirection", fuzz_redirection, {"MOVED 3999 127.0.0.1:6381", "ASK 1 ::1:7001", "MOVED 0 :7002", "a{b}c"}},
    };
}

}  // namespace shortlink::fuzz
