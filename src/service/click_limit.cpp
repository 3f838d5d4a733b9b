#include "service/click_limit.hpp"

#include "service/committer.hpp"
#include "store/link_table.hpp"

namespace shortlink {
namespace {

// Spends a click if more than `reserve` are left.
std::optional<Link> spend_above(Connection& db, const std::string& key, int reserve) {
    const bool spent =
        db.execute(Sql("UPDATE shortlink_links SET spent_clicks = spent_clicks + 1"
                       " WHERE namespace = ? AND code = ? AND state = ? AND spent_clicks + ? < max_clicks",
                       space_of(key), code_of(key), static_cast<int>(LinkState::enabled), reserve)) > 0;
    return spent ? std::nullopt : std::optional(reread_link(db, key));
}

}  // namespace

std::optional<Link> spend_click(Node& node, const std::string& key) {
    std::optional<Link> unspent;
    node.store.transact(Purpose::spend, [&](Connection& db) { unspent = spend_above(db, key, 1); });
    if (!unspent || unspent->max_clicks == 0 || !unspent->is_live(current_time())) {
        return unspent;
    }
    // The last click changes what every cache should say, so it goes into the change log.
    node.committer->commit([&](Transaction& transaction) {
        unspent = spend_above(transaction.db, key, 0);
        if (!unspent) {
            transaction.announce({Change::Kind::edited, key});
        }
    });
    return unspent;
}

Link reread_link(Connection& db, const std::string& key) { return load_link(db, key).value_or(tombstone_of({}, {})); }

}  // namespace shortlink
