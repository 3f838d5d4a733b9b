// What an edge and the centre say to each other: Origin's calls, each a POST to `v1/` and its name. Any thread.
//
// A message is a line that names the protocol and its version, and then its fields in the order of messages.cpp.
// t/data/formats/ has a sample of each.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/fleet/node_report.hpp"
#include "core/text/text.hpp"
#include "origin/origin.hpp"

namespace shortlink::wire {

// Raise both with any change by which an earlier message would be misread.
inline constexpr std::string_view version = "v1";
inline constexpr std::string_view first_line = "shortlink edge 1\n";

inline constexpr std::string_view content_type = "application/vnd.shortlink.edge";

// The centre answers a poll after this long, news or none.
inline constexpr std::chrono::seconds longest_hold{4};

// An edge keeps its requests within nginx's default client_max_body_size, so that any proxy passes them on.
inline constexpr std::size_t usual_request = std::size_t{1000} << 10U;
// Only a spool file of an earlier release can make one larger.
inline constexpr std::size_t largest_request = std::size_t{3} << 20U;
inline constexpr std::size_t largest_reply = std::size_t{64} << 20U;

inline constexpr std::size_t longest_key = 2048;
inline constexpr std::size_t most_keys = 256;
inline constexpr std::size_t most_files = 2048;

struct LookupReply {
    std::vector<LinkRead> reads{};
};

// With no keys, it asks whether the centre can serve.
struct Lookup {
    static constexpr std::string_view name = "lookup";
    using Reply = LookupReply;

    std::vector<std::string> keys{};
};

struct PollReply {
    Changes changes{};
    // So that an edge need not ask again, where the centre has them at hand:
    std::optional<BlockPage> new_blocks{};  // All that were changed since the edge's place in the log.
    std::uint64_t quota_digest = 0;         // Of the use of quotas, which `changes` has if the edge's digest differs.
};

struct Poll {
    static constexpr std::string_view name = "changes";
    using Reply = PollReply;

    ChangesWanted wanted{};
    NodeReport report{};
    std::uint64_t quota_digest = 0;  // Zero if the edge holds no use of quotas.
};

struct ScanReply {
    std::vector<ListedLink> links{};
};

struct Scan {
    static constexpr std::string_view name = "scan";
    using Reply = ScanReply;

    ScanWanted wanted{};
};

struct AdmitReply {
    Admitted admitted{};
};

struct Admit {
    static constexpr std::string_view name = "admit";
    using Reply = AdmitReply;

    Admission admission{};
};

struct UploadReply {
    std::vector<FileFate> fates{};
};

struct Upload {
    static constexpr std::string_view name = "upload";
    using Reply = UploadReply;

    std::vector<std::string> names{};
    std::vector<std::optional<std::string>> entries{};  // For each name, as ClickUpload::read() gives them.
    std::vector<std::string> deleted{};
};

struct KeyReply {
    std::string sealing_key{};
};

struct AskKey {
    static constexpr std::string_view name = "key";
    using Reply = KeyReply;
};

template <typename Request>
std::string path_of() {
    return concat(version, "/", Request::name);
}

// Both are defined for all messages above.
template <typename Message>
std::string encode(const Message& message);

// Empty unless the bytes are exactly one such message, within all its limits.
template <typename Message>
std::optional<Message> decode(std::string_view bytes);

}  // namespace shortlink::wire
