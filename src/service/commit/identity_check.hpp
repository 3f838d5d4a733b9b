// Keeps an edit from giving two links the same owner, campaign and external id. On the committer's thread.
#pragma once

#include "core/base/problem.hpp"
#include "core/link/link.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// Reads nothing unless the link has an external id, and one of the three changes.
Refusal check_identity(Connection& db, const Link& before, const Link& after);

}  // namespace shortlink
