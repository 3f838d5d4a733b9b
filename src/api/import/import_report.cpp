#include "api/import/import_report.hpp"

#include <algorithm>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "transfer/sheets/sheet_task.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_blocks_named = 20;

Json in_file_order(Json items) {
    auto& list = items.get_ref<Json::array_t&>();
    std::stable_sort(list.begin(), list.end(), [](const Json& a, const Json& b) { return a["line"] < b["line"]; });
    return items;
}

}  // namespace

void ImportReport::count(Outcome outcome, std::int64_t line, const ArchivedLink& row, const Link& link) {
    ++counts_.at(static_cast<std::size_t>(outcome));
    disabled_some_ = disabled_some_ || (!row.deleted && row.lacks_password && link.password_hash.empty());
    disabled_blocked_ = disabled_blocked_ || row.lacks_block;
    if (row.code.empty()) {
        const bool known = !link.code.empty();
        generated_.push_back({{"line", line},
                              {"url", link.url},
                              {"code", known ? Json(link.code) : Json()},
                              {"short_url", known ? Json(scope_.short_url(link.code)) : Json()}});
    }
}

void ImportReport::refuse(std::int64_t line, const Problem& problem) {
    problems_.push_back({{"line", line}});
    problems_.back().update(refused_row(problem));
}

void ImportReport::note_block(const Block& block) {
    if (blocks_.size() < most_blocks_named && block.kind != Block::Kind::deleted_user) {
        blocks_.push_back(archived_block_name(block));
    }
}

void ImportReport::add_subject(std::int64_t line, const std::string& subject, bool stored) {
    subjects_.push_back({{"line", line}, {"subject", subject}, {"stored", stored}});
}

Json ImportReport::finish(std::vector<std::string> notes) {
    for (const std::string& name : dropped_.unknown) {
        notes.push_back(concat("the field ", name, " is not read"));
    }
    for (const std::string& name : dropped_.for_admins) {
        notes.push_back(concat(quote(name), " is not kept, since only an admin can set it"));
    }
    if (disabled_some_) {
        notes.emplace_back("links whose password is not kept are disabled; give each a password, then enable it");
    }
    for (const std::string& name : blocks_) {
        notes.push_back(concat("the file brings a block, which then holds for all links here: ", quote(name)));
    }
    if (disabled_blocked_) {
        notes.emplace_back("links that were under a block which you cannot make here are disabled");
    }
    if (kept_lower_clicks_) {
        notes.emplace_back("some unchanged links have more clicks in the file; overwriting raises their totals");
    }
    const auto [created, unchanged, overwritten] = counts_;
    const std::size_t refused = problems_.size();
    return {{"dry_run", dry_run_},
            {"created", created},
            {"unchanged", unchanged},
            {"overwritten", overwritten},
            {"refused", refused},
            {"problems", in_file_order(std::move(problems_))},
            {"links", in_file_order(std::move(generated_))},
            {"subjects", std::move(subjects_)},
            {"notes", notes}};
}

}  // namespace shortlink
