// The one rule for whether a link that exists may be handed out in place of a new one. One thread, and not the event
// loop; throws StoreError.
#pragma once

#include <map>

#include "cache/zone.hpp"
#include "core/link/draft.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

class ReuseRule {
public:
    ReuseRule(Connection& db, Zone& zone, Time now) : db_(db), zone_(zone), now_(now) {}

    // Whether `existing` gives all that the checked draft asks for. It may have been edited since it was made.
    bool allows(const Draft& draft, const Link& existing);

private:
    bool has_spent_redirects(std::int64_t key_id);

    Connection& db_;
    Zone& zone_;
    Time now_;
    std::map<std::int64_t, bool> spent_;  // By the key's id.
};

}  // namespace shortlink
