#include "store/search/index_feed.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

#include "core/base/crypto.hpp"
#include "core/text/text.hpp"
#include "store/search/block_sieve.hpp"
#include "store/search/index_entry.hpp"
#include "store/tables/links/link_columns.hpp"
#include "store/tables/links/link_table.hpp"

namespace shortlink {
namespace {

constexpr std::size_t links_in_feed_step = 4000;
constexpr std::size_t links_loaded_at_once = 1000;
constexpr std::size_t links_in_bulk_commit = 200;
constexpr std::size_t full_block_size = 16 << 10;
constexpr std::int64_t owner_buckets = 64;

// All that one step has read from the store.
struct IndexNews {
    std::vector<std::string> replaced_keys;                // The index may hold these already.
    std::unordered_map<std::string, std::string> entries;  // By key.
    bool has_edits = false;
    bool is_bulk_load = false;
};

bool scan_has_passed(const IndexProgress& progress, const Link& link) {
    return progress.is_complete ||
           std::tie(link.space, link.created_at, link.code) <=
               std::tie(progress.scan_space, progress.scan_place.created_at, progress.scan_place.code);
}

// Moves the cursor on, and returns the keys that were created or changed.
std::set<std::string> read_logged_keys(Connection& store, IndexProgress& progress, IndexNews& news) {
    std::set<std::string> keys;
    std::size_t commits = 0;
    // Entries differ in size by a thousand times, so the first reads are short.
    for (std::size_t limit = 4; keys.size() < links_in_feed_step; limit = std::min<std::size_t>(limit * 4, 1024)) {
        const std::vector<LogEntry> entries = read_log(store, progress.cursor, limit).entries;
        if (entries.empty() || entries.front().position != progress.cursor) {
            throw IndexFault(IndexFault::Kind::unusable, "the change log no longer has the place where it stood");
        }
        for (auto entry = entries.begin() + 1; entry != entries.end() && keys.size() < links_in_feed_step; ++entry) {
            if (entry->has_reset()) {
                throw IndexFault(IndexFault::Kind::unusable, "the store was restored");
            }
            for (const Change& change : entry->changes) {
                const bool is_edit = change.kind == Change::Kind::edited;
                if (is_edit || change.is_creation()) {
                    keys.insert(change.key);
                }
                if (is_edit || (change.is_creation() && entry->position <= progress.read_at)) {
                    news.replaced_keys.push_back(change.key);
                }
                news.has_edits = news.has_edits || is_edit;
            }
            progress.cursor = entry->position;
            ++commits;
        }
        if (entries.size() < limit) {
            break;
        }
    }
    news.is_bulk_load = keys.size() > commits * links_in_bulk_commit;
    return keys;
}

void read_logged_links(Connection& store, IndexProgress& progress, IndexNews& news) {
    const std::set<std::string> logged = read_logged_keys(store, progress, news);
    const std::vector<std::string> keys(logged.begin(), logged.end());
    for_each_chunk(std::span(keys), links_loaded_at_once, [&](std::span<const std::string> chunk) {
        for (const auto& [key, link] : load_links(store, chunk)) {
            if (link.state != LinkState::deleted && scan_has_passed(progress, link)) {
                news.entries[key] = encode_index_entry(link);
            }
        }
    });
}

// Three plain ranges, since not every engine makes one range of a comparison of rows.
void scan_next_links(Connection& store, IndexProgress& progress, IndexNews& news) {
    const std::string space = progress.scan_space;
    const ListCursor place = progress.scan_place;
    std::size_t left = links_in_feed_step / 2;
    for (const Sql& range :
         {Sql("namespace = ? AND created_us = ? AND code > ? ORDER BY code", space, place.created_at, place.code),
          Sql("namespace = ? AND created_us > ? ORDER BY created_us, code", space, place.created_at),
          Sql("namespace > ? AND created_us >= 0 ORDER BY namespace, created_us, code", space)}) {
        Sql sql(concat("SELECT ", link_columns(), " FROM shortlink_links",
                       store.dialect().use_index("shortlink_links_newest"), " WHERE "));
        for (Row& row : store.query(sql.add_sql(range).add(" LIMIT ?", left))) {
            const Link link = read_link_columns(row);
            progress.scan_space = link.space;
            progress.scan_place = {link.created_at, link.code};
            if (link.state != LinkState::deleted) {
                news.entries[link.key()] = encode_index_entry(link);
            }
            --left;
        }
        if (left == 0) {
            news.is_bulk_load = true;
            return;
        }
    }
    progress.is_complete = true;
    progress.scan_place = {};
}

// An edited link stays in its block, unless it has changed hands. What is put in place is taken out of `news`.
void replace_entries(IndexFile& file, IndexNews& news) {
    const std::set<std::string> keys(news.replaced_keys.begin(), news.replaced_keys.end());
    BlockSieve(file, news.replaced_keys).for_each_block([&](IndexBlock block) {
        std::string kept;
        for (const IndexEntry& entry : decode_index_entries(block.entries)) {
            const std::string key = link_key(entry.space, entry.code);
            const auto fresh = news.entries.find(key);
            if (!keys.contains(key)) {
                kept += entry.bytes;
            } else if (fresh == news.entries.end()) {
                file.note_removal();
            } else if (decode_index_entries(fresh->second).front().owner == entry.owner) {
                kept += news.entries.extract(fresh).mapped();
            }
        }
        if (kept != block.entries) {
            block.entries = std::move(kept);
            file.save_block(block);
        }
        return true;
    });
}

void append_entries(IndexFile& file, const IndexNews& news) {
    std::map<std::pair<std::string_view, std::string_view>, std::vector<IndexEntry>> by_owner;
    for (const auto& [key, bytes] : news.entries) {
        const IndexEntry entry = decode_index_entries(bytes).front();
        by_owner[{entry.space, entry.owner}].push_back(entry);
    }
    std::map<std::int64_t, std::vector<IndexEntry>> by_bucket;
    for (const auto& [owner, entries] : by_owner) {
        const std::int64_t bucket = static_cast<unsigned char>(digest({owner.first, owner.second})[0]) % owner_buckets;
        std::ranges::copy(entries, std::back_inserter(by_bucket[bucket]));
    }
    for (auto& [bucket, entries] : by_bucket) {
        std::ranges::sort(entries, {}, &IndexEntry::created_at);
        IndexBlock block = file.load_open_block(bucket);
        for (const IndexEntry& entry : entries) {
            if (block.entries.size() >= full_block_size) {
                block.open_for.reset();
                file.save_block(std::exchange(block, {.open_for = bucket}));
            }
            block.entries += entry.bytes;
        }
        file.save_block(block);
    }
}

}  // namespace

bool is_of_another_store(const IndexProgress& progress, const LogHead& head) {
    return progress.revision != 0 && (progress.store_id != head.store_id || progress.cursor > head.position);
}

FeedStep feed_index(Connection& store, IndexFile& file) {
    IndexProgress progress = file.load_progress();
    const LogHead head = read_log_head(store);
    if (is_of_another_store(progress, head)) {
        throw IndexFault(IndexFault::Kind::unusable, "the store was restored or replaced");
    }
    if (progress.revision == 0) {
        progress = {.store_id = head.store_id, .cursor = head.position};
    } else if (progress.is_complete && progress.cursor == head.position) {
        return {progress};
    }
    IndexNews news;
    if (progress.cursor < head.position) {
        read_logged_links(store, progress, news);
    }
    // A scan may find a link whose creation is still to come in the log, and so may the read of one that was deleted.
    const bool reads_ahead = !progress.is_complete || news.has_edits;
    if (!progress.is_complete) {
        scan_next_links(store, progress, news);
    }
    if (reads_ahead) {
        progress.read_at = read_log_head(store).position;
    }
    file.write([&] {
        if (IndexProgress saved = file.load_progress(); saved.revision != progress.revision++) {
            progress = std::move(saved);
            return;
        }
        if (!news.replaced_keys.empty()) {
            replace_entries(file, news);
        }
        append_entries(file, news);
        file.save_progress(progress);
    });
    return {progress, news.is_bulk_load};
}

}  // namespace shortlink
