// The actions of the YOURLS API. On an API thread.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "api/http/route.hpp"
#include "api/yourls/reply.hpp"

namespace shortlink::yourls {

struct Action {
    std::string_view name;
    std::array<std::string_view, 4> parameters;  // Besides those that every action takes.
    Needs needs;
    Result<Answer> (*run)(const Call&, const Form&);
};

std::span<const Action> actions();

}  // namespace shortlink::yourls
