#include "origin/sql/link_lister.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/link/sealing.hpp"
#include "store/tables/links/key_scan.hpp"
#include "store/tables/links/link_columns.hpp"

namespace shortlink {
namespace {

constexpr std::size_t links_in_first_read = 16;
constexpr std::size_t links_in_one_read = 1000;
constexpr std::size_t bytes_in_listing = std::size_t{2} << 20U;
constexpr std::size_t most_bytes_in_page = 2 * bytes_in_listing;

LinksByKey take_rows(Rows& rows, std::vector<std::string>& keys) {
    LinksByKey links;
    for (Row& row : rows) {
        keys.push_back(take_link_key(row));
        links.emplace(keys.back(), read_link_columns(row));
    }
    return links;
}

std::size_t size_of_listed(const ListedLink& link) { return link.key.size() + link.record.size(); }

std::string listed_columns() { return "namespace, code, " + link_columns(); }

}  // namespace

std::vector<ListedLink> LinkLister::scan(Connection& db, const ScanWanted& wanted) {
    std::vector<ListedLink> listed;
    if (!wanted.records) {
        for (std::string& key : read_keys_after(db, wanted.after, wanted.limit)) {
            listed.push_back({std::move(key)});
        }
        return listed;
    }
    for (std::size_t bytes = 0; listed.size() < wanted.limit;) {
        // The first reads are small, since a few large links may fill the page.
        const std::size_t most =
            std::min({links_in_first_read + 8 * listed.size(), links_in_one_read, wanted.limit - listed.size()});
        Rows rows = read_links_after(db, listed_columns(), listed.empty() ? wanted.after : listed.back().key, most);
        std::vector<std::string> keys;
        const LinksByKey links = take_rows(rows, keys);
        quotas_.learn(db, links);
        for (const std::string& key : keys) {
            bytes += size_of_listed(listed.emplace_back(list(key, links)));
            if (bytes >= bytes_in_listing) {
                return listed;
            }
        }
        if (keys.size() < most) {
            break;
        }
    }
    return listed;
}

void LinkLister::add_records(Connection& db, Changes& changes) {
    LogPage& page = changes.log;
    std::unordered_set<std::string_view> seen;
    auto entry = page.entries.begin();
    for (std::size_t bytes = 0; entry != page.entries.end() && bytes < bytes_in_listing;) {
        std::vector<std::string> keys;
        for (; entry != page.entries.end() && keys.size() < links_in_one_read; ++entry) {
            for (const Change& change : entry->changes) {
                if (!change.key.empty() && seen.insert(change.key).second) {
                    keys.push_back(change.key);
                }
            }
        }
        Rows rows = read_links_with_keys(db, listed_columns(), keys);
        std::vector<std::string> found;
        const LinksByKey links = take_rows(rows, found);
        quotas_.learn(db, links);
        for (const std::string& key : keys) {
            // An entry cannot be split. A copy fetches the records that are left out with a scan.
            const bool is_left_out = bytes >= most_bytes_in_page && links.contains(key);
            bytes += size_of_listed(page.links.emplace_back(is_left_out ? ListedLink{key} : list(key, links)));
        }
    }
    if (entry != page.entries.end()) {
        page.entries.erase(entry, page.entries.end());
        page.end = page.entries.back().position;
        changes.has_more = true;
    }
}

ListedLink LinkLister::list(const std::string& key, const LinksByKey& links) {
    const auto link = links.find(key);
    if (link == links.end()) {
        return {key, Presence::absent};
    }
    const std::string record = encode_record(link->second, quotas_.of(link->second));
    return is_sound_record(record) ? ListedLink{key, Presence::found, sealed_record(record)} : ListedLink{key};
}

}  // namespace shortlink
