#include "store/schema.hpp"

namespace shortlink {

void migrate_clicks(Connection& /*db*/) {}

}  // namespace shortlink
