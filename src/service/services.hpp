// All that the APIs may use of the node. It hands out services, and keeps the store and the committer to itself.
// On an API thread.
#pragma once

#include <functional>
#include <optional>

#include "cache/zone.hpp"
#include "redis/client/redis_topology.hpp"
#include "service/access/authenticator.hpp"
#include "service/access/blocks.hpp"
#include "service/access/password_checker.hpp"
#include "service/accounts/accounts.hpp"
#include "service/accounts/teams.hpp"
#include "service/analytics/stats.hpp"
#include "service/fleet/copy_keeper.hpp"
#include "service/links/link_export.hpp"
#include "service/links/link_import.hpp"
#include "service/links/link_review.hpp"
#include "service/links/link_survey.hpp"
#include "service/links/links.hpp"
#include "service/nodes/nodes.hpp"
#include "service/sign_in/logins.hpp"
#include "service/sign_in/recent_admins.hpp"
#include "service/sign_in/single_sign_on.hpp"
#include "service/webhooks/webhooks.hpp"

namespace shortlink {

class Backups;

// What a report of the node's state is made from.
struct NodeState {
    const Settings& settings;
    Zone& zone;
    CopyKeeper& copy;
    // Waits for the event loop, which alone knows it. Empty if the loop is too busy to say.
    std::function<std::optional<RedisHealth>()> redis_health;
};

class Services {
public:
    Services(const LinkParts& parts, Authenticator& authenticator, PasswordChecker& passwords,
             SingleSignOn& single_sign_on, Nodes& nodes, Backups& backups, NodeState node)
        : parts_(parts),
          authenticator_(authenticator),
          passwords_(passwords),
          single_sign_on_(single_sign_on),
          nodes_(nodes),
          backups_(backups),
          node_(std::move(node)) {}

    // Each of these refers to the scope and the caller, which must outlive it.
    Links links(const Scope& scope, const Caller& caller) const { return {parts_, scope, caller}; }
    LinkImport link_import(const Scope& scope, const Caller& caller, bool dry_run) const {
        return {parts_, scope, caller, dry_run};
    }
    LinkReview link_review(const Scope& scope, const Caller& caller) const { return {parts_, scope, caller}; }
    LinkExport link_export(const Scope& scope, const Caller& caller) const { return {parts_, scope, caller}; }
    LinkSurvey link_survey(const Scope& scope, const Caller& caller) const { return {parts_, scope, caller}; }
    Stats stats(const Scope& scope, const Caller& caller) const { return {parts_.store, parts_.index, scope, caller}; }
    Accounts accounts(const Caller& caller) const { return {parts_.store, parts_.committer, authenticator_, caller}; }
    Teams teams(const Caller& caller) const { return {parts_.store, parts_.committer, caller}; }

    Blocks blocks(const Caller& caller) const { return {parts_.store, parts_.committer, caller.name}; }
    Webhooks webhooks() const { return {parts_.store, parts_.committer}; }
    Authenticator& authenticator() const { return authenticator_; }
    PasswordChecker& passwords() const { return passwords_; }
    SingleSignOn& single_sign_on() const { return single_sign_on_; }
    Logins logins() const { return {parts_.committer, authenticator_}; }
    RecentAdmins recent_admins() const { return RecentAdmins(node_.zone); }
    Nodes& nodes() const { return nodes_; }
    Backups& backups() const { return backups_; }
    const NodeState& node() const { return node_; }

    // Asks the store, and so may block.
    bool store_answers() const;

private:
    LinkParts parts_;
    Authenticator& authenticator_;
    PasswordChecker& passwords_;
    SingleSignOn& single_sign_on_;
    Nodes& nodes_;
    Backups& backups_;
    NodeState node_;
};

}  // namespace shortlink
