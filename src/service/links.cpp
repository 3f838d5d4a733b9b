#include "service/links.hpp"

#include <algorithm>

#include "core/code.hpp"
#include "core/url.hpp"
#include "service/access.hpp"
#include "service/code_generator.hpp"
#include "service/committer.hpp"
#include "store/link_table.hpp"

namespace shortlink {

Refusal Links::check(Draft& draft) const {
    const Policy& policy = *scope_.policy;
    Link& link = draft.link;
    link.space = scope_.space;
    link.key_id = caller_.key_id;
    if (link.owner.empty() || !caller_.admin) {
        link.owner = caller_.name;
    }
    if (Refusal refusal = check_options(link, {})) {
        return refusal;
    }
    draft.generator = draft.generator.value_or(policy.generator);
    draft.code_length = draft.code_length.value_or(policy.code_length);
    if (*draft.code_length < 1 || *draft.code_length > policy.code_max_length) {
        return field_problem("code_length", concat("must be a whole number from 1 to ", policy.code_max_length));
    }
    return link.code.empty() ? Refusal() : assign(link.code, check_alias(link.code, policy));
}

std::vector<Result<Created>> Links::create(std::vector<Draft> drafts) {
    std::vector<Creation> creations(drafts.size());
    std::vector<Creation*> pending;
    for (std::size_t i = 0; i < drafts.size(); ++i) {
        Creation& creation = creations[i];
        creation.draft = std::move(drafts[i]);
        if (Refusal refusal = check(creation.draft)) {
            creation.outcome = *refusal;
            continue;
        }
        creation.is_alias = !creation.draft.link.code.empty();
        creation.reuse_digest = reuse_digest_of(creation.draft, creation.is_alias);
        creation.may_go_idle = node_.settings.purge.idle.has_value();
        pending.push_back(&creation);
    }
    create_all(std::move(pending));

    std::vector<Result<Created>> outcomes;
    outcomes.reserve(creations.size());
    for (Creation& creation : creations) {
        outcomes.push_back(std::move(*creation.outcome));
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
            } else if (Refusal refusal =
                           assign(creation->candidates, node_.codes->propose(creation->draft, *scope_.policy, round))) {
                creation->outcome = *refusal;
            }
        }
        std::erase_if(pending, is_settled);
        if (!pending.empty()) {
            node_.committer->create(pending);
            std::erase_if(pending, is_settled);
        }
    }
}

Result<Link> Links::get(std::string_view code) {
    return node_.store.read(Purpose::general, [&](Connection& db) { return load_own(db, code); });
}

Result<Link> Links::edit(std::string_view code, const Edit& change) {
    const auto edited = [&](Transaction& transaction) -> Result<Link> {
        Result<Link> before = load_own(transaction.db, code);
        if (!before) {
            return before;
        }
        Link after = *before;
        after.updated_at = transaction.now();
        if (Refusal refusal = change(after)) {
            return *refusal;
        }
        if (Refusal refusal = after.state == LinkState::deleted ? Refusal() : check_options(after, *before)) {
            return *refusal;
        }
        // Clicks from the time without a limit count towards a new one.
        if (before->max_clicks == 0 && after.max_clicks > 0) {
            after.spent_clicks = std::max(after.spent_clicks, after.clicks());
        }
        update_link(transaction.db, *before, after);
        transaction.announce({Change::Kind::edited, after.key()});
        return after;
    };
    std::optional<Result<Link>> outcome;
    node_.committer->commit([&](Transaction& transaction) { outcome = edited(transaction); });
    return std::move(*outcome);
}

Refusal Links::remove(std::string_view code) {
    const Result<Link> removed = edit(code, [](Link& link) {
        link = tombstone_of(link, link.updated_at);
        return Refusal();
    });
    return removed ? Refusal() : removed.problem();
}

Result<LinkPage> Links::list(LinkFilter filter, const std::optional<ListCursor>& after, std::size_t limit) {
    filter.space = scope_.space;
    if (!caller_.admin) {
        if (filter.owner.value_or(caller_.name) != caller_.name || caller_.name.empty()) {
            return Problem{Error::forbidden, "only an admin can list another user's links", "owner"};
        }
        filter.owner = caller_.name;
    }
    return node_.store.read(Purpose::general, [&](Connection& db) { return search_links(db, filter, after, limit); });
}

// A URL that stays as it was is not checked again, or a link to a domain blocked since could not be disabled.
Refusal Links::check_options(LinkOptions& options, const LinkOptions& before) const {
    if (options.url != before.url || options.url.empty()) {
        if (Refusal refusal = check_destination(options.url, "url")) {
            return refusal;
        }
    }
    if (options.expired_url != before.expired_url && !options.expired_url.empty()) {
        if (Refusal refusal = check_destination(options.expired_url, "expired_url")) {
            return refusal;
        }
    }
    const std::size_t changed_rules = options.rules == before.rules ? 0 : options.rules.size();
    for (std::size_t i = 0; i < changed_rules; ++i) {
        Rule& rule = options.rules[i];
        for (std::size_t j = 0; j < rule.destinations.size(); ++j) {
            const std::string field = concat("rules[", i, "]", rule.split ? concat(".split[", j, "]") : "", ".url");
            if (Refusal refusal = check_destination(rule.destinations[j].url, field)) {
                return refusal;
            }
        }
    }
    if (options.starts_at && options.expires_at && *options.expires_at <= *options.starts_at) {
        return field_problem("expires_at", R"(must be later than "starts_at")");
    }
    return {};
}

Refusal Links::check_destination(std::string& url, const std::string& field) const {
    const Policy& policy = *scope_.policy;
    Refusal refusal = assign(url, check_url(url, policy));
    const auto is_under = [&](const std::string& prefix) { return is_short_url(url, prefix, policy); };
    if (!refusal && std::any_of(scope_.own_prefixes.begin(), scope_.own_prefixes.end(), is_under)) {
        refusal = Problem{Error::invalid_url, "the URL is a short URL of this service, which could make a loop"};
    }
    if (!refusal) {
        refusal = node_.access->check_destination(url);
    }
    if (refusal) {
        refusal->detail = concat(quote(field), ": ", refusal->detail);
        refusal->field = field;
    }
    return refusal;
}

Result<Link> Links::load_own(Connection& db, std::string_view code) const {
    // A link stays within reach when the location's rules for codes have been narrowed since it was made.
    Policy lenient;
    lenient.ignore_case = scope_.policy->ignore_case;
    const Result<std::string> canonical = canonical_code(code, lenient);
    if (!canonical) {
        return canonical.problem();
    }
    std::optional<Link> link = load_link(db, link_key(scope_.space, *canonical));
    if (!link || link->state == LinkState::deleted || !caller_.may_reach(*link)) {
        return Problem{Error::not_found, concat("there is no link with the code ", quote(code))};
    }
    load_clicks(db, std::array{&*link});
    return std::move(*link);
}

}  // namespace shortlink
