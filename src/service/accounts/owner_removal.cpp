#include "service/accounts/owner_removal.hpp"

#include <algorithm>
#include <thread>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "service/accounts/account_events.hpp"
#include "service/accounts/owners.hpp"
#include "service/commit/identity_check.hpp"
#include "service/commit/link_change.hpp"
#include "service/commit/owner_check.hpp"
#include "store/tables/accounts/key_table.hpp"
#include "store/tables/accounts/member_table.hpp"
#include "store/tables/accounts/user_table.hpp"
#include "store/tables/clicks/link_counts.hpp"
#include "store/tables/links/link_table.hpp"

namespace shortlink {
namespace {

constexpr std::size_t links_moved_at_once = 100;
// Well within the time that the API gives a call.
constexpr std::chrono::seconds longest_removal{20};

std::uint64_t count_all_links(Connection& db, const std::string& owner) {
    return count_links_of_each(db, Owners({owner}))[owner];
}

// One transaction of a removal.
class RemovalStep {
public:
    RemovalStep(Transaction& transaction, const std::string& actor, const std::string& name, const LinkFate& fate)
        : transaction_(transaction),
          db_(transaction.db),
          actor_(actor),
          fate_(fate),
          owner_(load_user(db_, name).value()) {}

    // True if it was the last.
    Result<bool> run() {
        std::vector<Link> links = next_links();
        if (Refusal refusal = check_fate(links)) {
            return *refusal;
        }
        if (fate_.kind != LinkFate::Kind::kept) {
            load_clicks(db_, links);
            for (const Link& link : links) {
                store_link_change(transaction_, link, sent_on(link), actor_);
            }
            if (links.size() == links_moved_at_once) {
                return false;
            }
        }
        delete_owner();
        return true;
    }

private:
    std::vector<Link> next_links() const {
        std::vector<Link> links;
        for (const std::string& space : list_namespaces(db_)) {
            std::ranges::move(load_links_of(db_, space, owner_.name, links_moved_at_once - links.size()),
                              std::back_inserter(links));
        }
        return links;
    }

    Refusal check_fate(const std::vector<Link>& links) const {
        switch (fate_.kind) {
            case LinkFate::Kind::unsaid: return links.empty() ? Refusal() : ask_where_links_go();
            case LinkFate::Kind::kept:
                if (owner_.blocked && !links.empty()) {
                    return field_problem("links",
                                         "cannot be kept for a blocked user, since they would stay blocked for good; "
                                         "unblock the user first, hand the links over, or delete them",
                                         Error::conflict)
                        .because("links_of_blocked_user");
                }
                break;
            case LinkFate::Kind::deleted: break;
            case LinkFate::Kind::handed_over: return check_hand_over(links);
        }
        return {};
    }

    Problem ask_where_links_go() const {
        const std::uint64_t count = count_all_links(db_, owner_.name);
        return Problem{Error::conflict, concat(quote(owner_.name), " has ", count, count == 1 ? " link" : " links",
                                               "; say where they go, with links_to=NAME",
                                               owner_.is_team ? "" : ", links=keep", " or links=delete")}
            .because("has_links", {{"links", count}});
    }

    Refusal check_hand_over(const std::vector<Link>& links) const {
        if (fate_.heir == owner_.name) {
            return field_problem("links_to", "must name another user or team");
        }
        const auto damaged = std::ranges::find(links, LinkState::damaged, &Link::state);
        return damaged != links.end() ? damaged_link(*damaged) : check_owner_exists(db_, fate_.heir, "links_to");
    }

    Link sent_on(const Link& link) const {
        if (fate_.kind == LinkFate::Kind::deleted) {
            return tombstone_of(link, transaction_.now());
        }
        Link after = link;
        after.owner = fate_.heir;
        after.updated_at = transaction_.now();
        if (check_identity(db_, link, after)) {
            after.external_id.clear();
        }
        return after;
    }

    void delete_owner() {
        transaction_.announce({Change::Kind::access});
        // A link that an admin brings back must not be blocked for good.
        if (std::exchange(owner_.blocked, false)) {
            save_user_block(transaction_, Block::Kind::user, owner_.name, false);
        }
        const bool was_deleted = std::exchange(owner_.deleted, true);
        owner_.password_hash.clear();
        save_user(db_, owner_);
        if (was_deleted) {
            return;
        }
        save_user_block(transaction_, Block::Kind::deleted_user, owner_.name, true);
        revoke_keys_of(db_, owner_.name);
        delete_logins_of(db_, owner_.name, 0);
        delete_memberships_of(db_, owner_.name);
        set_owner_quota(transaction_, owner_.name, {});
        AccountEvents(transaction_, actor_).owner_deleted(owner_);
    }

    Transaction& transaction_;
    Connection& db_;
    const std::string& actor_;
    const LinkFate& fate_;
    User owner_;
};

}  // namespace

Result<LinksLeft> remove_owner(Store& store, Committer& committer, const std::string& actor, const std::string& name,
                               const LinkFate& fate) {
    for (const Instant deadline = current_instant() + longest_removal; current_instant() < deadline;) {
        const Instant start = current_instant();
        Result<bool> is_done = false;
        committer.commit(
            [&](Transaction& transaction) { is_done = RemovalStep(transaction, actor, name, fate).run(); });
        if (!is_done.ok()) {
            return is_done.problem();
        }
        if (*is_done) {
            return LinksLeft();
        }
        // Writers in other processes wait for the same lock, and SQLite gives it to whoever asks next.
        std::this_thread::sleep_for((current_instant() - start) / 2);
    }
    // The last step may have moved the last link, and yet have left the owner.
    return LinksLeft{std::max<std::uint64_t>(store.run(Purpose::general, count_all_links, name), 1)};
}

}  // namespace shortlink
