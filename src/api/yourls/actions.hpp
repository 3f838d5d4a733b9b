// The actions of the YOURLS API. On an API thread.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "api/route.hpp"
#include "api/yourls/reply.hpp"

namespace shortlink::yourls {

struct Action {
    std::string_view name;
    std::array<std::string_view, 3> parameters;  // Its own.
    bool is_for_anonymous;                       // Where shortlink_anonymous is on.
    Result<Answer> (*run)(const Call&, const Form&);
};

std::span<const Action> actions();

}  // namespace shortlink::yourls
