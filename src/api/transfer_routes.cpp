#include "api/route.hpp"

namespace shortlink {

std::span<const Route> transfer_routes() { return {}; }

}  // namespace shortlink
