#include "origin/sql/link_reader.hpp"

#include "cache/condition_table.hpp"
#include "core/link/any_case.hpp"
#include "core/link/record.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "store/tables/links/link_table.hpp"
#include "store/tables/links/spellings.hpp"
#include "store/tables/log/change_log.hpp"

namespace shortlink {
namespace {

bool is_unread(const LinkRead& read) { return read.presence == Presence::unknown; }

std::vector<std::string> unread_keys(std::span<const std::string> keys, const std::vector<LinkRead>& reads) {
    std::vector<std::string> unread;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (is_unread(reads[i])) {
            unread.push_back(keys[i]);
        }
    }
    return unread;
}

// The links that keys of both kinds reach.
class ReachedLinks {
public:
    ReachedLinks(Connection& db, std::vector<std::string> keys, KeyQuotas& quotas) {
        std::vector<std::string> in_any_case;
        for (const std::string& key : keys) {
            if (is_any_case_key(key)) {
                in_any_case.emplace_back(without_any_case_mark(key));
            }
        }
        std::erase_if(keys, is_any_case_key);
        spellings_ = Spellings(db, in_any_case);
        for (const std::string& key : in_any_case) {
            if (!spellings_.of(key).empty()) {
                keys.push_back(spellings_.reached_by(key));
            }
        }
        links_ = load_links(db, keys);
        quotas.learn(db, links_);
    }

    // Null if it reaches none.
    const Link* find(const std::string& key) const {
        const auto link =
            is_any_case_key(key) ? links_.find(spellings_.reached_by(without_any_case_mark(key))) : links_.find(key);
        return link == links_.end() ? nullptr : &link->second;
    }

    bool is_only_spelling(std::string_view key) const {
        return is_any_case_key(key) && spellings_.of(without_any_case_mark(key)).size() == 1;
    }

private:
    Spellings spellings_;
    LinksByKey links_;
};

}  // namespace

std::vector<LinkRead> LinkReader::read(std::span<const std::string> keys) {
    std::vector<LinkRead> reads(keys.size());
    try {
        read_replica(keys, reads);
    } catch (const std::exception& error) {
        zone_.conditions().raise(Condition::replica_down, error.what());
    }
    try {
        read_primary(keys, reads);
    } catch (const std::exception& error) {
        if (!freshness_.store_is_down()) {
            complain_(Severity::error, concat("a lookup failed: ", error.what()));
        }
    }
    return reads;
}

// A replica is one more cache, whose `as_of` is its own place in the log. What it lacks may be new.
void LinkReader::read_replica(std::span<const std::string> keys, std::vector<LinkRead>& reads) {
    const std::vector<std::string> wanted =
        store_.has_replica() ? unread_keys(keys, reads) : std::vector<std::string>();
    if (wanted.empty()) {
        return;
    }
    LogHead head{};
    const ReachedLinks links = store_.run(Purpose::replica, [&](Connection& db) {
        head = read_log_head(db);
        return ReachedLinks(db, wanted, quotas_);
    });
    if (freshness_.store_id() != 0 && head.store_id != freshness_.store_id()) {
        throw std::runtime_error("it holds another database than the primary");
    }
    const Position as_of = std::min(head.position, freshness_.head());
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const Link* link = links.find(keys[i]);
        if (link == nullptr) {
            continue;
        }
        const std::string key = link->key();
        const Trust trust = freshness_.judge(zone_.hash(key), as_of, current_instant());
        // The primary may have a spelling that the replica lacks, and it may be the very one that was asked for.
        const bool is_only_spelling =
            links.is_only_spelling(keys[i]) && !freshness_.may_miss_spelling(zone_.folded_hash(key), as_of);
        const bool is_trusted = trust == Trust::fresh || (trust == Trust::stale && freshness_.store_is_down());
        if (is_trusted && (is_only_spelling || key == without_any_case_mark(keys[i]))) {
            reads[i] = found(*link, as_of, is_only_spelling);
            reads[i].stale = trust == Trust::stale;
        }
    }
}

void LinkReader::read_primary(std::span<const std::string> keys, std::vector<LinkRead>& reads) {
    const std::vector<std::string> wanted = unread_keys(keys, reads);
    if (wanted.empty() || freshness_.store_is_down()) {
        return;
    }
    const Position as_of = freshness_.head();
    zone_.counters().add(Counter::store_reads);
    const ReachedLinks links =
        store_.run(Purpose::lookup, [&](Connection& db) { return ReachedLinks(db, wanted, quotas_); });
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (is_unread(reads[i])) {
            const Link* link = links.find(keys[i]);
            reads[i] =
                link == nullptr ? LinkRead{Presence::absent} : found(*link, as_of, links.is_only_spelling(keys[i]));
        }
    }
}

LinkRead LinkReader::found(const Link& link, Position as_of, bool is_only_spelling) {
    std::string record = encode_record(link, quotas_.of(link), is_only_spelling);
    if (!is_sound_record(record)) {
        complain_(Severity::error, concat("the stored link ", quote(link.key()), " is damaged"));
        return {};
    }
    return {Presence::found, std::move(record), as_of};
}

}  // namespace shortlink
