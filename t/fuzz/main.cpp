// Without FUZZ_TARGET, lists the targets. With FUZZ_CORPUS, first writes the target's seeds into that folder.
#include <cstdint>
#include <fstream>
#include <iostream>

#include "core/base/crypto.hpp"
#include "core/text/text.hpp"
#include "fuzz.hpp"

namespace {

void (*chosen_target)(std::string_view) = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    using namespace shortlink;
    start_crypto();
    const char* name = std::getenv("FUZZ_TARGET");
    const char* corpus = std::getenv("FUZZ_CORPUS");
    for (const fuzz::Targets& targets :
         {fuzz::text_targets(), fuzz::request_targets(), fuzz::sheet_targets(), fuzz::binary_targets(),
          fuzz::edge_targets(), fuzz::copy_targets(), fuzz::backup_targets()}) {
        for (const fuzz::Target& target : targets) {
            if (name == nullptr) {
                std::cout << target.name << "\n";
            } else if (target.name == name) {
                chosen_target = target.run;
                for (std::size_t i = 0; corpus != nullptr && i < target.seeds.size(); ++i) {
                    std::ofstream(concat(corpus, "/seed-", i), std::ios::binary) << target.seeds[i];
                }
            }
        }
    }
    if (chosen_target == nullptr) {
        std::exit(name == nullptr ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    chosen_target({reinterpret_cast<const char*>(data), size});
    return 0;
}
