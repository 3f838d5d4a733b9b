// The three checks that need the origin: viewers, a password and a limit on clicks. Each is in a file of its own, with
// a function that says what comes next, and one that takes the origin's answer. Event loop only.
#pragma once

#include "service/visit/decision.hpp"

namespace shortlink {

// Asks the origin about the visit's link, and says who the visitor is where it has viewers.
Admission admission_for(const Visit& visit, const VisitContext& node, Admission::Kind kind, std::string secret = {});

// Empty for a visitor who is one of the link's viewers.
std::optional<Decision> check_viewer(const Visit& visit, const VisitContext& node);
void take_viewer(Visit& visit, const Result<Admitted>& admitted);

Decision ask_for_password(const Visit& visit, const VisitContext& node);
void take_password(Visit& visit, const VisitContext& node, const Result<Admitted>& admitted);
// In place of the origin, for a link from the configuration. Slow, so not on the event loop.
Admitted check_configured_password(std::string_view password, std::string_view hash);
// For when another admission brings the link anew: only the password unseals its destination.
void recheck_password(Visit& visit);

Decision ask_for_click(Visit& visit, const VisitContext& node);
void take_click(Visit& visit, const VisitContext& node, const Result<Admitted>& admitted);

}  // namespace shortlink
