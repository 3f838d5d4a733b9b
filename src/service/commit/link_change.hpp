// The one way in which a link that exists is changed. One thread, inside Committer.
#pragma once

#include <string>
#include <string_view>

#include "core/link/link.hpp"
#include "store/tables/log/transaction.hpp"

namespace shortlink {

// Writes the link, tells all nodes, and records the event. It checks nothing. `actor` is empty for a purge.
// Either link may be a tombstone, but not both. `base_url` is for webhooks, where the request has one.
void store_link_change(Transaction& transaction, const Link& before, const Link& after, const std::string& actor,
                       std::string_view base_url = {});

// All of that but the writing of the link itself, for EditGroup.
void record_link_change(Transaction& transaction, const Link& before, const Link& after, const std::string& actor,
                        std::string_view base_url);

// As store_link_change(), for a link that gets another code, which must be clear. All that it has goes along, and the
// tombstone `left_behind` takes the old code. It needs check_statistics_can_move() first.
void store_link_rename(Transaction& transaction, const Link& before, const Link& after, const Link& left_behind,
                       const std::string& actor, std::string_view base_url);

}  // namespace shortlink
