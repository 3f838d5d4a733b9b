#include <fstream>
#include <iterator>

#include "core/link/record.hpp"
#include "origin/wire/messages.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

std::string wire_sample(std::string_view name, std::string_view kind) {
    std::ifstream file(unit::sample_path(concat("edge/", name, ".", kind)), std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

// Also checks that it is written as it was read, and that no part of it passes for a message.
template <typename Message>
Message open_sample(const std::string& bytes) {
    const std::optional<Message> message = wire::decode<Message>(bytes);
    EXPECT(message && wire::encode(*message) == bytes);
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        EXPECT(!wire::decode<Message>(bytes.substr(0, size)));
    }
    EXPECT(!wire::decode<Message>(bytes + '\0'));
    return *message;
}

template <typename Request>
std::pair<Request, typename Request::Reply> open_exchange() {
    return {open_sample<Request>(wire_sample(Request::name, "request")),
            open_sample<typename Request::Reply>(wire_sample(Request::name, "reply"))};
}

std::string url_in_record(std::string_view bytes) {
    Record record;
    EXPECT(decode_record(bytes, record));
    return std::string(record.url);
}

}  // namespace

TEST(the_samples_of_lookup_and_scan_open) {
    const auto [lookup, found] = open_exchange<wire::Lookup>();
    EXPECT_EQUAL(lookup.keys.at(0), "default/spring");
    EXPECT_EQUAL(url_in_record(found.reads.at(0).record), "https://example.com/sale");
    EXPECT_EQUAL(found.reads.at(0).as_of, 1'800'000'000'000'001U);
    EXPECT(found.reads.at(1).presence == Presence::absent);

    const auto [scan, page] = open_exchange<wire::Scan>();
    EXPECT(scan.wanted.after == "default/a" && scan.wanted.limit == 10'000 && scan.wanted.records);
    EXPECT_EQUAL(page.links.at(0).key, "default/spring");
}

TEST(the_sample_of_changes_opens) {
    const auto [poll, reply] = open_exchange<wire::Poll>();
    EXPECT(poll.wanted.log_after->store_id == 7 && poll.wanted.records && !poll.wanted.may_wait);
    EXPECT(poll.report.name == "tokyo" && poll.report.autonomy == std::chrono::hours(24));
    EXPECT(poll.report.spool_bytes == 4096 && poll.report.copy_links == 2 && poll.report.copy_is_complete);
    const Changes& changes = reply.changes;
    EXPECT(changes.log.entries.at(0).changes.at(0).kind == Change::Kind::edited);
    EXPECT_EQUAL(changes.log.end, 1'800'000'000'000'001U);
    EXPECT_EQUAL(url_in_record(changes.log.links.at(0).record), "https://example.com/sale");
    EXPECT(changes.quota_uses.at(5).used == 3 && changes.quota_uses.at(5).allowed == 10);
    EXPECT_EQUAL(reply.new_blocks->blocks.at(0).value, "bad.example");
}

TEST(the_samples_of_admit_upload_and_key_open) {
    const auto [admit, verdict] = open_exchange<wire::Admit>();
    EXPECT(admit.admission.kind == Admission::Kind::password && admit.admission.secret == "guess");
    EXPECT(verdict.admitted.refusal->error == Error::wrong_key);

    const auto [upload, stored] = open_exchange<wire::Upload>();
    EXPECT(upload.entries.at(0) == "entries" && !upload.entries.at(1) && upload.deleted.size() == 1);
    EXPECT(stored.fates == std::vector({FileFate::stored, FileFate::left}));
    EXPECT_EQUAL(open_exchange<wire::AskKey>().second.sealing_key.size(), 32U);
}

TEST(a_record_that_would_break_a_header_is_no_reply) {
    Link link;
    link.url = "https://example.com/\r\nSet-Cookie: a=b";
    const std::string record = encode_record(link);
    EXPECT(!wire::decode<wire::LookupReply>(wire::encode(wire::LookupReply{{{Presence::found, record}}})));
    EXPECT(!wire::decode<wire::ScanReply>(wire::encode(wire::ScanReply{{{"default/a", Presence::found, record}}})));
    EXPECT(!wire::decode<wire::AdmitReply>(wire::encode(wire::AdmitReply{{.record = record}})));
}

}  // namespace shortlink
