#include "api/route.hpp"

namespace shortlink {

std::span<const Route> stats_routes() { return {}; }

}  // namespace shortlink
