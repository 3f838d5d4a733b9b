// A route of any of the APIs, and what its handler is given. On an API thread.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "api/http/http.hpp"
#include "api/http/query.hpp"
#include "service/access/permission.hpp"
#include "service/services.hpp"

namespace shortlink {

struct Call {
    const Services& services;
    const Request& request;
    Caller caller{};
    std::vector<std::string> arguments{};  // The path's segments that stand for the pattern's `{...}`.

    // The services, as this caller may use them.
    Links links() const { return services.links(request.scope, caller); }
    LinkImport link_import(bool dry_run) const { return services.link_import(request.scope, caller, dry_run); }
    LinkSurvey link_survey() const { return services.link_survey(request.scope, caller); }
    Stats stats() const { return services.stats(request.scope, caller); }
    Accounts accounts() const { return services.accounts(caller); }
    Teams teams() const { return services.teams(caller); }
    Blocks blocks() const { return services.blocks(caller); }

    // The body, whatever its Content-Type says.
    Result<Json> json() const;
    // The query's parameters. One that is not `known` is refused, and one with an empty value is left out.
    Result<Form> query(std::initializer_list<std::string_view> known) const;
};

struct Route {
    std::string_view method;
    std::string_view pattern;  // As in openapi.json, such as `v1/links/{code}`.
    Needs needs;
    Result<Response> (*handler)(Call&);
    bool outlasts_store = false;  // It still answers one of the RecentAdmins while the store is down.
};

// Gives the routes of one subject.
using RouteTable = std::span<const Route> (*)();

}  // namespace shortlink
