// What one caller can do with links. Every API dialect and the importer go through here, so all meet the same
// checks. Any thread but the event loop; throws StoreError.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "core/history/deleted_link.hpp"
#include "core/link/listing.hpp"
#include "service/access/scope.hpp"
#include "service/commit/committer.hpp"
#include "service/commit/creation.hpp"
#include "service/fleet/block_follower.hpp"
#include "service/fleet/log_follower.hpp"
#include "service/links/code_generator.hpp"
#include "store/search/search_index.hpp"

namespace shortlink {

// The parts of the node that Links works with.
struct LinkParts {
    Store& store;
    SearchIndex& index;
    Zone& zone;
    Committer& committer;
    CodeGenerator& codes;
    BlockFollower& blocks;
    LogFollower& log;
    const std::atomic<bool>& keeps_idle_links;
};

class Links {
public:
    // Changes a link, or refuses. It runs inside a transaction, perhaps more than once, and must be quick.
    using Edit = std::function<Refusal(Link&)>;

    Links(const LinkParts& parts, const Scope& scope, const Caller& caller)
        : parts_(parts), scope_(scope), caller_(caller) {}

    // For links that were made before their domain was blocked. Their visitors are still refused.
    void accept_blocked_domains() { accepts_blocked_domains_ = true; }
    // For an admin's import, since an export may hold links from before there was a limit.
    void accept_any_size() { accepts_any_size_ = true; }
    // Likewise, since a file may name owners who have no account here yet.
    void accept_any_owner() { accepts_any_owner_ = true; }
    // History names this user, since the caller of an import may be nameless. No new link takes a deleted one's code.
    void import_as(std::string user) { importer_ = std::move(user); }

    // Takes the value of If-Match. An edit or a deletion then refuses a link whose ETag is not among those.
    void expect_version(std::string_view if_match) { if_match_ = if_match; }

    // One outcome for each draft, in order. A draft without an owner becomes the caller's.
    std::vector<Result<Created>> create(std::vector<Draft> drafts);
    Result<Created> create(Draft draft);

    // Makes all of create()'s checks that need no store, and brings the code and the URLs into canonical form.
    Refusal check(Draft& draft) const;

    // Refuses a request whose Idempotency-Key belongs to another one.
    Refusal check_repeat(const KeyedRequest& request) const;

    // The link that holds the draft's alias, if the caller may reach it and it redirects as the draft would.
    std::optional<Link> find_reusable_holder(Draft draft) const;

    // The owner's oldest link that redirects as the draft would, and has its tags if it names any. However that link
    // was made, the search index finds it, unless that is still being built.
    std::optional<Link> find_alike(Draft draft) const;

    // Where case is ignored: for each code as it was written, the code of the link that it reaches, whoever owns that.
    // Empty where the code is free.
    std::vector<Result<std::string>> stored_spellings(const std::vector<std::string>& codes) const;

    // A link beyond the caller's reach is not_found, as is a deleted one.
    Result<Link> get(std::string_view code);
    // One outcome for each code, with a few statements for all.
    std::vector<Result<Link>> get_all(const std::vector<std::string>& codes);
    Result<Link> edit(std::string_view code, const Edit& change);
    Refusal remove(std::string_view code);
    // The same for many links in one commit, with one outcome for each code. A refusal stops none of the others.
    std::vector<Result<Link>> edit_all(const std::vector<std::string>& codes, const Edit& change);
    std::vector<Refusal> remove_all(const std::vector<std::string>& codes);

    // Refuses to enable what an admin took down, and notes in `after` whether this edit takes the link down.
    Refusal settle_takedown(const Link& before, Link& after) const;

    Result<Link> undelete(std::string_view code);
    // Leaves nothing of live or deleted links, a few in each commit. Only an admin may be let `free` their codes.
    std::vector<Refusal> erase_all(const std::vector<std::string>& codes, bool frees);

    // Of a live link, or of one that can be listed as deleted.
    Result<EventPage> history(std::string_view code, const std::optional<EventCursor>& after, std::size_t limit);
    // For admins.
    EventPage all_events(const std::optional<EventCursor>& after, std::size_t limit);
    // Deleted links as they were, narrowed as in list(). Here `taken_down` says that only an admin brings one back.
    Result<DeletedLinkPage> list_kept(LinkFilter filter, const std::optional<ListCursor>& after, std::size_t limit);

    // The filter is narrowed to the scope's namespace and to what the caller may reach.
    Result<LinkPage> list(LinkFilter filter, const std::optional<ListCursor>& after, std::size_t limit);

    // What stays of deleted links, in the order of their codes. Owners beyond the caller's reach are passed over.
    Result<std::vector<Link>> list_deleted(const Owners& wanted, std::string_view after_code, std::size_t limit);

    // How many links the caller may reach. It is quick, since it reads none of them.
    std::uint64_t count();

    // Empty where the salt may be a random one.
    std::string password_salt_for(const Draft& draft) const;

private:
    enum class Deleted { left_out, included };

    const std::string& actor() const { return importer_ ? *importer_ : caller_.name; }
    // Whether the caller may change the link only as an admin.
    bool overrules_owner(const Link& link) const;

    // Brings an alias into canonical form.
    Refusal check_code(std::string& code) const;
    Refusal check_unconfigured(const std::string& code) const;
    // Leaves `after` with another code only if that is a valid alias, and no spelling of the old one.
    Refusal settle_code(const Link& before, Link& after) const;
    Refusal check_rename(Transaction& transaction, const Link& before, const Link& after) const;
    void store_rename(Transaction& transaction, const Link& before, const Link& after) const;

    // The Edit that deletes.
    static Refusal bury(Link& link);
    Result<Link> undelete_in(Transaction& transaction, std::string_view code) const;
    Result<Link> load_erasable(Connection& db, std::string_view code) const;
    void prepare_to_erase(Connection& db, std::span<const std::string> codes) const;
    Result<Link> bury_for_good(Transaction& transaction, std::string_view code) const;
    static Result<DeletedLink> load_kept(Connection& db, const Link& tombstone);
    static Problem no_such_link(std::string_view code);

    Result<Link> load_editable(EditGroup& group, std::string_view code) const;
    Result<Link> edit_in(EditGroup& group, std::string_view code, const Edit& change) const;
    Refusal check_options(LinkOptions& options, const LinkOptions& before) const;
    // Spends from the new owner's quota, so nothing may refuse the edit afterwards.
    Refusal admit_hand_over(Transaction& transaction, const std::string& owner) const;
    bool may_close_cycle(const Link& after) const;
    Refusal check_chain(Transaction& transaction, const Link& before, const Link& after) const;
    Result<Link> load_reachable(Connection& db, std::string_view code, Deleted deleted = Deleted::left_out) const;
    void create_all(std::vector<Creation*> pending);
    Result<std::vector<std::string>> propose_codes(const Draft& draft, int round) const;

    LinkParts parts_;
    const Scope& scope_;
    const Caller& caller_;
    bool accepts_blocked_domains_ = false;
    bool accepts_any_size_ = false;
    bool accepts_any_owner_ = false;
    std::optional<std::string> importer_;
    std::string if_match_;
};

}  // namespace shortlink
