#include "service/links/link_import.hpp"

#include <algorithm>

#include "core/base/crypto.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "service/access/permission.hpp"
#include "service/commit/chain_check.hpp"
#include "service/reuse/reuse_keys.hpp"
#include "service/reuse/reuse_rule.hpp"
#include "store/tables/clicks/link_stats.hpp"
#include "store/tables/links/external_ids.hpp"
#include "store/tables/links/repeat_tables.hpp"

namespace shortlink {
namespace {

using LinksByDigest = std::unordered_map<std::string, Link>;

// The links that were last made for the drafts without a code, by reuse_digest_of(). All are of one namespace.
LinksByDigest load_reusable_links(Connection& db, const std::vector<Draft>& drafts) {
    std::vector<std::string> digests;
    for (const Draft& draft : drafts) {
        if (draft.link.code.empty()) {
            digests.push_back(reuse_digest_of(draft, false));
        }
    }
    std::vector<std::string> keys;
    std::unordered_map<std::string, std::string> key_of_digest;
    for (const auto& [reuse_digest, code] : load_reusable_codes(db, digests)) {
        keys.push_back(link_key(drafts.front().link.space, code));
        key_of_digest[reuse_digest] = keys.back();
    }
    const LinksByKey links = load_links(db, keys);
    LinksByDigest reusable;
    for (const auto& [reuse_digest, key] : key_of_digest) {
        if (const auto found = links.find(key); found != links.end()) {
            reusable[reuse_digest] = found->second;
        }
    }
    return reusable;
}

Scope minding_case(Scope scope) {
    const auto policy = std::make_shared<Policy>(*scope.policy);
    policy->ignore_case = false;
    scope.policy = policy;
    return scope;
}

}  // namespace

LinkImport::LinkImport(const LinkParts& parts, const Scope& scope, Caller caller, bool dry_run)
    : parts_(parts),
      author_(std::move(caller)),
      strict_links_(parts, scope, author_),
      links_(parts, scope, author_),
      exact_scope_(minding_case(scope)),
      exact_links_(parts, exact_scope_, author_),
      site_(scope.site()),
      dry_run_(dry_run) {
    exact_links_.accept_blocked_domains();
    links_.accept_blocked_domains();
    for (Links* links : {&strict_links_, &links_, &exact_links_}) {
        links->import_as(author_.name);
        if (author_.admin) {
            links->accept_any_size();
            links->accept_any_owner();
        }
    }
    // Links gives a draft without an owner to its caller, so a nameless admin leaves it without one.
    if (author_.admin) {
        author_.name.clear();
    }
}

Refusal LinkImport::check(Draft& draft, const std::vector<Block>& blocks) const {
    const bool was_blocked = std::ranges::count(blocks, Block::Kind::domain, &Block::kind) > 0;
    return (was_blocked ? links_ : strict_links_).check(draft);
}

void LinkImport::set_pretended_creates(std::int64_t count) {
    pretended_creates_ = count;
    pretended_quotas_.assume_spent(author_.quota_holders(author_.name), count);
}

bool LinkImport::finds_no_links() {
    const Result<LinkPage> live = links_.list({}, std::nullopt, 1);
    const Result<std::vector<Link>> deleted = links_.list_deleted({}, "", 1);
    return live.ok() && live->links.empty() && deleted.ok() && deleted->empty();
}

std::vector<std::string> LinkImport::subjects_of(const Draft& draft) {
    constexpr std::size_t subject_bytes = 7;
    const Link& link = draft.link;
    std::vector<std::string> subjects;
    for (const std::string& bytes : {link.code.empty() ? reuse_digest_of(draft, false) : digest({link.key()}),
                                     link.external_id.empty() ? "" : digest({identity_of(link)})}) {
        if (!bytes.empty()) {
            subjects.push_back(to_hex(bytes.substr(0, subject_bytes)));
        }
    }
    return subjects;
}

std::string LinkImport::store_salt() const { return concat(parts_.log.store_id()); }

std::map<std::string, std::string> LinkImport::codes_of_identities(const std::vector<const Link*>& links) const {
    std::map<std::string, std::string> codes;
    for (const auto& [identity, link] : parts_.store.run(Purpose::general, load_links_like, links)) {
        codes.emplace(identity, link.code);
    }
    for (const Link* link : links) {
        if (const auto pretended = pretended_codes_.find(identity_of(*link)); pretended != pretended_codes_.end()) {
            codes.insert(*pretended);
        }
    }
    return codes;
}

// Holders are read only after creating, so that a file of new links costs no more than a batch of them.
std::vector<Result<Created>> LinkImport::create(const std::vector<Draft>& drafts) {
    if (dry_run_) {
        return pretend_to_store(drafts);
    }
    mark_arrivals(drafts);
    std::vector<Result<Created>> outcomes = store_all(drafts);
    std::vector<std::string> taken;
    for (std::size_t i = 0; i < drafts.size(); ++i) {
        // A link that was found by its external id has yet to be compared with the row.
        if (outcomes[i].ok() && outcomes[i]->reused && outcomes[i]->link.code == drafts[i].link.code) {
            outcomes[i] = field_problem("code", "is taken", Error::code_taken);
        }
        if (met_holder(drafts[i], outcomes[i])) {
            taken.push_back(drafts[i].link.key());
        }
    }
    holders_ = load_with_clicks(taken);
    offer_for_reuse(drafts, outcomes);
    return outcomes;
}

bool LinkImport::met_holder(const Draft& draft, const Result<Created>& outcome) {
    return !outcome.ok() && outcome.problem().error == Error::code_taken && !draft.link.code.empty();
}

Refusal LinkImport::edit_holder(const Draft& draft, const Links::Edit& change) {
    Link& holder = holders_.at(draft.link.key());
    if (!dry_run_) {
        return assign(holder, links_.edit(holder.code, change));
    }
    Link after = holder;
    Refusal refusal = authorize(author_, Needs::write, holder.owner);
    if (!refusal) {
        refusal = change(after);
    }
    if (!refusal) {
        refusal = links_.settle_takedown(holder, after);
    }
    if (!refusal && leads_to_own_site(after, site_)) {
        refusal = parts_.store.run(Purpose::general, [&](Connection& db) {
            return ChainCheck(db, current_time(), &holders_).check(after, site_);
        });
    }
    return refusal ? refusal : assign(holder, Result<Link>(std::move(after)));
}

std::vector<Result<Created>> LinkImport::store_all(const std::vector<Draft>& drafts) {
    std::vector<Draft> exact;
    std::vector<Draft> in_any_case;
    std::vector<Creation> tombstones;
    for (const Draft& draft : drafts) {
        if (draft.link.state == LinkState::deleted) {
            tombstones.push_back({.draft = draft,
                                  .is_alias = true,
                                  .candidates = {draft.link.code},
                                  .quota_holders = author_.quota_holders(draft.link.owner)});
        } else {
            (draft.ignores_case ? in_any_case : exact).push_back(draft);
        }
    }
    std::vector<Result<Created>> created = exact_links_.create(std::move(exact));
    std::vector<Result<Created>> created_in_any_case = links_.create(std::move(in_any_case));
    // A deleted link has no destination, which Links would refuse, so it goes straight to the committer.
    std::vector<Creation*> pending;
    for (Creation& tombstone : tombstones) {
        pending.push_back(&tombstone);
    }
    if (!pending.empty()) {
        parts_.committer.create(pending);
    }
    std::vector<Result<Created>> outcomes;
    auto next_created = created.begin();
    auto next_in_any_case = created_in_any_case.begin();
    auto next_tombstone = tombstones.begin();
    for (const Draft& draft : drafts) {
        const bool deleted = draft.link.state == LinkState::deleted;
        auto& next_live = draft.ignores_case ? next_in_any_case : next_created;
        outcomes.push_back(std::move(deleted ? (next_tombstone++)->outcome.value() : *next_live++));
    }
    return outcomes;
}

std::vector<Result<Created>> LinkImport::pretend_to_store(const std::vector<Draft>& drafts) {
    std::vector<std::string> keys;
    for (const Draft& draft : drafts) {
        if (!draft.link.code.empty()) {
            keys.push_back(draft.link.key());
        }
    }
    holders_.merge(load_with_clicks(keys));
    return parts_.store.run(Purpose::general, [&](Connection& db) { return pretend_to_settle(db, drafts); });
}

std::vector<Result<Created>> LinkImport::pretend_to_settle(Connection& db, const std::vector<Draft>& drafts) {
    const LinksByDigest reusable = load_reusable_links(db, drafts);
    const Time now = current_time();
    ReuseRule rule(db, parts_.zone, now);
    ChainCheck chains(db, now, &holders_);
    for (const Draft& draft : drafts) {
        chains.expect(draft.link, site_);
    }
    std::vector<Result<Created>> outcomes;
    for (const Draft& draft : drafts) {
        const Link& wanted = draft.link;
        const std::string reuse_digest = wanted.code.empty() ? reuse_digest_of(draft, false) : "";
        const auto found = reusable.find(reuse_digest);
        if (!wanted.code.empty() && holders_.contains(wanted.key())) {
            outcomes.emplace_back(field_problem("code", "is taken", Error::code_taken));
        } else if (found != reusable.end() && rule.allows(draft, found->second)) {
            outcomes.emplace_back(Created{found->second, true});
        } else if (pretended_reuse_digests_.contains(reuse_digest) && rule.allows(draft, wanted)) {
            outcomes.emplace_back(Created{wanted, true});
        } else if (Refusal cycle = wanted.code.empty() || !leads_to_own_site(wanted, site_)
                                       ? Refusal()
                                       : chains.check(wanted, site_)) {
            outcomes.emplace_back(*cycle);
        } else if (Refusal refusal = pretended_quotas_.spend_create(db, author_.quota_holders(wanted.owner), now)) {
            outcomes.emplace_back(*refusal);
        } else {
            outcomes.emplace_back(Created{wanted, false});
            ++pretended_creates_;
            pretend_to_keep(wanted);
            if (!reuse_digest.empty()) {
                pretended_reuse_digests_.insert(reuse_digest);
            }
            if (!wanted.code.empty()) {
                chains.add(wanted);
            }
        }
    }
    return outcomes;
}

// So that later rows find it by its code or by its external id.
void LinkImport::pretend_to_keep(const Link& link) {
    std::string code = link.code;
    if (const std::string identity = identity_of(link); !identity.empty()) {
        code = code.empty() ? concat('\n', to_hex(digest({identity}))) : code;
        pretended_codes_.emplace(identity, code);
    }
    if (!code.empty()) {
        holders_.emplace(link_key(link.space, code), link);
    }
}

// A link that brings its old time of last edit, but not of its last click, would look idle and be purged. So its
// arrival stands for a click, without counting as one.
void LinkImport::mark_arrivals(const std::vector<Draft>& drafts) const {
    std::vector<std::string> arrivals;
    for (const Draft& draft : drafts) {
        const Link& link = draft.link;
        if (link.updated_at != Time() && link.state != LinkState::deleted) {
            arrivals.push_back(link.key());
        }
    }
    if (!arrivals.empty()) {
        parts_.store.transact(Purpose::general, [&](Connection& db) { note_use(db, arrivals, current_time()); });
    }
}

// Links that were there already are included, which mends an import that was cut short here.
void LinkImport::offer_for_reuse(const std::vector<Draft>& drafts, const std::vector<Result<Created>>& outcomes) const {
    std::vector<const Link*> links;
    for (std::size_t i = 0; i < drafts.size(); ++i) {
        if (outcomes[i].ok()) {
            links.push_back(&outcomes[i]->link);
        } else if (const auto holder = holders_.find(drafts[i].link.key()); holder != holders_.end()) {
            links.push_back(&holder->second);
        }
    }
    if (!links.empty()) {
        parts_.committer.commit([&](Transaction& transaction) {
            offer_imported_links(transaction.db, links, *exact_scope_.policy, transaction.now());
        });
    }
}

LinksByKey LinkImport::load_with_clicks(const std::vector<std::string>& keys) const {
    if (keys.empty()) {
        return {};
    }
    return parts_.store.run(Purpose::general, [&](Connection& db) {
        LinksByKey links = load_links(db, keys);
        std::vector<Link*> found;
        for (auto& [key, link] : links) {
            found.push_back(&link);
        }
        load_clicks(db, found);
        return links;
    });
}

}  // namespace shortlink
