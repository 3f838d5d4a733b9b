#include "api/import/importer.hpp"

#include <algorithm>
#include <utility>

#include "api/formats/link_json.hpp"
#include "core/account/user.hpp"
#include "core/base/crypto.hpp"
#include "core/code/code.hpp"
#include "core/fields/link_fields.hpp"
#include "core/text/text.hpp"
#include "service/access/permission.hpp"

namespace shortlink {
namespace {

constexpr std::size_t links_per_import_batch = 1000;
constexpr std::size_t derived_code_length = 12;
// Bounds how far a user, who cannot set times, can date a link back by resuming.
constexpr std::chrono::hours longest_resumed_import{6};

// A deleted link keeps its external id, so that a sheet which is run again does not make it anew.
Refusal read_identity_of_deleted(const ArchivedLink& archived, const Caller& caller, Link& link) {
    const Json id = archived.options.value("external_id", Json());
    return id.is_null() ? Refusal()
                        : apply_patch({{"external_id", id}, {"campaign", archived.options.value("campaign", Json())}},
                                      caller, link);
}

}  // namespace

Refusal Importer::Mode::resume(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, '-');
    const std::int64_t creates = parts.size() == 3 ? parse_integer(parts[0]).value_or(-1) : -1;
    const std::int64_t time = parts.size() == 3 ? parse_integer(parts[1]).value_or(-1) : -1;
    if (creates < 0 || creates > highest_count || time < 0) {
        return field_problem("resume", "must be the `resume` of an earlier report");
    }
    pretended_creates = creates;
    keeps_spellings = parts[2] == "1";
    last_creation_time = PreciseTime(std::chrono::microseconds(time));
    return {};
}

Importer::Importer(const Call& call, Mode mode)
    : call_(call),
      mode_(mode),
      links_(call.link_import(mode.dry_run)),
      report_(std::in_place, call.request.scope, mode.dry_run),
      is_replaying_(mode.dry_run),
      keeps_spellings_(call.caller.admin && call.request.scope.policy->ignore_case &&
                       (mode.keeps_spellings ? *mode.keeps_spellings : links_.finds_no_links())) {
    const PreciseTime now = current_precise_time();
    last_creation_time_ =
        std::clamp<PreciseTime>(mode.last_creation_time.value_or(now), now - longest_resumed_import, now);
}

void Importer::end_replay() {
    flush();
    report_.emplace(call_.request.scope, mode_.dry_run);
    links_.set_pretended_creates(mode_.pretended_creates);
    is_replaying_ = false;
}

void Importer::add(std::int64_t line, Result<Json> fields) {
    if (is_replaying_ && line > mode_.replayed_lines.value_or(0)) {
        end_replay();
    }
    if (!is_replaying_) {
        line -= mode_.replayed_lines.value_or(0);
    }
    Result<ArchivedLink> archived =
        fields.ok() ? read_archived_link(std::move(*fields), call_.caller, report_->dropped_fields())
                    : fields.problem();
    if (archived.ok()) {
        archived->code = std::string(code_from_file(archived->code, *call_.request.scope.policy));
        weigh_blocks(*archived);
    }
    Result<Draft> draft = archived.ok() ? make_draft(*archived) : archived.problem();
    if (!draft.ok()) {
        return report_->refuse(line, draft.problem());
    }
    batch_.push_back({line, std::move(*archived), std::move(*draft)});
    if (batch_.size() == links_per_import_batch) {
        flush();
    }
}

void Importer::weigh_blocks(ArchivedLink& archived) {
    const Caller& caller = call_.caller;
    const bool may_block = !authorize(caller, Needs::admin);
    for (const Block& block : archived.blocks) {
        const auto [known, is_new] = blocks_in_force_.try_emplace(block.id());
        if (is_new) {
            known->second = call_.blocks().is_in_force(block);
        }
        const bool locks_out =
            block.kind == Block::Kind::user && (block.value == caller.name || block.value == admin_name);
        // Only an admin may learn whether a user is blocked.
        const bool holds = known->second && (caller.admin || block.kind == Block::Kind::domain);
        archived.lacks_block = archived.lacks_block || (!holds && (!may_block || locks_out));
    }
}

// The blocks are in force before their links exist, so that none of those ever redirects.
void Importer::impose_blocks() {
    std::vector<Block> missing;
    for (const Entry& entry : batch_) {
        for (const Block& block : entry.archived.blocks) {
            if (!entry.archived.lacks_block && !std::exchange(blocks_in_force_[block.id()], true)) {
                missing.push_back(block);
                report_->note_block(block);
            }
        }
    }
    if (!missing.empty() && !mode_.dry_run) {
        call_.blocks().take_over(missing);
    }
}

// A limited link's code must not be guessed from its destination, since a stranger could then spend its clicks.
std::string Importer::derived_code(const ArchivedLink& archived, const Link& link) const {
    const std::string options = dump_json(archived.options);
    const std::string bytes =
        link.max_clicks > 0 ? digest({"import", link.owner, options, links_.store_salt(), concat(archived.occurrence)})
                            : digest({"import", link.owner, options});
    return to_hex(bytes).substr(0, std::min(derived_code_length, call_.request.scope.policy->code_max_length));
}

Result<Draft> Importer::make_draft(const ArchivedLink& archived) {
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
        // An export of 1.0.0 does not say who deleted a link.
        link.is_released = !archived.taken_down.value_or(call_.caller.admin);
        Refusal refusal = assign(link.code, canonical_code(archived.code, *scope.policy));
        refusal = refusal ? refusal : read_identity_of_deleted(archived, call_.caller, link);
        return refusal ? Result<Draft>(*refusal) : std::move(draft);
    }
    link.created_at = archived.created_at;
    // A user cannot bring times, but the links keep their order.
    if (archived.is_exported && !call_.caller.admin) {
        link.created_at = last_creation_time_ -= std::chrono::microseconds(1);
    }
    link.imported_clicks = archived.clicks;
    link.spent_clicks = archived.spent_clicks.value_or(0);
    if (Refusal refusal = archived.apply_to(link, call_.caller)) {
        return *refusal;
    }
    // Only live links without a click limit are reused. Any other gets a code that follows from its row, so that a
    // second run finds it.
    if (link.code.empty() && link.external_id.empty() && (link.max_clicks > 0 || !link.is_live(current_time()))) {
        link.code = derived_code(archived, link);
    }
    const Refusal refusal = links_.check(draft, archived.blocks);
    return refusal ? Result<Draft>(*refusal) : std::move(draft);
}

Json Importer::finish(std::vector<std::string> notes) {
    if (is_replaying_) {
        end_replay();
    }
    flush();
    Json report = report_->finish(std::move(notes));
    report["resume"] = concat(links_.pretended_creates(), "-", last_creation_time_.time_since_epoch().count(),
                              keeps_spellings_ ? "-1" : "-0");
    if (!mode_.replayed_lines) {
        report.erase("subjects");
    }
    return report;
}

}  // namespace shortlink
