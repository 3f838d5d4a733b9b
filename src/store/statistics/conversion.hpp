// Moves the statistics that 1.0.0 stored into today's tables. Not on the event loop.
//
// It runs beside redirects and writes. Each step is one transaction, which deletes the rows that it has moved, so it
// can be interrupted at any point and taken up by any node.
#pragma once

#include <string>

#include "store/sql/connection.hpp"

namespace shortlink {

// False once all is moved.
bool convert_some_statistics(Connection& db);

// Which step it is at, and how much is left of that. It counts rows, so it is not quick.
std::string describe_conversion(Connection& db);

}  // namespace shortlink
