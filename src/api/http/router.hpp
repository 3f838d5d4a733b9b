// Finds the route for a method and a path. Any thread.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "api/http/route.hpp"

namespace shortlink {

struct FoundRoute {
    const Route* route = nullptr;
    std::vector<std::string> arguments{};
    std::vector<std::string> allowed{};  // Without a route: the methods that the path does take.
};

// An API's routes, and the rules by which a request fits one.
struct Routing {
    std::span<const RouteTable> tables;
    // Whether a route for GET also answers HEAD. One that changes something must not.
    bool (*answers_head)(const Route&) = [](const Route&) { return true; };
    // Whether a `{...}` takes one or more segments. It then also fits the paths of longer patterns, so those come first
    // in the tables, and the first pattern that fits is the only one that counts.
    bool arguments_hold_slashes = false;

    // In the order in which they are tried.
    std::vector<const Route*> routes() const;

    FoundRoute find(std::string_view method, const std::vector<std::string>& path) const;
};

}  // namespace shortlink
