// Who a key belongs to, and what is blocked.
#pragma once

#include <string_view>

#include "core/problem.hpp"
#include "service/node.hpp"
#include "service/scope.hpp"

namespace shortlink {

class Access {
public:
    explicit Access(Node& node) : node_(node) {}

    // On the event loop.
    void start() {}

    // Not on the event loop. `client` is the caller's IP address as text.
    Result<Caller> authenticate(std::string_view key, std::string_view client);

    // Not on the event loop. Refuses a checked URL on a blocked domain.
    Refusal check_destination(std::string_view url);

private:
    Node& node_;
};

}  // namespace shortlink
