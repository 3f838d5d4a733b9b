// Proposes codes for new links. The store decides whether one is free. Any thread but the event loop.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "core/base/problem.hpp"
#include "core/code/code_space.hpp"
#include "core/code/snowflake.hpp"
#include "service/commit/creation.hpp"
#include "store/store.hpp"

namespace shortlink {

class CodeGenerator {
public:
    explicit CodeGenerator(Store& store) : store_(store) {}

    // Valid, unreserved codes for a draft whose generator and code_length are set. `round` counts from zero,
    // and rises while all that were proposed are taken; after a few rounds the answer is a refusal.
    Result<std::vector<std::string>> propose(const Draft& draft, const Policy& policy, int round);

private:
    using Codes = std::vector<std::string>;

    Result<Codes> next_in_sequence(const std::string& space, const CodeSpace& codes, bool after_collision);
    Result<Codes> lease_free_codes(const std::string& space, const CodeSpace& codes);
    Result<Codes> next_snowflakes(const Policy& policy, std::size_t count);

    Store& store_;
    std::mutex sequence_mutex_;
    std::map<std::string, Codes> leased_;  // By their counter's name, with the next one last.
    std::mutex snowflake_mutex_;
    SnowflakeLease snowflakes_;
};

}  // namespace shortlink
