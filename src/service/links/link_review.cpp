#include "service/links/link_review.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include "core/text/text.hpp"
#include "core/visitor/routing.hpp"
#include "store/tables/accounts/quota_table.hpp"
#include "store/tables/accounts/usage_table.hpp"
#include "store/tables/accounts/user_table.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_names_in_query = 1000;

Availability availability_of_link(const Link& link, Time now, Restraints restraints = {}) {
    Record record;
    record.state = link.state;
    record.starts_at = link.starts_at;
    record.expires_at = link.expires_at;
    record.used_up = link.is_used_up();
    return availability_of(record, now, restraints);
}

struct Blockage {
    bool is_whole = false;  // It stops a visitor whom no condition sends elsewhere.
    Reason cause{};
};

Blockage blockage_of(const Link& link, BlockFollower& blocks) {
    if (blocks.blocks_user(link.owner)) {
        return {true, {"owner_blocked", {{"owner", link.owner}}}};
    }
    std::string_view domain;
    const auto is_blocked = [&](std::string_view url) {
        const std::string_view found = blocks.blocked_domain_of(url);
        domain = found.empty() ? domain : found;
        return !found.empty();
    };
    const auto is_all_blocked = [&](const Rule& rule) {
        return std::ranges::count_if(rule.destinations, is_blocked, &Destination::url) == std::ssize(rule.destinations);
    };
    const auto last = std::find_if(link.rules.begin(), link.rules.end(), takes_everyone);
    std::for_each(link.rules.begin(), last, is_all_blocked);
    const bool is_whole = last != link.rules.end() ? is_all_blocked(*last) : is_blocked(link.url);
    if (domain.empty()) {
        return {};
    }
    return {is_whole, {is_whole ? "domain_blocked" : "rule_domain_blocked", {{"domain", ascii_lower(domain)}}}};
}

// Whose quotas may stop the link. What the caller's own are is known without the store.
std::vector<std::int64_t> redirect_quota_holders(const Link& link, const Caller& caller) {
    std::vector<std::int64_t> holders;
    if (link.key_id != 0 && (link.key_id != caller.key_id || caller.key_has_quota)) {
        holders.push_back(link.key_id);
    }
    if (!link.owner.empty() && (link.owner != caller.name || caller.quota_id != 0)) {
        holders.push_back(owner_quota_id(link.owner));
    }
    return holders;
}

// By the holder, only those that are spent.
std::map<std::int64_t, Quota> load_spent_quotas(Connection& db, Zone& zone, const std::set<std::int64_t>& holders,
                                                Time now) {
    std::map<std::int64_t, Quota> quotas = load_quotas(db, std::vector(holders.begin(), holders.end()));
    std::erase_if(quotas, [](const auto& each) { return !each.second.redirects; });
    // The node's own counts are seconds ahead of the store's.
    RedirectQuotas counts(zone);
    counts.learn(quotas.empty() ? QuotaUses() : load_quota_uses(db, now), now);
    std::erase_if(quotas, [&](const auto& each) {
        const auto& [holder, quota] = each;
        const RedirectQuota allowed{*quota.redirects, static_cast<std::uint8_t>(quota.period)};
        return counts.wait({holder, allowed}, now, current_instant()).count() == 0;
    });
    return quotas;
}

Reason spent_quota_cause(const Link& link, std::int64_t holder, const Quota& quota, Time now) {
    Reason cause{is_owner_quota_id(holder) ? "owner_quota" : "key_quota",
                 {{"owner", link.owner},
                  {"limit", *quota.redirects},
                  {"period", name_of(quota.period)},
                  {"until", format_time(end_of(quota.period, now))}}};
    if (!is_owner_quota_id(holder)) {
        cause.values.emplace_back("key", holder);
    }
    return cause;
}

// Teams too, since one can be a viewer.
std::set<std::string> load_users_among(Connection& db, const std::set<std::string>& names) {
    std::set<std::string> users;
    for (auto next = names.begin(); next != names.end();) {
        UserFilter filter{.names = std::vector<std::string>()};
        while (next != names.end() && filter.names->size() < most_names_in_query) {
            filter.names->push_back(*next++);
        }
        for (const bool teams : {false, true}) {
            filter.teams = teams;
            for (User& user : load_users(db, filter, most_names_in_query)) {
                users.insert(std::move(user.name));
            }
        }
    }
    return users;
}

}  // namespace

std::vector<Standing> LinkReview::standings(std::span<const Link* const> links) const {
    const Time now = current_time();
    std::set<std::int64_t> holders;
    for (const Link* link : links) {
        if (availability_of_link(*link, now) == Availability::live) {
            std::ranges::copy(redirect_quota_holders(*link, caller_), std::inserter(holders, holders.end()));
        }
    }
    std::map<std::int64_t, Quota> spent;
    if (!holders.empty()) {
        spent = parts_.store.run(Purpose::general,
                                 [&](Connection& db) { return load_spent_quotas(db, parts_.zone, holders, now); });
    }

    std::vector<Standing> standings;
    for (const Link* link : links) {
        Blockage blockage = blockage_of(*link, parts_.blocks);
        const std::vector<std::int64_t> own =
            spent.empty() ? std::vector<std::int64_t>() : redirect_quota_holders(*link, caller_);
        const auto holder = std::ranges::find_if(own, [&](std::int64_t id) { return spent.contains(id); });
        Standing standing{availability_of_link(*link, now, {blockage.is_whole, holder != own.end()})};
        if (standing.state == Availability::over_quota) {
            standing.cause = spent_quota_cause(*link, *holder, spent.at(*holder), now);
        } else if (standing.state == Availability::blocked || standing.state == Availability::live) {
            standing.cause = std::move(blockage.cause);
        } else if (link->state == LinkState::damaged) {
            standing.cause = {"damaged"};
        }
        standings.push_back(std::move(standing));
    }
    return standings;
}

std::vector<std::vector<Warning>> LinkReview::warnings(std::span<const WrittenLink> links) const {
    // A stranger must not learn who has an account.
    const bool checks_viewers = !caller_.name.empty();
    std::set<std::string> names;
    for (const WrittenLink& written : links) {
        std::ranges::move(names_behind_viewers(*written.link, written.before), std::inserter(names, names.end()));
    }
    std::set<std::string> users;
    if (checks_viewers && !names.empty()) {
        users = parts_.store.run(Purpose::general, load_users_among, names);
    }
    const auto is_user = [&](const std::string& name) { return name == "admin" || users.contains(name); };

    std::vector<std::vector<Warning>> warnings;
    for (const auto& [link, before] : links) {
        std::vector<Warning>& found =
            warnings.emplace_back(warnings_about(*link, before, *scope_.policy, current_time()));
        if (checks_viewers) {
            std::ranges::move(warnings_about_viewers(*link, before, *scope_.policy, is_user),
                              std::back_inserter(found));
        }
    }
    return warnings;
}

}  // namespace shortlink
