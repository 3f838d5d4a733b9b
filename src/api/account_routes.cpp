#include "api/route.hpp"

namespace shortlink {

std::span<const Route> account_routes() { return {}; }

}  // namespace shortlink
