#include "store/schema.hpp"

namespace shortlink {

void migrate_accounts(Connection& /*db*/) {}

}  // namespace shortlink
