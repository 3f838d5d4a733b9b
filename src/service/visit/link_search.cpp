#include "service/visit/link_search.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/code/candidate_keys.hpp"
#include "core/code/pasted_code.hpp"
#include "core/link/any_case.hpp"
#include "core/link/availability.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {
namespace {

static_assert(deepest_prefix + 3 <= Candidates().size());

Problem no_link_here() { return {Error::not_found, "there is no link at this address"}; }
Problem store_is_silent() { return {Error::unavailable, "the link is not cached, and the store does not answer"}; }

bool is_folded(std::string_view code) {
    return std::ranges::all_of(code, [](char c) { return is_ascii(c) && to_lower(c) == c; });
}

// Sets the visit's keys and their hashes.
void set_key(Visit& visit, const Zone& zone, std::string_view space, std::string_view code, bool in_any_case) {
    const std::string_view marked = visit.request.keep(any_case_mark, space, "/", code);
    visit.key = without_any_case_mark(marked);
    visit.hash = zone.hash(visit.key);
    if (in_any_case && is_folded(code)) {
        visit.all_spellings = {marked, visit.hash};
    } else if (in_any_case) {
        const std::string folded = folded_key(visit.key);
        visit.all_spellings = {visit.request.keep(any_case_mark, folded), zone.hash(folded)};
    }
}

bool bypasses_memory(VisitRequest& request) {
    const std::string_view value = request.setting(Setting::cache_bypass);
    return !value.empty() && value != "0";
}

// Where case is ignored, a link is kept under its own key only if it is not known to be its code's only spelling.
std::optional<Answer> find_in_memory(const Visit& visit, const VisitContext& node, bool in_any_case) {
    const std::optional<Answer> hit = in_any_case ? node.memory.find(visit.all_spellings, node.instant) : std::nullopt;
    return hit ? hit : node.memory.find({visit.key, visit.hash}, node.instant);
}

// What the node has without a wait: in shared memory, or else in its copy.
std::optional<Answer> find_held(const Visit& visit, const VisitContext& node, bool in_any_case) {
    const bool bypasses = bypasses_memory(visit.request);
    const std::optional<Answer> hit = bypasses ? std::nullopt : find_in_memory(visit, node, in_any_case);
    if (hit || node.copy == nullptr) {
        return hit;
    }
    const CopyQuery query{in_any_case, bypasses, visit.request.mode == VisitMode::attempt};
    return node.copy->find({visit.key, visit.hash}, query, node.instant);
}

// Among path codes, a single link may ignore case.
bool is_ruled_out(std::string_view key, const Policy& policy, const VisitContext& node) {
    const bool in_any_case = policy.ignore_case || policy.charset == Charset::path;
    return !node.has_origin || (node.copy != nullptr && node.copy->rules_out(key, in_any_case));
}

bool take_configured(Visit& visit, const VisitContext& node, std::string_view space, std::string_view code) {
    const ConfiguredLinks* links = visit.request.links;
    const std::optional<ConfiguredLink> link =
        links != nullptr ? links->find(code, *visit.request.policy) : std::nullopt;
    if (link) {
        set_key(visit, node.zone, space, link->code, false);
        set_link(visit, link->record, false);
        visit.source = Source::config;
        visit.configured = *link;
    }
    return link.has_value();
}

// Stored codes may have a joiner where it joins nothing, so the code as it was written is tried before the one without.
std::optional<std::string> code_with_idle_joiner(Visit& visit, std::string_view without) {
    const std::string_view text = strip_pasted_tail(visit.request.code(), Charset::base62);
    if (visit.search.place > 0 || visit.request.mode == VisitMode::attempt ||
        !(contains(text, "\u200c") || contains(text, "\u200d"))) {
        return std::nullopt;
    }
    const Result<std::string> written = code_to_look_up(text);
    visit.search.tries_joiner = written.ok() && *written != without;
    return visit.search.tries_joiner ? std::optional(*written) : std::nullopt;
}

Refusal read_code(Visit& visit, const VisitContext& node, std::string_view space) {
    const Policy& policy = *visit.request.policy;
    std::string_view code = visit.request.code();
    if (!is_plain_code(code, policy)) {
        const Charset tidied_as = tidying_charset(policy, visit.request.mode);
        const std::string_view bare = strip_pasted_tail(code, tidied_as);
        if (bare.empty()) {
            return no_link_here();
        }
        const Result<std::string> written =
            code_to_look_up(tidied_as == Charset::any ? without_invisible(bare) : bare, policy.charset);
        if (!written.ok()) {
            return written.problem();
        }
        code =
            visit.request.keep(node.has_origin ? code_with_idle_joiner(visit, *written).value_or(*written) : *written);
    }
    set_key(visit, node.zone, space, code, policy.ignore_case);
    return {};
}

std::optional<Decision> find_only_candidate(Visit& visit, const VisitContext& node, std::string_view space) {
    const bool in_any_case = visit.request.policy->ignore_case;
    std::optional<Answer> answer = visit.search.answer;
    if (!answer) {
        if (Refusal refusal = read_code(visit, node, space)) {
            return *refusal;
        }
        if (take_configured(visit, node, space, code_of(visit.key))) {
            return std::nullopt;
        }
        answer = find_held(visit, node, in_any_case);
    }
    if (!answer) {
        return node.has_origin ? Decision(WaitForLink{bypasses_memory(visit.request), in_any_case})
                               : no_such_link(visit);
    }
    visit.source = answer->source;
    if (answer->presence == Presence::absent && visit.search.tries_joiner) {
        visit.search = {.place = 1};
        return find_link(visit, node);
    }
    if (answer->presence != Presence::found) {
        return answer->presence == Presence::absent ? no_such_link(visit) : store_is_silent();
    }
    set_link(visit, answer->record, answer->stale);
    return std::nullopt;
}

void drop_link(Visit& visit) {
    visit.has_link = false;
    visit.record = {};
}

// Drops a link that leaves the visit to the next candidate.
bool gives_way(Visit& visit, Time now) {
    const Availability availability = availability_of(visit.record, now);
    if (availability != Availability::deleted && availability != Availability::scheduled) {
        return false;
    }
    visit.search.has_met_deleted = visit.search.has_met_deleted || availability == Availability::deleted;
    visit.availability = availability;
    drop_link(visit);
    return true;
}

// Such a path reaches a stored link only by its exact code.
bool asks_for_reserved_path(const Visit& visit) { return is_reserved(visit.request.code(), *visit.request.policy); }

void take_candidate(Visit& visit, const Answer& answer, Time now) {
    const std::string_view written = visit.key;
    set_link(visit, answer.record, answer.stale);
    if (visit.key == written ||
        (reaches_other_spellings(*visit.request.policy, visit.record.ignore_case) && !asks_for_reserved_path(visit))) {
        gives_way(visit, now);
    } else {
        drop_link(visit);
    }
}

// Empty once it is known whether the candidate has a link for this visit.
std::optional<Decision> try_candidate(Visit& visit, const VisitContext& node, std::string_view key) {
    LinkSearch& search = visit.search;
    std::optional<Answer> answer = std::exchange(search.answer, std::nullopt);
    if (!answer) {
        const auto recall = [&](bool in_any_case) {
            set_key(visit, node.zone, space_of(key), code_of(key), in_any_case);
            return find_held(visit, node, in_any_case);
        };
        search.asks_in_any_case = visit.request.policy->ignore_case;
        answer = recall(search.asks_in_any_case);
        answer = answer || search.asks_in_any_case ? answer : recall(true);
    }
    // The other spellings cost the store more, so they are asked for only when this one has no link.
    if (!answer || (answer->presence == Presence::absent && !std::exchange(search.asks_in_any_case, true))) {
        return WaitForLink{bypasses_memory(visit.request), search.asks_in_any_case};
    }
    visit.source = answer->source;
    if (answer->presence == Presence::unknown) {
        return store_is_silent();
    }
    if (answer->presence == Presence::found) {
        take_candidate(visit, *answer, whole_seconds(node.time));
    }
    return std::nullopt;
}

CandidateKeys candidates_of(Visit& visit, std::string_view space) {
    return {space, visit.request.code(), visit.request.query, Charset::path};
}

WaitForCandidates confirmation(Visit& visit, std::string_view space) {
    WaitForCandidates wait{{bypasses_memory(visit.request), visit.request.policy->ignore_case}, {}};
    for (CandidateKeys keys = candidates_of(visit, space); keys.next();) {
        wait.keys.push_back(visit.request.keep(keys.key()));
    }
    return wait;
}

std::optional<Decision> find_among_candidates(Visit& visit, const VisitContext& node, std::string_view space) {
    LinkSearch& search = visit.search;
    CandidateKeys keys = candidates_of(visit, space);
    for (std::size_t place = 0; keys.next(); ++place) {
        if (place < search.place) {
            continue;
        }
        search.place = place;
        if (!search.answer && take_configured(visit, node, space, code_of(keys.key()))) {
            if (!gives_way(visit, whole_seconds(node.time))) {
                return std::nullopt;
            }
        } else if (!search.answer && (search.present ? !search.present->test(place)
                                                     : is_ruled_out(keys.key(), *visit.request.policy, node))) {
            search.has_skipped = true;
        } else if (is_prefix_code(code_of(keys.key())) && asks_for_reserved_path(visit)) {
            continue;
        } else if (std::optional<Decision> held = try_candidate(visit, node, keys.key()); held || visit.has_link) {
            return held;
        }
    }
    if (search.has_skipped && !search.present && node.has_origin && visit.request.mode != VisitMode::attempt) {
        return confirmation(visit, space);
    }
    return search.has_met_deleted ? link_was_removed() : no_link_here();
}

}  // namespace

std::optional<Decision> find_link(Visit& visit, const VisitContext& node) {
    const std::string_view space = visit.request.space();
    if (space.empty()) {
        return no_link_here();
    }
    if (visit.request.policy->charset != Charset::path) {
        return find_only_candidate(visit, node, space);
    }
    std::optional<Decision> held = find_among_candidates(visit, node, space);
    // While the store cannot tell whether it has a better link, one from the configuration will do.
    const Problem* problem = held ? std::get_if<Problem>(&*held) : nullptr;
    if (problem != nullptr && problem->error == Error::unavailable && take_configured_candidate(visit, node)) {
        return std::nullopt;
    }
    return held;
}

bool take_configured_candidate(Visit& visit, const VisitContext& node) {
    VisitRequest& request = visit.request;
    const std::string_view space = request.space();
    for (CandidateKeys keys(space, request.code(), request.query, tidying_charset(*request.policy, request.mode));
         !space.empty() && keys.next();) {
        if (take_configured(visit, node, space, code_of(keys.key())) && !gives_way(visit, whole_seconds(node.time))) {
            return true;
        }
    }
    return false;
}

bool may_reach_link(CandidateKeys& keys, const Policy& policy, const ConfiguredLinks* links, const VisitContext& node) {
    while (keys.next()) {
        if ((links != nullptr && links->find(code_of(keys.key()), policy)) || !is_ruled_out(keys.key(), policy, node)) {
            return true;
        }
    }
    return false;
}

void take_link(Visit& visit, const Answer& answer) {
    visit.search.answer = answer;
    visit.search.answer->record = visit.request.keep(answer.record);
}

void take_candidates(Visit& visit, std::optional<Candidates> present) {
    visit.source = present ? Source::store : Source::none;
    visit.search = {.present = present};
    if (!present) {
        visit.failure = store_is_silent();
    }
}

[[gnu::hot]] void set_link(Visit& visit, std::string_view record, bool stale) {
    if (std::exchange(visit.has_link, true)) {
        visit.record = {};
    }
    visit.stale = stale;
    if (!decode_record(visit.request.keep(record), visit.record)) {
        throw std::runtime_error("a cached record is damaged");
    }
    // Clicks, passwords and limits belong to the link, however the visitor spelt its code.
    if (!visit.record.code.empty() && visit.record.code != code_of(visit.key)) {
        visit.key = visit.request.keep(space_of(visit.key), "/", visit.record.code);
    }
}

// A code above the location's limit is refused only now, since its link may be older than the limit.
Problem no_such_link(const Visit& visit) {
    const std::size_t limit = visit.request.policy->code_max_length;
    return count_characters(code_of(visit.key)) > limit ? code_too_long(limit)
                                                        : Problem{Error::not_found, "there is no link with this code"};
}

Problem link_was_removed() { return {Error::gone, "the link has been removed"}; }

}  // namespace shortlink
