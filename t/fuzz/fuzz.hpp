// The libFuzzer targets share one program, and FUZZ_TARGET chooses among them.
#pragma once

#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

namespace shortlink::fuzz {

struct Target {
    std::string_view name;
    void (*run)(std::string_view input);
    std::vector<std::string> seeds;
};

using Targets = std::vector<Target>;

Targets text_targets();
Targets request_targets();
Targets sheet_targets();
Targets binary_targets();
Targets edge_targets();
Targets copy_targets();
Targets backup_targets();

// For what must hold of any input.
inline void require(bool condition) {
    if (!condition) {
        std::abort();
    }
}

}  // namespace shortlink::fuzz
