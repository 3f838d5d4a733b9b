#include "store/schema.hpp"

namespace shortlink {

void migrate_leases(Connection& /*db*/) {}

}  // namespace shortlink
