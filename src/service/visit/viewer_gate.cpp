// Private links.

#include <algorithm>

#include "core/account/vouched_user.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "service/visit/gates.hpp"

namespace shortlink {
namespace {

bool lists_viewer(const Record& record, std::string_view name) {
    for (ByteReader viewers(record.viewers); !name.empty() && !viewers.at_end();) {
        if (is_same_person(viewers.text(), name)) {
            return true;
        }
    }
    return false;
}

// Of the lines of Admitted::user.
std::string listed_or_first(const Record& record, std::string_view lines) {
    const std::vector<std::string_view> names = split(lines, '\n');
    const auto listed = std::ranges::find_if(names, [&](std::string_view name) { return lists_viewer(record, name); });
    return std::string(listed != names.end() ? *listed : lines.substr(0, lines.find('\n')));
}

// `name` is empty for a visitor who is not signed in.
Problem stranger(Error error, std::string_view name = {}) {
    const std::string detail = "this link is private, and opens only for its viewers";
    if (name.empty()) {
        return Problem{error, detail}.because("private");
    }
    return Problem{error, concat(detail, "; ", quote(name), " is not one of them")}.because("not_a_viewer");
}

// What shortlink_viewer or shortlink_user says, unless that user may see nothing.
std::string_view vouched_name(const Visit& visit, const VisitContext& node) {
    const std::string_view name = visit.request.setting(Setting::viewer);
    return node.blocks.bars_viewer(name) || node.blocks.is_team(name) ? std::string_view() : name;
}

// That name, and then those of the user's groups that are teams, and have not been deleted.
std::vector<std::string> vouched_names(const Visit& visit, const VisitContext& node) {
    const std::string_view name = vouched_name(visit, node);
    if (name.empty()) {
        return {};
    }
    std::vector<std::string> names{std::string(name)};
    for (const auto& [group, role] : read_groups(visit.request.setting(Setting::groups))) {
        if (node.blocks.is_team(group) && !node.blocks.bars_viewer(group)) {
            names.push_back(group);
        }
    }
    return names;
}

}  // namespace

Admission admission_for(const Visit& visit, const VisitContext& node, Admission::Kind kind, std::string secret) {
    Admission admission{kind, std::string(visit.key), std::move(secret), std::string(visit.request.client)};
    if (!visit.record.viewers.empty()) {
        admission.viewer = join(vouched_names(visit, node), "\n");
        admission.viewer_key = visit.request.api_key();
    }
    if (visit.is_configured()) {
        admission.is_configured = true;
        admission.clicks_allowed = visit.configured.clicks_allowed;
    }
    return admission;
}

std::optional<Decision> check_viewer(const Visit& visit, const VisitContext& node) {
    if (visit.user) {
        const Error error = visit.user->empty() ? Error::missing_key : Error::wrong_key;
        if (lists_viewer(visit.record, *visit.user)) {
            return std::nullopt;
        }
        return stranger(error, visit.user->empty() ? vouched_name(visit, node) : *visit.user);
    }
    if (visit.stale || node.blocks_state == BlocksState::cut_off) {
        return Problem{Error::unavailable, "this link is private, and the store does not answer"};
    }
    const std::string_view name = vouched_name(visit, node);
    const auto is_listed = [&](const std::string& each) { return lists_viewer(visit.record, each); };
    if (lists_viewer(visit.record, name) || std::ranges::any_of(vouched_names(visit, node), is_listed)) {
        return std::nullopt;
    }
    // Only the origin knows a user's teams, and the viewers of a sealed record.
    if (visit.request.api_key().empty() && name.empty()) {
        return stranger(Error::missing_key);
    }
    return admission_for(visit, node, Admission::Kind::viewer);
}

void take_viewer(Visit& visit, const Result<Admitted>& admitted) {
    if (!admitted.ok()) {
        visit.failure = admitted.problem();
    } else if (!admitted->refusal) {
        visit.user = visit.request.keep(listed_or_first(visit.record, admitted->user));
        recheck_password(visit);
    } else if (admitted->refusal->error == Error::too_many_requests) {
        visit.failure = admitted->refusal;
    } else {
        visit.failure = stranger(Error::wrong_key);
    }
}

}  // namespace shortlink
