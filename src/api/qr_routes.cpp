#include "api/route.hpp"

namespace shortlink {

std::span<const Route> qr_routes() { return {}; }

}  // namespace shortlink
