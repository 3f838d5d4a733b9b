#include "service/link_reader.hpp"

#include "core/record.hpp"
#include "core/text.hpp"
#include "service/log_follower.hpp"
#include "store/link_table.hpp"

namespace shortlink {
namespace {

bool is_unread(const StoreRead& read) { return read.kind == Answer::Kind::unavailable; }

std::vector<std::string> unread_keys(const std::vector<std::string>& keys, const std::vector<StoreRead>& reads) {
    std::vector<std::string> unread;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (is_unread(reads[i])) {
            unread.push_back(keys[i]);
        }
    }
    return unread;
}

}  // namespace

std::vector<StoreRead> LinkReader::read(const LinkBatch& batch) {
    std::vector<StoreRead> reads(batch.keys.size());
    read_rest(batch.keys, reads);
    return reads;
}

std::vector<StoreRead> LinkReader::read_unlikely(const LinkBatch& batch) {
    std::vector<StoreRead> reads(batch.keys.size());
    if (node_.follower->catch_up(batch.asked_at)) {
        for (std::size_t i = 0; i < reads.size(); ++i) {
            if (node_.zone.filter_lacks(node_.zone.hash(batch.keys[i]))) {
                reads[i].kind = Answer::Kind::absent;
            }
        }
    }
    read_rest(batch.keys, reads);
    return reads;
}

void LinkReader::read_rest(const std::vector<std::string>& keys, std::vector<StoreRead>& reads) {
    node_.follower->ensure_started();
    try {
        read_replica(keys, reads);
    } catch (const std::exception& error) {
        complain_of_replica_(Severity::warning, concat("the replica is skipped: ", error.what()));
    }
    try {
        read_primary(keys, reads);
    } catch (const std::exception& error) {
        complain_(Severity::error, concat("a lookup failed: ", error.what()));
    }
}

// A replica is one more cache, whose `as_of` is its own place in the log. What it lacks may be new.
void LinkReader::read_replica(const std::vector<std::string>& keys, std::vector<StoreRead>& reads) {
    const std::vector<std::string> wanted =
        node_.store.has_replica() ? unread_keys(keys, reads) : std::vector<std::string>();
    if (wanted.empty()) {
        return;
    }
    LogHead head{};
    const LinksByKey links = node_.store.read(Purpose::replica, [&](Connection& db) {
        head = read_log_head(db);
        return load_links(db, wanted);
    });
    if (freshness_.store_id() != 0 && head.store_id != freshness_.store_id()) {
        throw std::runtime_error("it holds another database than the primary");
    }
    const Position as_of = std::min(head.position, freshness_.head());
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const auto link = links.find(keys[i]);
        const Trust trust = freshness_.judge(node_.zone.hash(keys[i]), as_of, current_instant());
        if (link != links.end() && (trust == Trust::fresh || (trust == Trust::stale && freshness_.store_is_down()))) {
            reads[i] = found(link->second, as_of);
            reads[i].stale = trust == Trust::stale;
        }
    }
}

void LinkReader::read_primary(const std::vector<std::string>& keys, std::vector<StoreRead>& reads) {
    const std::vector<std::string> wanted = unread_keys(keys, reads);
    if (wanted.empty() || freshness_.store_is_down()) {
        return;
    }
    const Position as_of = freshness_.head();
    node_.zone.counters().add(Counter::store_reads);
    const LinksByKey links = node_.store.read(Purpose::lookup, [&](Connection& db) { return load_links(db, wanted); });
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (is_unread(reads[i])) {
            const auto link = links.find(keys[i]);
            reads[i] = link == links.end() ? StoreRead{Answer::Kind::absent} : found(link->second, as_of);
        }
    }
}

StoreRead LinkReader::found(const Link& link, Position as_of) {
    std::string record = encode_record(link);
    if (!is_sound_record(record)) {
        complain_(Severity::error, concat("the stored link ", quote(link.key()), " is damaged"));
        return {};
    }
    return {Answer::Kind::found, std::move(record), as_of};
}

}  // namespace shortlink
