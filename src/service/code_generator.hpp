// Proposes codes for new links. The store decides whether one is free. Any thread but the event loop.
#pragma once

#include <string>
#include <vector>

#include "core/problem.hpp"
#include "service/creation.hpp"
#include "service/node.hpp"

namespace shortlink {

class CodeGenerator {
public:
    explicit CodeGenerator(Node& /*node*/) {}

    // Valid, unreserved codes for a draft whose generator and code_length are set. `round` counts from zero,
    // and rises while all that were proposed are taken; after a few rounds the answer is a refusal.
    Result<std::vector<std::string>> propose(const Draft& draft, const Policy& policy, int round);
};

}  // namespace shortlink
