// What a client is told when a service has thrown. Any thread.
#pragma once

#include <exception>

#include "core/base/problem.hpp"

namespace shortlink {

// 503 where trying again later may help, and otherwise 500. The fault's own text may name the database, so it is only
// for the log.
Problem problem_of_fault(const std::exception& fault);

// Whether a write that ended in this fault may have been stored all the same.
bool leaves_write_in_doubt(const std::exception& fault);

}  // namespace shortlink
