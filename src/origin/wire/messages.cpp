#include "origin/wire/messages.hpp"

#include <algorithm>

#include "core/link/record.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "origin/wire/codec.hpp"

namespace shortlink::wire {
namespace {

constexpr std::size_t longest_word = 255;
constexpr std::size_t longest_secret = 16384;
constexpr std::size_t most_scanned = 100'000;

constexpr std::size_t most_request_items = 4 * most_files;
constexpr std::size_t most_reply_items = 2'000'000;

bool is_key(std::string_view key) { return key.size() <= longest_key && contains(key, "/"); }

// Fit for a column of names, and for the log.
bool is_word(std::string_view text) { return text.size() <= longest_word && is_utf8(text) && !has_control(text); }

bool is_file_name(std::string_view name) { return !name.empty() && is_word(name); }

// The store keeps signed numbers.
bool is_storable(std::uint64_t number) { return number <= std::uint64_t{1} << 62U; }

// Records go into shared memory and into response headers.
bool fits(Presence presence, std::string_view record) {
    return presence == Presence::found ? is_sound_record(record) : record.empty();
}

}  // namespace

// The parts of requests

template <>
struct Fields<LogPlace> {
    static void list(auto& io, auto& place) {
        io(place.store_id, place.applied, place.newest);
        io.require(is_storable(place.applied) && is_storable(place.newest));
    }
};

template <>
struct Fields<BlockCursor> {
    static void list(auto& io, auto& cursor) {
        io(cursor.position, cursor.id);
        io.require(is_storable(cursor.position));
    }
};

template <>
struct Fields<NodeReport> {
    static void list(auto& io, auto& report) {
        io(report.id, report.name, report.version, report.applied, report.autonomy, report.spool_bytes,
           report.copy_links, report.copy_is_complete);
        io.require(is_node_id(report.id) && is_word(report.name) && is_word(report.version));
        io.require(is_storable(report.applied) && report.autonomy <= longest_autonomy &&
                   is_storable(report.spool_bytes) && is_storable(report.copy_links));
    }
};

// The parts of replies

template <>
struct Fields<LinkRead> {
    static void list(auto& io, auto& read) {
        io.choice(read.presence, Presence::unknown);
        io(read.record, read.as_of, read.stale);
        io.require(fits(read.presence, read.record));
    }
};

template <>
struct Fields<ListedLink> {
    static void list(auto& io, auto& link) {
        io.choice(link.presence, Presence::unknown);
        io(link.key, link.record);
        io.require(is_key(link.key) && fits(link.presence, link.record));
    }
};

template <>
struct Fields<Change> {
    static void list(auto& io, auto& change) {
        io.choice(change.kind, Change::Kind::created_alone);
        io(change.key);
        io.require(change.key.size() <= longest_key);
    }
};

template <>
struct Fields<LogEntry> {
    static void list(auto& io, auto& entry) {
        io(entry.position, entry.changes);
        io.require(is_storable(entry.position));
    }
};

template <>
struct Fields<LogPage> {
    static void list(auto& io, auto& page) {
        io(page.entries, page.end, page.store_id, page.has_gap, page.was_restored, page.links);
        io.require(is_storable(page.end));
    }
};

// An edge has no use for a block's reason, which is a note between admins.
template <>
struct Fields<Block> {
    static void list(auto& io, auto& block) {
        io.choice(block.kind, Block::Kind::team);
        io(block.value, block.lifted);
    }
};

template <>
struct Fields<BlockPage> {
    static void list(auto& io, auto& page) { io(page.blocks, page.end); }
};

template <>
struct Fields<QuotaUse> {
    static void list(auto& io, auto& use) { io(use.period_end, use.used, use.allowed); }
};

template <>
struct Fields<Problem> {
    static void list(auto& io, auto& problem) {
        io.choice(problem.error, Error::unavailable);
        io(problem.detail, problem.retry_after);
    }
};

template <>
struct Fields<FileFate> {
    static void list(auto& io, auto& fate) { io.choice(fate, FileFate::damaged); }
};

// The messages

template <>
struct Fields<Lookup> {
    static void list(auto& io, auto& call) {
        io(call.keys);
        io.require(call.keys.size() <= most_keys && std::ranges::all_of(call.keys, is_key));
    }
};

template <>
struct Fields<LookupReply> {
    static void list(auto& io, auto& reply) { io(reply.reads); }
};

template <>
struct Fields<Poll> {
    static void list(auto& io, auto& call) {
        auto& wanted = call.wanted;
        io(wanted.log_after, wanted.records, wanted.may_wait, wanted.blocks_after, wanted.quota_uses);
        io(call.report, call.quota_digest);
    }
};

template <>
struct Fields<PollReply> {
    static void list(auto& io, auto& reply) {
        auto& changes = reply.changes;
        io(changes.log, changes.blocks, changes.quota_uses, changes.time, changes.has_more);
        io(reply.new_blocks, reply.quota_digest);
    }
};

template <>
struct Fields<Scan> {
    static void list(auto& io, auto& call) {
        io(call.wanted.after, call.wanted.limit, call.wanted.records);
        io.require(call.wanted.after.empty() || is_key(call.wanted.after));
        io.require(call.wanted.limit > 0 && call.wanted.limit <= most_scanned);
    }
};

template <>
struct Fields<ScanReply> {
    static void list(auto& io, auto& reply) { io(reply.links); }
};

template <>
struct Fields<Admit> {
    static void list(auto& io, auto& call) {
        auto& asked = call.admission;
        io.choice(asked.kind, Admission::Kind::click);
        io(asked.key, asked.secret, asked.client, asked.viewer, asked.viewer_key, asked.is_configured,
           asked.clicks_allowed);
        io.require(is_key(asked.key) && is_word(asked.client));
        io.require(std::max({asked.secret.size(), asked.viewer.size(), asked.viewer_key.size()}) <= longest_secret);
    }
};

template <>
struct Fields<AdmitReply> {
    static void list(auto& io, auto& reply) {
        auto& admitted = reply.admitted;
        io(admitted.refusal, admitted.user, admitted.record);
        io.require(admitted.record.empty() || is_sound_record(admitted.record));
    }
};

template <>
struct Fields<Upload> {
    static void list(auto& io, auto& call) {
        io(call.names, call.entries, call.deleted);
        io.require(call.names.size() <= most_files && call.entries.size() == call.names.size());
        io.require(std::ranges::all_of(call.names, is_file_name) && std::ranges::all_of(call.deleted, is_file_name));
    }
};

template <>
struct Fields<UploadReply> {
    static void list(auto& io, auto& reply) { io(reply.fates); }
};

template <>
struct Fields<AskKey> {
    static void list(auto& /*io*/, auto& /*call*/) {}
};

template <>
struct Fields<KeyReply> {
    static void list(auto& io, auto& reply) { io(reply.sealing_key); }
};

template <typename Message>
std::string encode(const Message& message) {
    Encoder out(first_line);
    out(message);
    return out.take();
}

template <typename Message>
std::optional<Message> decode(std::string_view bytes) {
    if (!bytes.starts_with(first_line)) {
        return {};
    }
    constexpr bool is_request = requires { typename Message::Reply; };
    Decoder in(bytes.substr(first_line.size()), is_request ? most_request_items : most_reply_items);
    Message message;
    in(message);
    return in.is_whole() ? std::optional(std::move(message)) : std::nullopt;
}

template std::string encode(const Lookup&);
template std::string encode(const LookupReply&);
template std::string encode(const Poll&);
template std::string encode(const PollReply&);
template std::string encode(const Scan&);
template std::string encode(const ScanReply&);
template std::string encode(const Admit&);
template std::string encode(const AdmitReply&);
template std::string encode(const Upload&);
template std::string encode(const UploadReply&);
template std::string encode(const AskKey&);
template std::string encode(const KeyReply&);

template std::optional<Lookup> decode(std::string_view);
template std::optional<LookupReply> decode(std::string_view);
template std::optional<Poll> decode(std::string_view);
template std::optional<PollReply> decode(std::string_view);
template std::optional<Scan> decode(std::string_view);
template std::optional<ScanReply> decode(std::string_view);
template std::optional<Admit> decode(std::string_view);
template std::optional<AdmitReply> decode(std::string_view);
template std::optional<Upload> decode(std::string_view);
template std::optional<UploadReply> decode(std::string_view);
template std::optional<AskKey> decode(std::string_view);
template std::optional<KeyReply> decode(std::string_view);

}  // namespace shortlink::wire
