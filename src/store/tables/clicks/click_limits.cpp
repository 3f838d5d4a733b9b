#include "store/tables/clicks/click_limits.hpp"

#include "core/base/crypto.hpp"
#include "core/link/link.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {

bool spend_click_above(Connection& db, const std::string& key, int reserve) {
    return db.execute(Sql("UPDATE shortlink_links SET spent_clicks = spent_clicks + 1"
                          " WHERE namespace = ? AND code = ? AND state = ? AND spent_clicks + ? < max_clicks",
                          space_of(key), code_of(key), static_cast<int>(LinkState::enabled), reserve)) > 0;
}

// The count is a lease's next free number. A key may be longer than a lease's name, so its digest stands for it.
bool spend_configured_click(Connection& db, const std::string& key, std::int64_t allowed) {
    const std::string name = concat("clicks ", to_hex(digest({key})));
    db.execute(Sql("INSERT INTO shortlink_leases (name, next_free) VALUES (?, 0)", name)
                   .add(db.dialect().on_conflict("name", "next_free = next_free")));
    return db.execute(Sql("UPDATE shortlink_leases SET next_free = next_free + 1 WHERE name = ? AND next_free < ?",
                          name, allowed)) > 0;
}

}  // namespace shortlink
