#include "api/importer.hpp"

#include <algorithm>

#include "api/link_json.hpp"
#include "core/code.hpp"
#include "core/crypto.hpp"
#include "service/committer.hpp"
#include "store/repeat_tables.hpp"
#include "store/stats_table.hpp"

namespace shortlink {
namespace {

constexpr std::size_t links_per_import_batch = 1000;
constexpr std::size_t derived_code_length = 12;

// Empty when the two are the same link. Clicks and times move on, so they do not count.
std::string fields_that_differ(const Link& a, const Link& b, const Scope& scope) {
    if (static_cast<const LinkOptions&>(a) == b && a.owner == b.owner) {
        return {};
    }
    std::vector<std::string> names;
    const Json first = link_to_json(a, scope);
    const Json second = link_to_json(b, scope);
    for (const auto& [name, value] : first.get_ref<const Json::object_t&>()) {
        if (name != "clicks" && name != "has_password" && value != second.at(name)) {
            names.push_back(name);
        }
    }
    if (a.password_hash != b.password_hash) {
        names.emplace_back("password");
    }
    return join(names, ", ");
}

Problem code_in_use(const Link& existing, std::string_view how) {
    return {Error::code_taken, concat("the code ", quote(existing.code), " ", how), "code"};
}

Json in_file_order(Json items) {
    auto& list = items.get_ref<Json::array_t&>();
    std::stable_sort(list.begin(), list.end(), [](const Json& a, const Json& b) { return a["line"] < b["line"]; });
    return items;
}

}  // namespace

Importer::Importer(const Call& call, Mode mode)
    : call_(call), mode_(mode), author_(call.caller), links_(call.node, call.request.scope, author_) {
    if (author_.admin) {
        author_.name.clear();
    }
}

void Importer::add(std::int64_t line, Result<Json> fields) {
    Result<ArchivedLink> archived =
        fields ? read_archived_link(std::move(*fields), call_.caller, dropped_) : fields.problem();
    Result<Draft> draft = archived ? make_draft(*archived) : archived.problem();
    if (!draft) {
        return refuse(line, draft.problem());
    }
    batch_.push_back({line, std::move(*archived), std::move(*draft)});
    if (batch_.size() == links_per_import_batch) {
        flush();
    }
}

Result<Draft> Importer::make_draft(const ArchivedLink& archived) const {
    const Scope& scope = call_.request.scope;
    Draft draft;
    Link& link = draft.link;
    link.code = archived.code;
    link.owner = archived.owner.value_or(call_.caller.name);
    // Without a code, the link is a new one, whose idle time must start now.
    link.updated_at = archived.code.empty() ? Time() : archived.updated_at;
    if (archived.deleted) {
        link.space = scope.space;
        link.key_id = call_.caller.key_id;
        link.state = LinkState::deleted;
        const Refusal refusal = assign(link.code, canonical_code(archived.code, *scope.policy));
        return refusal ? Result<Draft>(*refusal) : std::move(draft);
    }
    link.created_at = archived.created_at;
    link.imported_clicks = archived.clicks;
    link.spent_clicks = archived.spent_clicks.value_or(0);
    if (Refusal refusal = archived.apply_to(link, call_.caller)) {
        return *refusal;
    }
    // Only live links are reused, so a second run finds any other by a code that follows from its row.
    if (link.code.empty() && !link.is_live(current_time())) {
        link.code = to_hex(digest({"import", link.owner, dump_json(archived.options)}))
                        .substr(0, std::min(derived_code_length, scope.policy->code_max_length));
    }
    const Refusal refusal = links_.check(draft);
    return refusal ? Result<Draft>(*refusal) : std::move(draft);
}

// Creating comes first, so that a file of new links costs no more than a batch of them.
void Importer::flush() {
    std::vector<Entry*> taken = mode_.dry_run ? pretend_to_create() : create_links();
    if (!mode_.dry_run) {
        std::ranges::copy(create_tombstones(), std::back_inserter(taken));
    }
    LinksByKey loaded = mode_.dry_run ? LinksByKey() : load_existing(taken);
    for (const Entry* entry : taken) {
        if (const Refusal refusal =
                reconcile(*entry, (mode_.dry_run ? pretended_ : loaded).at(entry->draft.link.key()))) {
            refuse(entry->line, *refusal);
        }
    }
    batch_.clear();
}

// A link that brings its old time of last edit, but not of its last click, would look idle and be purged. So its
// arrival stands for a click, without counting as one.
void Importer::restart_idle_time() const {
    std::vector<TotalAddition> arrivals;
    for (const Entry& entry : batch_) {
        const Link& link = entry.draft.link;
        if (link.updated_at != Time() && !entry.archived.deleted) {
            arrivals.push_back({{link.space, link.code}, 0, current_time()});
        }
    }
    // One order of locks for all writers.
    std::ranges::sort(arrivals, {}, [](const TotalAddition& arrival) { return arrival.link.name; });
    if (!arrivals.empty()) {
        call_.node.store.transact(Purpose::general, [&](Connection& db) { add_to_totals(db, arrivals); });
    }
}

std::vector<Importer::Entry*> Importer::create_links() {
    restart_idle_time();
    std::vector<Entry*> entries;
    std::vector<Draft> drafts;
    for (Entry& entry : batch_) {
        if (!entry.archived.deleted) {
            entries.push_back(&entry);
            drafts.push_back(entry.draft);
        }
    }
    const std::vector<Result<Created>> outcomes = links_.create(std::move(drafts));
    std::vector<Entry*> taken;
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
        const Result<Created>& outcome = outcomes[i];
        if (outcome) {
            count(outcome->reused ? unchanged_ : created_, *entries[i], outcome->link);
        } else if (outcome.problem().error == Error::code_taken && !entries[i]->draft.link.code.empty()) {
            taken.push_back(entries[i]);
        } else {
            refuse(entries[i]->line, outcome.problem());
        }
    }
    return taken;
}

// A deleted link has no destination, so Links has nothing to check in it.
std::vector<Importer::Entry*> Importer::create_tombstones() {
    std::vector<Entry*> entries;
    std::vector<Creation> creations;
    for (Entry& entry : batch_) {
        if (entry.archived.deleted) {
            entries.push_back(&entry);
            creations.push_back({.draft = entry.draft, .is_alias = true, .candidates = {entry.draft.link.code}});
        }
    }
    std::vector<Creation*> pending;
    for (Creation& creation : creations) {
        pending.push_back(&creation);
    }
    if (!pending.empty()) {
        call_.node.committer->create(pending);
    }
    std::vector<Entry*> taken;
    for (std::size_t i = 0; i < creations.size(); ++i) {
        const Result<Created>& outcome = creations[i].outcome.value();
        if (outcome) {
            ++created_;
        } else if (outcome.problem().error == Error::code_taken) {
            taken.push_back(entries[i]);
        } else {
            refuse(entries[i]->line, outcome.problem());
        }
    }
    return taken;
}

std::vector<Importer::Entry*> Importer::pretend_to_create() {
    std::vector<Entry*> with_code;
    std::vector<Entry*> without_code;
    for (Entry& entry : batch_) {
        (entry.draft.link.code.empty() ? without_code : with_code).push_back(&entry);
    }
    pretend_to_generate(without_code);
    pretended_.merge(load_existing(with_code));
    std::vector<Entry*> taken;
    for (Entry* entry : with_code) {
        const Link& link = entry->draft.link;
        if (pretended_.emplace(link.key(), link).second) {
            count(created_, *entry, link);
        } else {
            taken.push_back(entry);
        }
    }
    return taken;
}

void Importer::pretend_to_generate(const std::vector<Entry*>& entries) {
    std::vector<std::string> digests;
    for (const Entry* entry : entries) {
        digests.push_back(reuse_digest_of(entry->draft, false));
    }
    ReusableCodes codes;
    const LinksByKey existing = call_.node.store.read(Purpose::general, [&](Connection& db) {
        codes = load_reusable_codes(db, digests);
        std::vector<std::string> keys;
        for (const auto& [reuse_digest, code] : codes) {
            keys.push_back(link_key(call_.request.scope.space, code));
        }
        return load_links(db, keys);
    });
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const Link& wanted = entries[i]->draft.link;
        const auto found = existing.find(link_key(wanted.space, codes[digests[i]]));
        if (found != existing.end() && found->second.is_live(current_time()) &&
            fields_that_differ(found->second, wanted, call_.request.scope).empty()) {
            count(unchanged_, *entries[i], found->second);
        } else {
            count(pretended_reusable_.insert(digests[i]).second ? created_ : unchanged_, *entries[i], wanted);
        }
    }
}

LinksByKey Importer::load_existing(const std::vector<Entry*>& entries) const {
    if (entries.empty()) {
        return {};
    }
    std::vector<std::string> keys;
    for (const Entry* entry : entries) {
        keys.push_back(entry->draft.link.key());
    }
    return call_.node.store.read(Purpose::general, [&](Connection& db) {
        LinksByKey links = load_links(db, keys);
        std::vector<Link*> found;
        for (auto& [key, link] : links) {
            found.push_back(&link);
        }
        load_clicks(db, found);
        return links;
    });
}

// The existing link with the file's fields in it, and with at least the file's clicks.
Result<Link> Importer::merged(const ArchivedLink& archived, const Link& existing) const {
    if (archived.deleted) {
        return tombstone_of(existing, existing.updated_at);
    }
    Draft draft{existing};
    Refusal refusal = archived.apply_to(draft.link, call_.caller);
    if (!refusal) {
        refusal = links_.check(draft);
    }
    draft.link.key_id = existing.key_id;
    draft.link.imported_clicks += std::max<std::int64_t>(archived.clicks - existing.clicks(), 0);
    if (draft.link.max_clicks > 0) {
        draft.link.spent_clicks = std::max(existing.spent_clicks, archived.spent_clicks.value_or(0));
    }
    return refusal ? Result<Link>(*refusal) : std::move(draft.link);
}

Refusal Importer::reconcile(const Entry& entry, Link& existing) {
    const ArchivedLink& archived = entry.archived;
    if (existing.state == LinkState::deleted) {
        unchanged_ += archived.deleted ? 1 : 0;
        return archived.deleted ? Refusal()
                                : code_in_use(existing, "belonged to a deleted link, and is never issued again");
    }
    if (!call_.caller.may_reach(existing)) {
        return code_in_use(existing, "is taken");
    }
    Result<Link> wanted = merged(archived, existing);
    if (!wanted) {
        return wanted.problem();
    }
    const std::string differences = fields_that_differ(existing, *wanted, call_.request.scope);
    const bool has_more_clicks = wanted->clicks() > existing.clicks();
    if (differences.empty() && !(mode_.overwrite && has_more_clicks)) {
        kept_lower_clicks_ = kept_lower_clicks_ || has_more_clicks;
        count(unchanged_, entry, existing);
        return {};
    }
    if (!mode_.overwrite) {
        return code_in_use(existing, archived.deleted ? "is deleted in the file, but in use here"
                                                      : concat("is taken by a link to ", quote(existing.url),
                                                               " that differs in: ", differences));
    }
    if (!mode_.dry_run) {
        wanted = links_.edit(existing.code, [&](Link& link) { return assign(link, merged(archived, link)); });
    }
    Refusal refusal = assign(existing, std::move(wanted));
    if (!refusal) {
        count(overwritten_, entry, existing);
    }
    return refusal;
}

void Importer::count(std::int64_t& counter, const Entry& entry, const Link& link) {
    ++counter;
    disabled_some_ = disabled_some_ || (entry.archived.lacks_password && link.password_hash.empty());
    if (entry.archived.code.empty()) {
        const bool known = !link.code.empty();
        generated_.push_back({{"line", entry.line},
                              {"url", link.url},
                              {"code", known ? Json(link.code) : Json()},
                              {"short_url", known ? Json(call_.request.scope.short_url(link.code)) : Json()}});
    }
}

void Importer::refuse(std::int64_t line, const Problem& problem) {
    problems_.push_back({{"line", line}, {"error", describe(problem.error).name}, {"detail", problem.detail}});
}

Json Importer::finish(std::vector<std::string> notes) {
    flush();
    for (const std::string& name : dropped_.unknown) {
        notes.push_back(concat("the field ", name, " is not read"));
    }
    for (const std::string& name : dropped_.for_admins) {
        notes.push_back(concat(quote(name), " is not kept, since only an admin can set it"));
    }
    if (disabled_some_) {
        notes.emplace_back("links whose password is not kept are disabled; give each a password, then enable it");
    }
    if (kept_lower_clicks_) {
        notes.emplace_back("some unchanged links have more clicks in the file; overwriting raises their totals");
    }
    const std::size_t refused = problems_.size();
    return {{"dry_run", mode_.dry_run},
            {"created", created_},
            {"unchanged", unchanged_},
            {"overwritten", overwritten_},
            {"refused", refused},
            {"problems", in_file_order(std::move(problems_))},
            {"links", in_file_order(std::move(generated_))},
            {"notes", notes}};
}

}  // namespace shortlink
