#include "service/creation.hpp"

#include <algorithm>
#include <set>

#include "core/bytes.hpp"
#include "core/crypto.hpp"
#include "core/text.hpp"
#include "service/quota_ledger.hpp"
#include "store/link_table.hpp"
#include "store/purge_queries.hpp"
#include "store/repeat_tables.hpp"
#include "store/stats_table.hpp"

namespace shortlink {
namespace {

// Reads all that a group's creations may run into, settles them in memory, and writes the result. No other
// writer can come between, since the transaction holds the log's head.
class CreationGroup {
public:
    CreationGroup(Transaction& transaction, std::span<Creation* const> creations)
        : transaction_(transaction), quotas_(transaction) {
        std::vector<std::string> receipt_keys;
        std::vector<std::string> reuse_keys;
        for (const Creation* creation : creations) {
            if (!creation->draft.idempotency_key.empty()) {
                receipt_keys.push_back(creation->draft.idempotency_key);
            }
            if (!creation->reuse_digest.empty()) {
                reuse_keys.push_back(creation->reuse_digest);
            }
        }
        receipts_ = load_receipts(transaction.db, receipt_keys);
        reusable_ = load_reusable_codes(transaction.db, reuse_keys);
        links_ = load_links(transaction.db, keys_of_interest(creations));
        std::vector<Link*> existing;
        for (auto& [key, link] : links_) {
            existing.push_back(&link);
        }
        load_clicks(transaction.db, existing);
    }

    std::optional<Result<Created>> settle(const Creation& creation) {
        const Draft& draft = creation.draft;
        if (const auto receipt = receipts_.find(draft.idempotency_key); receipt != receipts_.end()) {
            return replay(draft, receipt->second);
        }
        const Link* existing = reusable_link(creation);
        if (existing != nullptr && creation.may_go_idle) {
            handed_out_.emplace(existing->space, existing->code);
        }
        std::optional<Result<Created>> outcome = existing != nullptr ? Created{*existing, true} : insert(creation);
        if (outcome && *outcome && !draft.idempotency_key.empty()) {
            const Receipt receipt{draft.request_digest, (*outcome)->link.code, (*outcome)->reused};
            receipts_[draft.idempotency_key] = new_receipts_[draft.idempotency_key] = receipt;
        }
        return outcome;
    }

    void save() {
        insert_links(transaction_.db, new_links_);
        restart_idle_time(transaction_.db, new_links_, transaction_.now());
        save_reusable_codes(transaction_.db, new_reusable_);
        save_receipts(transaction_.db, new_receipts_, transaction_.now());
        // A link that has just been handed out again is not idle.
        std::vector<TotalAddition> touched;
        for (const auto& [space, code] : handed_out_) {
            touched.push_back({{space, code}, 0, transaction_.now()});
        }
        add_to_totals(transaction_.db, touched);
        quotas_.save();
    }

private:
    std::vector<std::string> keys_of_interest(std::span<Creation* const> creations) const {
        std::vector<std::string> keys;
        for (const Creation* creation : creations) {
            const std::string& space = creation->draft.link.space;
            for (const std::string& code : creation->candidates) {
                keys.push_back(link_key(space, code));
            }
            if (const auto receipt = receipts_.find(creation->draft.idempotency_key); receipt != receipts_.end()) {
                keys.push_back(link_key(space, receipt->second.code));
            }
            if (const auto code = reusable_.find(creation->reuse_digest); code != reusable_.end()) {
                keys.push_back(link_key(space, code->second));
            }
        }
        return keys;
    }

    Result<Created> replay(const Draft& draft, const Receipt& receipt) const {
        if (receipt.request != draft.request_digest) {
            return field_problem("Idempotency-Key", "was already used for a different request");
        }
        const auto link = links_.find(link_key(draft.link.space, receipt.code));
        if (link == links_.end() || link->second.state == LinkState::deleted) {
            return Problem{Error::gone, concat("this request made the link ", quote(receipt.code),
                                               ", which has been deleted since")};
        }
        return Created{link->second, receipt.reused};
    }

    const Link* reusable_link(const Creation& creation) const {
        const Link& wanted = creation.draft.link;
        const auto code = reusable_.find(creation.reuse_digest);
        const auto found = code == reusable_.end() ? links_.end() : links_.find(link_key(wanted.space, code->second));
        if (found == links_.end()) {
            return nullptr;
        }
        const Link& link = found->second;
        LinkOptions same = wanted;
        if (creation.draft.expires_in > 0 && link.expires_at) {
            same.expires_at = link.expires_at;
        }
        const bool fits = creation.draft.reuse == Reuse::same_url ? link.url == wanted.url : same == link;
        return fits && link.owner == wanted.owner && link.is_live(transaction_.now()) ? &link : nullptr;
    }

    std::optional<Result<Created>> insert(const Creation& creation) {
        const Link& wanted = creation.draft.link;
        const auto code =
            std::find_if(creation.candidates.begin(), creation.candidates.end(),
                         [&](const std::string& c) { return !links_.contains(link_key(wanted.space, c)); });
        if (code == creation.candidates.end()) {
            return creation.is_alias ? std::optional<Result<Created>>(taken(wanted)) : std::nullopt;
        }
        if (Refusal refusal = quotas_.spend_create(wanted.key_id)) {
            return *refusal;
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
        if (!creation.reuse_digest.empty()) {
            reusable_[creation.reuse_digest] = new_reusable_[creation.reuse_digest] = link.code;
        }
        transaction_.announce({Change::Kind::created, link.key()});
        return Created{link, false};
    }

    Problem taken(const Link& wanted) const {
        const bool deleted = links_.at(wanted.key()).state == LinkState::deleted;
        return {Error::code_taken,
                concat("the code ", quote(wanted.code),
                       deleted ? " belonged to a deleted link, and is never issued again" : " is taken"),
                "code"};
    }

    Transaction& transaction_;
    QuotaLedger quotas_;
    Receipts receipts_;
    Receipts new_receipts_;
    ReusableCodes reusable_;
    ReusableCodes new_reusable_;
    LinksByKey links_;
    std::vector<const Link*> new_links_;
    std::set<std::pair<std::string_view, std::string_view>> handed_out_;
};

}  // namespace

// Stored in shortlink_reuse, so what goes into it must stay as it is.
std::string reuse_digest_of(const Draft& draft, bool is_alias) {
    const Link& link = draft.link;
    if (draft.reuse == Reuse::same_url) {
        return digest({"url", link.space, link.owner, link.url});
    }
    if (draft.reuse == Reuse::never || is_alias) {
        return {};
    }
    const auto time = [](std::optional<Time> t) { return t ? format_time(*t) : ""; };
    ByteWriter lists;
    lists.text(join(link.tags, "\n")).text(join(link.viewers, "\n"));
    for (const Rule& rule : link.rules) {
        lists.text(concat(static_cast<int>(rule.device), " ", rule.language, " ", rule.country));
        for (const Destination& destination : rule.destinations) {
            lists.number(destination.weight).text(destination.url);
        }
    }
    const std::string numbers =
        concat(static_cast<int>(*draft.generator), " ", *draft.code_length, " ", static_cast<int>(link.state), " ",
               link.redirect_status, link.forward_query ? " q " : " ", link.max_clicks);
    return digest({"settings", link.space, link.owner, link.url, link.title, link.campaign, link.channel,
                   time(link.starts_at), draft.expires_in > 0 ? concat("+", draft.expires_in) : time(link.expires_at),
                   link.expired_url, link.password_hash, numbers, lists.bytes()});
}

void store_creations(Transaction& transaction, std::span<Creation* const> creations) {
    CreationGroup group(transaction, creations);
    for (Creation* creation : creations) {
        creation->outcome = group.settle(*creation);
    }
    group.save();
}

}  // namespace shortlink
