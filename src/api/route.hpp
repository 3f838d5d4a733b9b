// The routes of the REST API, and what their handlers are given. On an API thread.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "api/http.hpp"
#include "core/form.hpp"
#include "service/links.hpp"
#include "service/node.hpp"

namespace shortlink {

struct Call {
    Node& node;
    const Request& request;
    Caller caller{};
    std::vector<std::string> arguments{};  // The path's segments that stand for the pattern's `{...}`.

    Links links() const { return {node, request.scope, caller}; }

    // The body, whatever its Content-Type says.
    Result<Json> json() const;
    // The query's parameters. One that is not `known` is refused, and one with an empty value is left out.
    Result<Form> query(std::initializer_list<std::string_view> known) const;
};

enum class Needs {
    nothing,
    key_unless_anonymous,  // No key where shortlink_anonymous is on.
    key,
    admin,
};

struct Route {
    std::string_view method;
    std::string_view pattern;  // As in openapi.json, such as `v1/links/{code}`.
    Needs needs;
    Result<Response> (*handler)(Call&);
};

// Each in a file of its name.
std::span<const Route> link_routes();
std::span<const Route> stats_routes();
std::span<const Route> qr_routes();
std::span<const Route> account_routes();
std::span<const Route> transfer_routes();
std::span<const Route> openapi_routes();

// The one route of shortlink_create.
const Route& shorten_route();

Result<std::int64_t> integer_parameter(const Form& query, std::string_view name, std::int64_t fallback,
                                       std::int64_t least, std::int64_t most);

}  // namespace shortlink
