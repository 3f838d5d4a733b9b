// The parsers of what comes back from Redis, the spool and the store.
#include "clicks/batch_summaries.hpp"
#include "clicks/click_buffer.hpp"
#include "clicks/summary.hpp"
#include "core/record.hpp"
#include "core/routing.hpp"
#include "core/text.hpp"
#include "fuzz.hpp"
#include "redis/slot_map.hpp"
#include "redis/value.hpp"

namespace shortlink::fuzz {
namespace {

void fuzz_record(std::string_view input) {
    if (const std::optional<RedisValue> value = decode_redis_value(input)) {
        Record record;
        require(decode_record(value->record, record) && !has_control(record.url));
        require(!has_control(apply_rules(record.rules, {Device::ios, "zh", "CN", 12345}).value_or("")));
    }
}

std::string record_seed() {
    Link link;
    link.url = link.expired_url = "https://example.com/";
    link.expires_at = latest_time;
    link.viewers = {"ann"};
    link.rules = {{Device::ios, "zh", "CN", {{1, "https://a.example/"}, {2, "https://b.example/"}}, true}};
    return encode_redis_value({1, 2, encode_record(link)});
}

std::vector<SubjectSummary> summaries_of(std::string_view entries) {
    static AgentParser agents;
    ClickBatch batch(agents, 1);
    return batch.add("name", entries) ? summarise(batch).links : std::vector<SubjectSummary>();
}

// Past the file's checksum, which no fuzzer would guess.
void fuzz_spool(std::string_view input) {
    for (const SubjectSummary& link : summaries_of(input)) {
        require(Summary().merge_run(link.run));
    }
}

std::string spool_seed() {
    ClickBuffer buffer;
    Click click{PreciseTime(std::chrono::seconds(1'700'000'000)), "default/abc", "ann", 7, "spring", "sms"};
    click.address = "\1\2\3\4";
    click.referrer = "https://r.example/x";
    click.language = "en-US";
    buffer.add(click);
    click.logged = true;
    buffer.add(click);
    buffer.add_use(7, from_unix(1'700'000'001));
    return std::string(buffer.bytes());
}

void fuzz_summary(std::string_view input) {
    Summary summary;
    summary.merge_run(input);
    summary.visitors();
    require(Summary().merge_run(summary.encode_run()));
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
        {"record", fuzz_record, {record_seed()}},
        {"spool", fuzz_spool, {spool_seed()}},
        {"summary", fuzz_summary, {summaries_of(spool_seed()).at(0).run}},
        {"redirection", fuzz_redirection, {"MOVED 3999 127.0.0.1:6381", "ASK 1 ::1:7001", "MOVED 0 :7002", "a{b}c"}},
    };
}

}  // namespace shortlink::fuzz
