// Both ends of the edges' protocol. The first byte of an input chooses the call.
#include <array>

#include "core/link/sealing.hpp"
#include "fuzz.hpp"
#include "origin/wire/messages.hpp"

namespace shortlink::fuzz {
namespace {

template <typename Message>
void fuzz_message(std::string_view fields) {
    if (const std::optional<Message> message = wire::decode<Message>(concat(wire::first_line, fields))) {
        const std::string again = wire::encode(*message);
        require(again.size() <= wire::first_line.size() + fields.size());
        require(wire::encode(wire::decode<Message>(again).value()) == again);
    }
}

template <typename... Messages>
void fuzz_one_of(std::string_view input) {
    constexpr std::array readers{fuzz_message<Messages>...};
    if (!input.empty()) {
        readers.at(static_cast<unsigned char>(input.front()) % readers.size())(input.substr(1));
    }
}

template <typename... Messages>
Target edge_target(std::string_view name, const Messages&... samples) {
    char place = 0;
    return {name, fuzz_one_of<Messages...>, {place++ + wire::encode(samples).substr(wire::first_line.size())...}};
}

}  // namespace

Targets edge_targets() {
    const std::string key = "default/abc";
    Link link;
    link.url = "https://example.com/";
    link.viewers = {"ann"};
    const std::string record = sealed_record(encode_record(link));
    const std::vector<ListedLink> links{{key, Presence::found, record}};
    const BlockPage blocks{{{Block::Kind::domain, "bad.example"}}, {1, 2}};
    const LogPage page{.entries = {{3, {{Change::Kind::edited, key}}}}, .end = 3, .store_id = 1, .links = links};
    return {
        edge_target("edge_request", wire::Lookup{{key}},
                    wire::Poll{{.log_after = LogPlace{1, 2, 3}, .blocks_after = BlockCursor{1, 2}},
                               {"0123456789abcdef", true, "tokyo"}},
                    wire::Scan{{key, 10, true}}, wire::Admit{{Admission::Kind::password, key, "guess", "192.0.2.1"}},
                    wire::Upload{{"a"}, {"entries"}, {"b"}}, wire::AskKey()),
        edge_target("edge_reply", wire::LookupReply{{{Presence::found, record, 3}}},
                    wire::PollReply{{.log = page, .quota_uses = {{1, {latest_time, 2, 3}}}}, blocks},
                    wire::ScanReply{links}, wire::AdmitReply{{Problem{Error::wrong_key, "no"}, "ann", record}},
                    wire::UploadReply{{FileFate::stored}}, wire::KeyReply{"key"}),
    };
}

}  // namespace shortlink::fuzz
