// The REST API's tables of routes. Each is in a file of its name, and rest.cpp lists them all.
#pragma once

#include "api/http/route.hpp"

namespace shortlink {

std::span<const Route> link_routes();
std::span<const Route> batch_routes();
std::span<const Route> history_routes();
std::span<const Route> sheet_routes();
std::span<const Route> stats_routes();
std::span<const Route> click_log_routes();
std::span<const Route> qr_routes();
std::span<const Route> login_routes();
std::span<const Route> user_routes();
std::span<const Route> team_routes();
std::span<const Route> key_routes();
std::span<const Route> block_routes();
std::span<const Route> import_routes();
std::span<const Route> export_routes();
std::span<const Route> node_routes();
std::span<const Route> backup_routes();
std::span<const Route> domain_routes();
std::span<const Route> webhook_routes();
std::span<const Route> openapi_routes();

// The one route of shortlink_create, in link_routes.cpp.
std::span<const Route> create_routes();

}  // namespace shortlink
