// Finds the link that a visit reaches. Event loop only.
//
// Under the charset `path` a request has several candidate keys. Those that the node's filter rules out cost nothing,
// so a cached prefix needs no read. A better link that another node has made since counts from the next poll, as an
// edit does. Only a 404 is confirmed by the origin, for all candidates at once.
#pragma once

#include <optional>
#include <string_view>

#include "core/code/candidate_keys.hpp"
#include "service/visit/decision.hpp"

namespace shortlink {

// The charset by whose rules a pasted path is tidied. shortlink_try takes off only what ends a sentence, since the rest
// may be part of the name of a site's page.
inline Charset tidying_charset(const Policy& policy, VisitMode mode) {
    return mode == VisitMode::attempt && policy.charset == Charset::any ? Charset::base62 : policy.charset;
}

// Empty once the visit has its link. Otherwise an answer or a wait, after which it is called again.
std::optional<Decision> find_link(Visit& visit, const VisitContext& node);

// Takes the best link that the configuration has for the visit, whatever the tiers hold. False if there is none.
bool take_configured_candidate(Visit& visit, const VisitContext& node);

// False if the node can tell at once that no key has a link. That is all that most of a site's pages cost.
bool may_reach_link(CandidateKeys& keys, const Policy& policy, const ConfiguredLinks* links, const VisitContext& node);

void set_link(Visit& visit, std::string_view record, bool stale);

Problem no_such_link(const Visit& visit);
Problem link_was_removed();

}  // namespace shortlink
