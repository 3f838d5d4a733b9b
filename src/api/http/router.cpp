#include "api/http/router.hpp"

#include "core/text/text.hpp"

namespace shortlink {
namespace {

// The arguments, if the path fits.
std::optional<std::vector<std::string>> match_pattern(std::string_view pattern, const std::vector<std::string>& path,
                                                      bool arguments_hold_slashes) {
    const std::vector<std::string_view> parts = split(pattern, '/');
    if (path.size() < parts.size()) {
        return std::nullopt;
    }
    std::size_t spare_segments = arguments_hold_slashes ? path.size() - parts.size() : 0;
    std::vector<std::string> arguments;
    auto segment = path.begin();
    for (const std::string_view part : parts) {
        if (!part.starts_with('{')) {
            if (part != *segment++) {
                return std::nullopt;
            }
            continue;
        }
        std::string& argument = arguments.emplace_back(*segment++);
        for (; spare_segments > 0; --spare_segments) {
            argument += "/" + *segment++;
        }
        if (arguments_hold_slashes && argument.empty()) {
            return std::nullopt;
        }
    }
    return segment == path.end() ? std::optional(std::move(arguments)) : std::nullopt;
}

}  // namespace

std::vector<const Route*> Routing::routes() const {
    std::vector<const Route*> all;
    for (const RouteTable table : tables) {
        for (const Route& route : table()) {
            all.push_back(&route);
        }
    }
    return all;
}

FoundRoute Routing::find(std::string_view method, const std::vector<std::string>& path) const {
    FoundRoute miss;
    const Route* first_fit = nullptr;
    for (const Route* route : routes()) {
        if (arguments_hold_slashes && first_fit != nullptr && route->pattern != first_fit->pattern) {
            continue;
        }
        std::optional<std::vector<std::string>> arguments = match_pattern(route->pattern, path, arguments_hold_slashes);
        if (!arguments) {
            continue;
        }
        if (route->method == method || (method == "HEAD" && route->method == "GET" && answers_head(*route))) {
            return {route, std::move(*arguments)};
        }
        first_fit = route;
        miss.allowed.emplace_back(route->method);
    }
    return miss;
}

}  // namespace shortlink
