#include "service/links/links.hpp"

#include <algorithm>

#include "core/base/crypto.hpp"
#include "core/code/code.hpp"
#include "core/fields/link_size.hpp"
#include "core/link/link_checks.hpp"
#include "core/link/url.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "service/access/disclosure.hpp"
#include "service/access/reach.hpp"
#include "service/commit/chain_check.hpp"
#include "service/commit/receipts.hpp"
#include "service/reuse/reuse_keys.hpp"
#include "service/reuse/reuse_rule.hpp"
#include "store/tables/clicks/link_stats.hpp"
#include "store/tables/links/link_table.hpp"
#include "store/tables/links/spellings.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_links_compared = 100;

}  // namespace

Refusal Links::check(Draft& draft) const {
    const Policy& policy = *scope_.policy;
    Link& link = draft.link;
    link.space = scope_.space;
    link.key_id = caller_.key_id;
    if (link.owner.empty()) {
        link.owner = caller_.name;
    } else if (Refusal refusal = authorize(caller_, Needs::create, link.owner)) {
        refusal->field = "owner";
        return refusal;
    }
    if (Refusal refusal = check_options(link, {})) {
        return refusal;
    }
    if (!link.external_id.empty() && link.owner.empty() && !caller_.admin) {
        return field_problem("external_id", "needs a key, since all anonymous callers would share it",
                             Error::forbidden);
    }
    draft.ignores_case = policy.ignore_case;
    draft.generator = draft.generator.value_or(policy.generator);
    draft.code_length = draft.code_length.value_or(policy.code_length);
    if (*draft.code_length < 1 || *draft.code_length > policy.code_max_length) {
        return field_problem("code_length", concat("must be a whole number from 1 to ", policy.code_max_length))
            .because("out_of_range", {{"least", 1}, {"most", policy.code_max_length}});
    }
    return link.code.empty() ? Refusal() : check_code(link.code);
}

Refusal Links::check_code(std::string& code) const {
    Refusal refusal = assign(code, check_alias(code, *scope_.policy));
    if (!refusal) {
        refusal = check_not_shadowed(code, scope_.base_url, *scope_.policy);
    }
    return refusal ? refusal : check_unconfigured(code);
}

Refusal Links::check_unconfigured(const std::string& code) const {
    if (scope_.is_configured(code)) {
        return Problem{Error::code_taken,
                       concat("the code ", quote(code), " is taken by a link in nginx's configuration"), "code"}
            .because("taken_by_configuration");
    }
    return {};
}

std::vector<Result<Created>> Links::create(std::vector<Draft> drafts) {
    std::vector<Creation> creations(drafts.size());
    std::vector<Creation*> pending;
    const OwnSite site = scope_.site();
    for (std::size_t i = 0; i < drafts.size(); ++i) {
        Creation& creation = creations[i];
        creation.draft = std::move(drafts[i]);
        if (Refusal refusal = check(creation.draft)) {
            creation.outcome = *refusal;
            continue;
        }
        creation.is_alias = !creation.draft.link.code.empty();
        creation.reuse_digest = reuse_digest_of(creation.draft, creation.is_alias);
        creation.released_digest = released_digest_of(creation.draft, creation.is_alias);
        creation.site = leads_to_own_site(creation.draft.link, site) ? &site : nullptr;
        creation.may_go_idle = !parts_.keeps_idle_links;
        creation.quota_holders = caller_.quota_holders(creation.draft.link.owner);
        creation.checks_owner = creation.draft.link.owner != caller_.name && !accepts_any_owner_;
        creation.draft.link.creator = creation.draft.link.owner == actor() ? "" : actor();
        creation.may_reclaim = !importer_;
        creation.is_by_admin = caller_.admin;
        creation.base_url = scope_.base_url;
        pending.push_back(&creation);
    }
    create_all(std::move(pending));

    std::vector<Result<Created>> outcomes;
    outcomes.reserve(creations.size());
    for (Creation& creation : creations) {
        Result<Created>& outcome = outcomes.emplace_back(std::move(*creation.outcome));
        if (Refusal refusal =
                outcome.ok() ? withhold_from_creator(caller_, creation.draft.link, outcome->link) : Refusal()) {
            outcome = *refusal;
        }
    }
    return outcomes;
}

Result<Created> Links::create(Draft draft) {
    std::vector<Draft> drafts;
    drafts.push_back(std::move(draft));
    return std::move(create(std::move(drafts)).front());
}

void Links::create_all(std::vector<Creation*> pending) {
    const auto is_settled = [](const Creation* creation) { return creation->outcome.has_value(); };
    for (int round = 0; !pending.empty(); ++round) {
        for (Creation* creation : pending) {
            if (creation->is_alias) {
                creation->candidates = {creation->draft.link.code};
            } else if (Refusal refusal = assign(creation->candidates, propose_codes(creation->draft, round))) {
                creation->outcome = *refusal;
            }
        }
        std::erase_if(pending, is_settled);
        if (!pending.empty()) {
            parts_.committer.create(pending);
            std::erase_if(pending, is_settled);
        }
    }
}

// A sequence offers one code at a time, so it is led past those that the configuration takes without using up a round.
Result<std::vector<std::string>> Links::propose_codes(const Draft& draft, int round) const {
    constexpr int most_passed_in_round = 10'000;
    const auto is_configured = [&](const std::string& code) {
        return scope_.is_configured(code) || check_not_shadowed(code, scope_.base_url, *scope_.policy).has_value();
    };
    for (int passed = 0;; ++passed) {
        Result<std::vector<std::string>> codes = parts_.codes.propose(draft, *scope_.policy, round);
        if (!codes.ok() || std::erase_if(*codes, is_configured) == 0 || draft.generator != Generator::sequence ||
            passed == most_passed_in_round) {
            return codes;
        }
    }
}

Refusal Links::check_repeat(const KeyedRequest& request) const {
    return check_stored_receipts(parts_.store, scope_.space, request);
}

std::optional<Link> Links::find_reusable_holder(Draft draft) const {
    const std::string written = draft.link.code;
    if (check(draft)) {
        return std::nullopt;
    }
    return parts_.store.run(Purpose::general, [&](Connection& db) -> std::optional<Link> {
        Result<Link> holder = load_reachable(db, written);
        if (!holder.ok()) {
            return std::nullopt;
        }
        draft.reuse = Reuse::same_url;
        // An admin reaches the links of all owners.
        draft.link.owner = holder->owner;
        const bool fits = ReuseRule(db, parts_.zone, current_time()).allows(draft, *holder);
        return fits && !withhold_from_creator(caller_, draft.link, *holder) ? std::optional(*holder) : std::nullopt;
    });
}

std::optional<Link> Links::find_alike(Draft draft) const {
    if (check(draft) || caller_.name.empty()) {
        return std::nullopt;
    }
    draft.reuse = Reuse::same_url;
    const LinkFilter filter{
        .space = scope_.space, .owners = Owners({draft.link.owner}), .url = draft.link.url, .oldest_first = true};
    return parts_.store.run(Purpose::general, [&](Connection& db) -> std::optional<Link> {
        ReuseRule rule(db, parts_.zone, current_time());
        for (Link& link : parts_.index.list_if_at_hand(db, filter, most_links_compared)) {
            if ((draft.link.tags.empty() || std::ranges::is_permutation(draft.link.tags, link.tags)) &&
                link.external_id.empty() && rule.allows(draft, link) &&
                !withhold_from_creator(caller_, draft.link, link)) {
                // A link that has just been handed out again is not idle.
                if (!parts_.keeps_idle_links) {
                    in_transaction(db,
                                   [&](Connection& same) { note_use(same, std::array{link.key()}, current_time()); });
                }
                return std::move(link);
            }
        }
        return std::nullopt;
    });
}

std::vector<Result<std::string>> Links::stored_spellings(const std::vector<std::string>& codes) const {
    std::vector<Result<std::string>> stored(codes.size(), std::string());
    std::vector<std::string> keys;
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < codes.size(); ++i) {
        if (const Result<std::string> written = code_to_look_up(codes[i]); written.ok()) {
            keys.push_back(link_key(scope_.space, *written));
            places.push_back(i);
        }
    }
    parts_.store.run(Purpose::general, [&](Connection& db) {
        const Spellings spellings(db, keys);
        for (std::size_t i = 0; i < keys.size(); ++i) {
            const std::size_t count = spellings.of(keys[i]).size();
            if (count > 1 && !load_link(db, keys[i])) {
                stored[places[i]] =
                    field_problem("code", "is taken by several links in other spellings", Error::code_taken);
            } else if (count > 0) {
                stored[places[i]] = std::string(code_of(spellings.reached_by(keys[i])));
            }
        }
    });
    return stored;
}

Result<Link> Links::get(std::string_view code) {
    return parts_.store.run(Purpose::general, [&](Connection& db) { return load_reachable(db, code); });
}

std::vector<Result<Link>> Links::get_all(const std::vector<std::string>& codes) {
    std::vector<std::string> keys;
    for (const std::string& code : codes) {
        keys.push_back(link_key(scope_.space, code));
    }
    return parts_.store.run(Purpose::general, [&](Connection& db) {
        LinksByKey links = load_links(db, keys);
        std::erase_if(links, [&](const auto& each) {
            return each.second.state == LinkState::deleted || !may_reach(caller_, each.second);
        });
        std::vector<Link*> found;
        for (auto& [key, link] : links) {
            found.push_back(&link);
        }
        load_clicks(db, found);
        std::vector<Result<Link>> outcomes;
        outcomes.reserve(codes.size());
        for (std::size_t i = 0; i < codes.size(); ++i) {
            // The rest are in another spelling, or have a cause.
            const auto link = links.find(keys[i]);
            outcomes.push_back(link != links.end() ? Result<Link>(link->second) : load_reachable(db, codes[i]));
        }
        return outcomes;
    });
}

// A link is reused only if its password's hash is the same, so one that may be reused cannot have a random salt.
// This one still differs for every database, owner and destination.
std::string Links::password_salt_for(const Draft& draft) const {
    const Result<std::string> url = check_url(draft.link.url, *scope_.policy);
    if (!url.ok() || draft.reuse == Reuse::never || draft.link.max_clicks > 0 || !draft.link.code.empty()) {
        return {};
    }
    const std::string& owner = draft.link.owner.empty() ? caller_.name : draft.link.owner;
    return digest({concat(parts_.log.store_id()), scope_.space, owner, *url});
}

Refusal Links::check_options(LinkOptions& options, const LinkOptions& before) const {
    const auto check_domain = [&](std::string_view url) -> Refusal {
        const std::optional<UrlParts> parts = split_url(url);
        if (parts && !accepts_blocked_domains_ && parts_.blocks.blocks_url(url)) {
            return Problem{Error::invalid_url, concat("the host ", quote(parts->host), " is on a blocked domain")}
                .because("domain_blocked", {{"domain", parts->host}});
        }
        return {};
    };
    const Refusal refusal = shortlink::check_options(options, before, *scope_.policy, check_domain);
    return refusal || accepts_any_size_ ? refusal : check_size(options, before);
}

Problem Links::no_such_link(std::string_view code) {
    return {Error::not_found, concat("there is no link with the code ", quote(code))};
}

Result<Link> Links::load_reachable(Connection& db, std::string_view code, Deleted deleted) const {
    // A link stays within reach when the location's rules for codes have been narrowed since it was made.
    const Result<std::string> written = code_to_look_up(code);
    if (!written.ok()) {
        return written.problem();
    }
    const std::string key = link_key(scope_.space, *written);
    std::optional<Link> link = load_link(db, key);
    if (!link && reaches_other_spellings(*scope_.policy, true)) {
        link = load_link(db, Spellings(db, {&key, 1}).reached_by(key));
        link = link && reaches_other_spellings(*scope_.policy, link->ignore_case) ? link : std::nullopt;
    }
    if (!link || (link->state == LinkState::deleted && deleted == Deleted::left_out) || !may_reach(caller_, *link)) {
        const Result<std::string> here = code_to_look_up(code, Charset::any);
        return here.ok() || scope_.policy->charset == Charset::path ? no_such_link(code) : here.problem();
    }
    load_clicks(db, std::array{&*link});
    return std::move(*link);
}

}  // namespace shortlink
