// Decides what a visitor gets. It never blocks, sends nothing and counts no click. Event loop only.
//
// The caller calls decide_visit() until it returns an answer. After a wait, it first hands over what the wait brought.
#pragma once

#include <variant>
#include <vector>

#include "service/visit/visit.hpp"

namespace shortlink {

struct Redirect {
    int status;                          // To Visit::target.
    std::chrono::seconds browser_cache;  // Zero where the browser must ask again each time.
    Outcome outcome;
    bool is_fixed = false;  // It depends on neither the visitor, a count nor the time.

    bool operator==(const Redirect&) const = default;
};

inline int status_of(const Visit& visit) {
    return visit.record.redirect_status != 0 ? visit.record.redirect_status : visit.request.policy->status;
}

// For a visit that has passed all checks.
inline Redirect redirect_of(const Visit& visit, Time now) {
    const int status = status_of(visit);
    return {status, is_permanent_status(status) ? browser_cache_time(visit.record, now) : std::chrono::seconds(),
            visit.stale ? Outcome::stale : Outcome::ok, has_fixed_answer(visit.record)};
}

// A page that is part of the link. Unlike a Problem, error_page does not replace it.
struct Interstitial {
    enum class Kind { password_form, wrong_password, too_many_passwords, preview, confirm };

    Kind kind;
    std::chrono::seconds retry_after{};
    std::string_view card{};  // The link's, for `preview` and `confirm`.
};

// Only for VisitMode::attempt: the request goes on to the site.
struct NoLink {};

struct WaitForBlocks {};
struct WaitForLink {
    bool bypasses_memory;
    bool ignores_case;
};
// For the origin to say which of these keys have a link.
struct WaitForCandidates : WaitForLink {
    std::vector<std::string_view> keys;
};
struct WaitForBody {};

// Four kinds of answer, and five things to wait for.
using Decision = std::variant<Redirect, Interstitial, Problem, NoLink, WaitForBlocks, WaitForLink, WaitForCandidates,
                              WaitForBody, Admission>;

Decision decide_visit(Visit& visit, const VisitContext& node);

// For a visit that has just begun: the same redirect at less cost, if the link is an ordinary one in shared memory.
// Otherwise decide_visit() goes on, with the link if that was found.
std::optional<Redirect> redirect_ordinary_hit(Visit& visit, const VisitContext& node);

// For the Allow header of a 405.
std::string_view allowed_methods(const Visit& visit);

// One for each wait. A problem says why the wait came to nothing.
void take_blocks(Visit& visit, Refusal failure);
void take_link(Visit& visit, const Answer& answer);
void take_candidates(Visit& visit, std::optional<Candidates> present);
void take_body(Visit& visit);
void take_admission(Visit& visit, const VisitContext& node, Admission::Kind kind, const Result<Admitted>& admitted);

}  // namespace shortlink
