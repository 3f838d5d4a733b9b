#include "store/statistics/erasure.hpp"

#include <map>

#include "core/link/record.hpp"
#include "store/statistics/link_moves.hpp"
#include "store/store.hpp"
#include "store/tables/clicks/click_tables.hpp"
#include "store/tables/history/kept_links.hpp"
#include "store/tables/history/renames.hpp"
#include "store/tables/links/link_table.hpp"

namespace shortlink {
namespace {

void describe_link_in(LinkCheck& check, const Link& link) {
    check.stamp = link_stamp(link.created_at);
    check.owner = link.owner;
    check.created_at = link.created_at;
    check.tags = tag_digests(link.tags);
}

// Of the links that have these keys now.
std::vector<LinkCheck> check_holders(Connection& db, std::span<const std::string> keys) {
    using enum LinkCheck::Presence;
    const std::vector<PreciseTime> counts_from = load_counts_from(db, keys);
    std::vector<LinkCheck> checks;
    std::vector<std::string> tombstones;
    for_each_chunk(keys, 1000, [&](std::span<const std::string> chunk) {
        const LinksByKey links = load_links(db, chunk);
        for (const std::string& key : chunk) {
            LinkCheck check{.counts_from = counts_from[checks.size()]};
            if (const auto found = links.find(key); found != links.end()) {
                check.presence = found->second.state == LinkState::deleted ? gone : live;
                describe_link_in(check, found->second);
            }
            if (check.presence == gone) {
                tombstones.push_back(key);
            }
            checks.push_back(std::move(check));
        }
    });
    const auto kept = load_kept_links(db, tombstones);
    for (std::size_t place = 0; place < keys.size() && !kept.empty(); ++place) {
        if (const auto found = kept.find(keys[place]); found != kept.end()) {
            checks[place].presence = deleted;
            describe_link_in(checks[place], found->second.link);
        }
    }
    return checks;
}

}  // namespace

void erase_statistics(Connection& db, const Link& link) {
    LongStatisticsWork({link}).do_apart(db);
    PreciseTime counts_from;
    in_transaction(db, [&](Connection&) {
        StatisticsLock statistics(db, {});
        statistics.reset(link);
        counts_from = statistics.time();
    });
    while (delete_logged_clicks(db, link, counts_from)) {
    }
}

std::vector<LinkCheck> check_links(Connection& db, std::span<const std::string> keys) {
    std::vector<LinkCheck> checks = check_holders(db, keys);
    std::multimap<std::string, LinkCheck> renamed;
    const std::vector<Rename> renames = load_renames_from(db, keys);
    std::vector<std::string> new_keys;
    for (const Rename& rename : renames) {
        new_keys.push_back(rename.new_key);
    }
    for (auto rename = renames.begin(); LinkCheck & check : check_holders(db, new_keys)) {
        check.new_key = rename->new_key;
        renamed.emplace((rename++)->old_key, std::move(check));
    }
    for (std::size_t place = 0; place < keys.size() && !renamed.empty(); ++place) {
        for (auto [entry, end] = renamed.equal_range(keys[place]); entry != end; ++entry) {
            checks[place].renamed.push_back(entry->second);
        }
    }
    return checks;
}

}  // namespace shortlink
