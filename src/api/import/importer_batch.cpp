// The part of Importer that stores a batch of rows, and compares a row with the link that it names.
#include <algorithm>
#include <iterator>
#include <utility>

#include "api/formats/link_json.hpp"
#include "api/import/importer.hpp"
#include "core/code/code.hpp"
#include "core/fields/identity.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "service/access/reach.hpp"

namespace shortlink {
namespace {

// Empty when the two are the same link. Clicks and times move on, so they do not count.
std::string fields_that_differ(const Link& a, const Link& b, const Scope& scope) {
    if (static_cast<const LinkOptions&>(a) == b && a.owner == b.owner) {
        return {};
    }
    std::vector<std::string> names;
    const Json first = exported_fields(a, scope);
    const Json second = exported_fields(b, scope);
    for (const auto& [name, value] : first.get_ref<const Json::object_t&>()) {
        if (name != "clicks" && name != "spent_clicks" && name != "has_password" && name != "taken_down" &&
            value != second.at(name)) {
            names.push_back(name);
        }
    }
    if (a.password_hash != b.password_hash) {
        names.emplace_back("password");
    }
    return join(names, ", ");
}

// In a dry run, the link that holds an external id may have no code yet.
Problem code_in_use(const Link& existing, std::string_view how) {
    const std::string name =
        existing.code.empty() ? "the external id " + quote(existing.external_id) : "the code " + quote(existing.code);
    return {Error::code_taken, concat(name, " ", how), "code"};
}

}  // namespace

// Where case is ignored, a row names the link that its code reaches, which may be stored in any spelling.
void Importer::adopt_stored_spellings() {
    std::vector<std::string> written;
    for (const Entry& entry : batch_) {
        written.push_back(entry.archived.code.empty() ? entry.draft.link.code : entry.archived.code);
    }
    const std::vector<Result<std::string>> stored = links_.stored_spellings(written);
    std::vector<Entry> kept;
    for (std::size_t i = 0; i < batch_.size(); ++i) {
        const ArchivedLink& archived = batch_[i].archived;
        if (keeps_spellings_ && (archived.is_exported || archived.deleted) && !archived.code.empty()) {
            Draft& draft = batch_[i].draft;
            draft.ignores_case = false;
            const Result<std::string> exact = code_to_look_up(archived.code);
            draft.link.code = exact.ok() ? *exact : draft.link.code;
        } else if (!stored[i].ok()) {
            report_->refuse(batch_[i].line, stored[i].problem());
            continue;
        } else if (!stored[i]->empty()) {
            batch_[i].draft.link.code = *stored[i];
        }
        kept.push_back(std::move(batch_[i]));
    }
    batch_ = std::move(kept);
}

// A row names the link that has its external id, and cannot give that id to another code.
std::vector<Importer::Entry> Importer::adopt_identified_codes() {
    std::vector<const Link*> identified;
    for (const Entry& entry : batch_) {
        if (!entry.draft.link.external_id.empty()) {
            identified.push_back(&entry.draft.link);
        }
    }
    if (identified.empty()) {
        return {};
    }
    std::map<std::string, std::string> codes = links_.codes_of_identities(identified);
    std::vector<Entry> waiting;
    for (Entry& entry : std::exchange(batch_, {})) {
        Link& link = entry.draft.link;
        const auto [holder, is_first] = codes.try_emplace(identity_of(link), link.code);
        const std::string& code = holder->second;
        if (is_first || link.external_id.empty()) {
            batch_.push_back(std::move(entry));
        } else if (code.empty()) {
            waiting.push_back(std::move(entry));
        } else if (link.code.empty() || link.code == code) {
            link.code = code;
            batch_.push_back(std::move(entry));
        } else if (entry.archived.deleted) {
            // Its code must stay unissued all the same.
            link.external_id = link.campaign = "";
            batch_.push_back(std::move(entry));
        } else {
            report_->refuse(entry.line, identity_taken(link, LinkImport::is_stand_in(code) ? "" : code));
        }
    }
    return waiting;
}

void Importer::flush() {
    if (call_.request.scope.policy->ignore_case) {
        adopt_stored_spellings();
    }
    std::vector<Entry> waiting = adopt_identified_codes();
    store_batch();
    if (!waiting.empty()) {
        batch_ = std::move(waiting);
        // Rows still wait only where the first with their id was refused, as by a quota, and they need no third round.
        std::ranges::move(adopt_identified_codes(), std::back_inserter(batch_));
        store_batch();
    }
}

void Importer::store_batch() {
    // Where a batch has a code both as a live link and as a deleted one, the live one takes it.
    std::stable_partition(batch_.begin(), batch_.end(), [](const Entry& entry) { return !entry.archived.deleted; });
    std::vector<Draft> drafts;
    for (const Entry& entry : batch_) {
        drafts.push_back(entry.draft);
    }
    impose_blocks();
    const std::vector<Result<Created>> outcomes = links_.create(drafts);
    for (std::size_t i = 0; i < batch_.size(); ++i) {
        const Entry& entry = batch_[i];
        const Result<Outcome> settled = settle(entry, outcomes[i]);
        if (settled.ok()) {
            report_->count(*settled, entry.line, entry.archived,
                           outcomes[i].ok() ? outcomes[i]->link : links_.holder_of(entry.draft));
        } else {
            report_->refuse(entry.line, settled.problem());
        }
        if (mode_.replayed_lines) {
            for (const std::string& subject : LinkImport::subjects_of(entry.draft)) {
                report_->add_subject(entry.line, subject, settled.ok() && *settled != Outcome::unchanged);
            }
        }
    }
    batch_.clear();
}

Result<Importer::Outcome> Importer::settle(const Entry& entry, const Result<Created>& outcome) {
    if (outcome.ok()) {
        return outcome->reused ? Outcome::unchanged : Outcome::created;
    }
    return LinkImport::met_holder(entry.draft, outcome) ? reconcile(entry) : outcome.problem();
}

// The existing link with the file's fields in it, and with at least the file's clicks.
Result<Link> Importer::merged(const ArchivedLink& archived, const Link& existing) const {
    if (archived.deleted) {
        return LinkImport::as_deleted(existing);
    }
    Draft draft{existing};
    Refusal refusal = archived.apply_to(draft.link, call_.caller);
    if (!refusal) {
        refusal = links_.check(draft, archived.blocks);
    }
    draft.link.code = existing.code;
    draft.link.key_id = existing.key_id;
    draft.link.imported_clicks += std::max<std::int64_t>(archived.clicks - existing.clicks(), 0);
    if (draft.link.max_clicks > 0) {
        draft.link.spent_clicks = std::max(existing.spent_clicks, archived.spent_clicks.value_or(0));
    }
    return refusal ? Result<Link>(*refusal) : std::move(draft.link);
}

// Compares a row with the link that holds its code, and overwrites that link if the caller has asked for it.
Result<Importer::Outcome> Importer::reconcile(const Entry& entry) {
    const ArchivedLink& archived = entry.archived;
    const Link& existing = links_.holder_of(entry.draft);
    if (existing.state == LinkState::deleted) {
        if (archived.deleted) {
            return Outcome::unchanged;
        }
        return code_in_use(existing,
                           "belonged to a deleted link, which an import does not replace; undelete that, or have an "
                           "admin free the code");
    }
    if (!may_reach(call_.caller, existing)) {
        return code_in_use(existing, "is taken");
    }
    const Result<Link> wanted = merged(archived, existing);
    if (!wanted.ok()) {
        return wanted.problem();
    }
    const std::string differences = fields_that_differ(existing, *wanted, call_.request.scope);
    const bool has_more_clicks = wanted->clicks() > existing.clicks();
    if (differences.empty() && !(mode_.overwrite && has_more_clicks)) {
        if (has_more_clicks) {
            report_->note_lower_clicks();
        }
        return Outcome::unchanged;
    }
    if (!mode_.overwrite) {
        return code_in_use(existing, archived.deleted ? "is deleted in the file, but in use here"
                                                      : concat("is taken by a link to ", quote(existing.url),
                                                               " that differs in: ", differences));
    }
    const auto overwrite = [&](Link& link) { return assign(link, merged(archived, link)); };
    if (Refusal refusal = links_.edit_holder(entry.draft, overwrite)) {
        return *refusal;
    }
    return Outcome::overwritten;
}

}  // namespace shortlink
