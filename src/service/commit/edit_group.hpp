// Reads the links that a commit's edits are about, and writes them back, with a few statements for all.
// One thread, inside Committer. No other code may change links while it lives.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/tables/links/link_table.hpp"
#include "store/tables/log/transaction.hpp"

namespace shortlink {

class EditGroup {
public:
    EditGroup(Transaction& shared, std::span<const std::string> keys);

    Transaction& transaction;

    // One of those links with its clicks, unless it is deleted, or has been taken or changed before.
    std::optional<Link> take(const std::string& key);

    // As store_link_change(), but the link's row is written by the next save().
    void change(Link before, const Link& after, const std::string& actor, std::string_view base_url);
    // For a link that is changed past this group.
    void forget(const Link& link) { links_.erase(link.key()); }

    // Has to come before any read of links from the store, and last of all.
    void save();

private:
    LinksByKey links_;
    std::vector<LinkUpdate> unsaved_;
};

}  // namespace shortlink
