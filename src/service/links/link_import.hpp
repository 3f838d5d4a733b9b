// The store's side of one import: it creates a file's links, and knows the links that already hold their codes. In a
// dry run it stores nothing, and answers as if it had. One thread, and not the event loop; throws StoreError.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/account/block.hpp"
#include "service/commit/quota_ledger.hpp"
#include "service/links/links.hpp"
#include "store/tables/links/link_table.hpp"

namespace shortlink {

class LinkImport {
public:
    LinkImport(const LinkParts& parts, const Scope& scope, Caller caller, bool dry_run);
    LinkImport(const LinkImport&) = delete;
    LinkImport& operator=(const LinkImport&) = delete;

    // As Links::check(), but an admin's link without an owner stays so.
    // A link that comes with a block on a domain may point to a blocked domain.
    Refusal check(Draft& draft, const std::vector<Block>& blocks) const;

    // Whether the caller reaches no link at all, not even a deleted one.
    bool finds_no_links();

    // Short texts. Checked drafts that can meet each other, by their code, their external id or reuse, share one.
    static std::vector<std::string> subjects_of(const Draft& draft);
    // Differs from store to store, and is shown to nobody.
    std::string store_salt() const;

    // The codes of the stored links that the drafts' external ids name, by identity_of().
    std::map<std::string, std::string> codes_of_identities(const std::vector<const Link*>& links) const;
    // Whether a dry run gave this in place of a code that would have been generated.
    static bool is_stand_in(std::string_view code) { return code.starts_with('\n'); }

    // How much of the caller's quotas a dry run has used.
    std::int64_t pretended_creates() const { return pretended_creates_; }
    void set_pretended_creates(std::int64_t count);

    std::vector<Result<std::string>> stored_spellings(const std::vector<std::string>& codes) const {
        return links_.stored_spellings(codes);
    }

    // One outcome for each checked draft, in order. A draft may be of a deleted link, whose code is then never issued.
    // In a dry run, a code that would be generated stays empty.
    std::vector<Result<Created>> create(const std::vector<Draft>& drafts);

    // Whether create() failed because a link holds the draft's code.
    static bool met_holder(const Draft& draft, const Result<Created>& outcome);
    // These two are for such a draft of the latest create().
    const Link& holder_of(const Draft& draft) const { return holders_.at(draft.link.key()); }
    Refusal edit_holder(const Draft& draft, const Links::Edit& change);

    // What would stay of a link if the file deleted it.
    static Link as_deleted(const Link& link) { return tombstone_of(link, link.updated_at); }

private:
    std::vector<Result<Created>> store_all(const std::vector<Draft>& drafts);
    std::vector<Result<Created>> pretend_to_store(const std::vector<Draft>& drafts);
    std::vector<Result<Created>> pretend_to_settle(Connection& db, const std::vector<Draft>& drafts);
    void pretend_to_keep(const Link& link);
    void mark_arrivals(const std::vector<Draft>& drafts) const;
    void offer_for_reuse(const std::vector<Draft>& drafts, const std::vector<Result<Created>>& outcomes) const;
    LinksByKey load_with_clicks(const std::vector<std::string>& keys) const;

    LinkParts parts_;
    Caller author_;
    Links strict_links_;
    Links links_;  // Accepts blocked domains, since check() has judged them.
    Scope exact_scope_;
    Links exact_links_;  // For drafts that keep their spelling although the location ignores case.
    OwnSite site_;
    bool dry_run_;
    // In a dry run it grows with every batch, and also has the links that would have been stored.
    LinksByKey holders_;
    std::set<std::string> pretended_reuse_digests_;
    std::map<std::string, std::string> pretended_codes_;  // By identity_of().
    std::int64_t pretended_creates_ = 0;
    QuotaLedger pretended_quotas_;
};

}  // namespace shortlink
