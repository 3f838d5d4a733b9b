#include "service/commit/creation.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "service/commit/chain_check.hpp"
#include "service/commit/owner_check.hpp"
#include "service/commit/quota_ledger.hpp"
#include "service/commit/receipts.hpp"
#include "service/commit/used_codes.hpp"
#include "service/reuse/reuse_rule.hpp"
#include "store/tables/clicks/link_stats.hpp"
#include "store/tables/history/kept_links.hpp"
#include "store/tables/links/external_ids.hpp"
#include "store/tables/links/link_table.hpp"
#include "store/tables/links/purge_queries.hpp"
#include "store/tables/links/repeat_tables.hpp"
#include "store/tables/links/spellings.hpp"

namespace shortlink {
namespace {

// Reads all that a group's creations may run into, settles them in memory, and writes the result. No other
// writer can come between, since the transaction holds the log's head.
class CreationGroup {
public:
    CreationGroup(Transaction& transaction, Zone& zone, std::span<Creation* const> creations)
        : transaction_(transaction), reuse_rule_(transaction.db, zone, transaction.now()) {
        std::set<const KeyedRequest*> requests;
        std::vector<std::string> reuse_keys;
        std::vector<const Link*> wanted;
        for (const Creation* creation : creations) {
            if (const KeyedRequest* request = creation->draft.request.get()) {
                requests.insert(request);
            }
            wanted.push_back(&creation->draft.link);
            if (!creation->reuse_digest.empty()) {
                reuse_keys.push_back(creation->reuse_digest);
            }
            if (!creation->released_digest.empty()) {
                reuse_keys.push_back(creation->released_digest);
            }
            if (creation->site != nullptr) {
                (chains_ ? *chains_ : chains_.emplace(transaction.db, transaction.now()))
                    .expect(creation->draft.link, *creation->site);
            }
        }
        std::vector<std::string> receipt_keys;
        for (const KeyedRequest* request : requests) {
            for (const auto& [key, part] : request->parts) {
                receipt_keys.push_back(key);
            }
        }
        receipts_ = load_current_receipts(transaction.db, receipt_keys);
        reusable_ = load_reusable_codes(transaction.db, reuse_keys);
        for (const Creation* creation : creations) {
            if (const auto code = reusable_.find(creation->released_digest); code != reusable_.end()) {
                reusable_.emplace(creation->reuse_digest, std::string(code->second));
            }
        }
        spellings_ = Spellings(transaction.db, keys_in_any_case(creations));
        links_ = load_links(transaction.db, keys_of_interest(creations));
        for (auto& [identity, link] : load_links_like(transaction.db, wanted)) {
            identified_[identity] = &links_.try_emplace(link.key(), link).first->second;
        }
        std::vector<Link*> existing;
        for (auto& [key, link] : links_) {
            existing.push_back(&link);
        }
        load_clicks(transaction.db, existing);
    }

    std::optional<Result<Created>> settle(const Creation& creation) {
        const Draft& draft = creation.draft;
        if (draft.request && !fitting_requests_.contains(draft.request.get())) {
            if (Refusal refusal = check_receipts(*draft.request, receipts_)) {
                return *refusal;
            }
            fitting_requests_.insert(draft.request.get());
        }
        if (const auto receipt = receipts_.find(draft.receipt_key); receipt != receipts_.end()) {
            return replay(draft, receipt->second);
        }
        const Link* existing = draft.link.external_id.empty() ? reusable_link(creation) : identified_link(draft.link);
        if (existing != nullptr && creation.may_go_idle) {
            handed_out_.insert(existing->key());
        }
        std::optional<Result<Created>> outcome = existing != nullptr ? found_again(*existing) : insert(creation);
        if (outcome && outcome->ok() && draft.request) {
            const auto& [link, reused] = **outcome;
            add_receipt(draft.receipt_key, {draft.request->digest, link.code, reused, link.space, link.created_at});
            // A batch also takes the key as a whole, since another request may have none of its places.
            add_receipt(draft.request->key, {draft.request->digest, "", false});
        }
        return outcome;
    }

    void save() {
        clear_codes(transaction_, reclaimed_);
        insert_links(transaction_.db, new_links_);
        keep_deleted_links(transaction_.db, new_tombstones_, transaction_.now());
        restart_idle_time(transaction_.db, new_links_, transaction_.now());
        save_reusable_codes(transaction_.db, new_reusable_);
        save_receipts(transaction_.db, new_receipts_, transaction_.now());
        // A link that has just been handed out again is not idle.
        note_use(transaction_.db, std::vector(handed_out_.begin(), handed_out_.end()), transaction_.now());
        quotas_.save(transaction_.db);
    }

private:
    static std::vector<std::string> keys_in_any_case(std::span<Creation* const> creations) {
        std::vector<std::string> keys;
        for (const Creation* creation : creations) {
            if (!creation->draft.ignores_case) {
                continue;
            }
            for (const std::string& code : creation->candidates) {
                keys.push_back(link_key(creation->draft.link.space, code));
            }
        }
        return keys;
    }

    // The key of the link that would keep the draft from having the code, if there is such a link.
    std::string rival_key(const Draft& draft, std::string_view code) const {
        std::string key = link_key(draft.link.space, code);
        if (draft.ignores_case && !spellings_.of(key).empty()) {
            return spellings_.of(key).front();
        }
        return key;
    }

    std::vector<std::string> keys_of_interest(std::span<Creation* const> creations) const {
        std::vector<std::string> keys;
        for (const Creation* creation : creations) {
            const std::string& space = creation->draft.link.space;
            for (const std::string& code : creation->candidates) {
                keys.push_back(rival_key(creation->draft, code));
            }
            if (const auto receipt = receipts_.find(creation->draft.receipt_key); receipt != receipts_.end()) {
                keys.push_back(link_key(space, receipt->second.code));
            }
            if (const auto code = reusable_.find(creation->reuse_digest); code != reusable_.end()) {
                keys.push_back(link_key(space, code->second));
            }
        }
        return keys;
    }

    void add_receipt(const std::string& key, const Receipt& receipt) {
        if (receipts_.emplace(key, receipt).second) {
            new_receipts_.emplace(key, receipt);
        }
    }

    Result<Created> replay(const Draft& draft, const Receipt& receipt) const {
        const auto link = links_.find(link_key(draft.link.space, receipt.code));
        if (link == links_.end() || link->second.state == LinkState::deleted ||
            !receipt.is_for(link->second.created_at)) {
            return Problem{Error::gone, concat("this request made the link ", quote(receipt.code),
                                               ", which has been deleted since")};
        }
        return Created{link->second, receipt.reused};
    }

    // In any state. Only a create that asks for a deleted link's own alias makes that link anew.
    const Link* identified_link(const Link& wanted) const {
        const auto found = identified_.find(identity_of(wanted));
        const Link* link = found == identified_.end() ? nullptr : found->second;
        return link != nullptr && link->state == LinkState::deleted && link->code == wanted.code ? nullptr : link;
    }

    // A deleted link is shown with what it had, as far as that was kept.
    Created found_again(const Link& link) const {
        Created found{link, true};
        if (link.state == LinkState::deleted) {
            for (const auto& [key, kept] : load_kept_links(transaction_.db, std::array{link.key()})) {
                found.link = kept.is_whole() ? kept.link : link;
                found.link.state = LinkState::deleted;
            }
        }
        return found;
    }

    const Link* reusable_link(const Creation& creation) {
        const Link& wanted = creation.draft.link;
        const auto code = reusable_.find(creation.reuse_digest);
        const auto found = code == reusable_.end() ? links_.end() : links_.find(link_key(wanted.space, code->second));
        if (found == links_.end()) {
            return nullptr;
        }
        return reuse_rule_.allows(creation.draft, found->second) ? &found->second : nullptr;
    }

    std::optional<Result<Created>> insert(const Creation& creation) {
        const Link& wanted = creation.draft.link;
        const auto is_free = [&](const std::string& code) { return !links_.contains(rival_key(creation.draft, code)); };
        const auto code =
            creation.is_alias ? creation.candidates.begin() : std::ranges::find_if(creation.candidates, is_free);
        if (code == creation.candidates.end()) {
            return std::nullopt;
        }
        const bool reclaims = creation.is_alias && !is_free(*code);
        if (Refusal refusal = reclaims ? check_holder(creation) : Refusal()) {
            return *refusal;
        }
        if (Refusal refusal = check_chain(creation, *code)) {
            return *refusal;
        }
        if (Refusal refusal = creation.checks_owner ? check_owner(wanted.owner) : Refusal()) {
            return *refusal;
        }
        if (Refusal refusal = quotas_.spend_create(transaction_.db, creation.quota_holders, transaction_.now())) {
            return *refusal;
        }
        if (reclaims) {
            reclaim(creation.draft);
        }
        Link& link = links_[link_key(wanted.space, *code)] = wanted;
        link.code = *code;
        if (link.created_at == PreciseTime()) {
            link.created_at = transaction_.next_creation_time();
        }
        if (link.updated_at == Time()) {
            link.updated_at = transaction_.now();
        }
        new_links_.push_back(&link);
        if (link.state == LinkState::deleted) {
            new_tombstones_.push_back(&link);
        }
        if (!link.external_id.empty()) {
            identified_[identity_of(link)] = &link;
        }
        if (chains_) {
            chains_->add(link);
        }
        if (!creation.reuse_digest.empty()) {
            reusable_[creation.reuse_digest] = new_reusable_[creation.reuse_digest] = link.code;
        }
        std::string key = link.key();
        spellings_.add(key);
        transaction_.announce(
            {creation.draft.ignores_case ? Change::Kind::created_alone : Change::Kind::created, std::move(key)});
        transaction_.outbox().tell_of_creation(link, creation.base_url);
        return Created{link, false};
    }

    Refusal check_owner(const std::string& name) {
        const auto [known, is_new] = checked_owners_.try_emplace(name);
        return is_new ? known->second = check_owner_exists(transaction_.db, name, "owner") : known->second;
    }

    Refusal check_chain(const Creation& creation, const std::string& code) {
        if (creation.site == nullptr) {
            return {};
        }
        Link link = creation.draft.link;
        link.code = code;
        return chains_->check(link, *creation.site);
    }

    // Of the creation's alias.
    Refusal check_holder(const Creation& creation) const {
        const Link& wanted = creation.draft.link;
        const Link& holder = links_.at(rival_key(creation.draft, wanted.code));
        // Another spelling may be live, or be another's.
        const bool has_more = creation.draft.ignores_case && spellings_.of(wanted.key()).size() > 1;
        if (!creation.may_reclaim || has_more || std::ranges::count(new_tombstones_, &holder) > 0) {
            return code_taken_by(holder);
        }
        return check_reclaim(transaction_.db, holder, wanted.owner, creation.is_by_admin);
    }

    void reclaim(const Draft& draft) {
        const Link& tombstone = links_.at(rival_key(draft, draft.link.code));
        reclaimed_.push_back(tombstone);
        identified_.erase(identity_of(tombstone));
    }

    Transaction& transaction_;
    QuotaLedger quotas_;
    std::map<std::string, Refusal> checked_owners_;
    ReuseRule reuse_rule_;
    std::optional<ChainCheck> chains_;  // Only where some creation needs it.
    Receipts receipts_;
    Receipts new_receipts_;
    std::set<const KeyedRequest*> fitting_requests_;
    ReusableCodes reusable_;
    ReusableCodes new_reusable_;
    Spellings spellings_;
    LinksByKey links_;
    std::unordered_map<std::string, const Link*> identified_;  // Some of those, by identity_of().
    std::vector<const Link*> new_links_;
    std::vector<const Link*> new_tombstones_;  // Those of them that an import brings as deleted.
    std::vector<Link> reclaimed_;              // The tombstones that make way for them.
    std::set<std::string> handed_out_;
};

}  // namespace

void store_creations(Transaction& transaction, Zone& zone, std::span<Creation* const> creations) {
    CreationGroup group(transaction, zone, creations);
    for (Creation* creation : creations) {
        creation->outcome = group.settle(*creation);
    }
    group.save();
}

}  // namespace shortlink
