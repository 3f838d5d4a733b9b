#include "service/commit/edit_group.hpp"

#include <utility>

#include "service/commit/link_change.hpp"

namespace shortlink {

EditGroup::EditGroup(Transaction& shared, std::span<const std::string> keys)
    : transaction(shared), links_(load_links(shared.db, keys)) {
    std::erase_if(links_, [](const auto& each) { return each.second.state == LinkState::deleted; });
    std::vector<Link*> found;
    for (auto& [key, link] : links_) {
        found.push_back(&link);
    }
    load_clicks(transaction.db, found);
}

std::optional<Link> EditGroup::take(const std::string& key) {
    auto found = links_.extract(key);
    return found ? std::optional(std::move(found.mapped())) : std::nullopt;
}

void EditGroup::change(Link before, const Link& after, const std::string& actor, std::string_view base_url) {
    forget(before);
    record_link_change(transaction, before, after, actor, base_url);
    unsaved_.push_back({std::move(before), after});
}

void EditGroup::save() { update_links(transaction.db, std::exchange(unsaved_, {})); }

}  // namespace shortlink
