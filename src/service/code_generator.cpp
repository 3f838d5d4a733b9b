#include "service/code_generator.hpp"

#include "core/code.hpp"
#include "core/crypto.hpp"
#include "core/text.hpp"

namespace shortlink {

Result<std::vector<std::string>> CodeGenerator::propose(const Draft& draft, const Policy& policy, int round) {
    if (round == 4) {
        return Problem{
            Error::conflict,
            concat("nearly all codes of ", *draft.code_length, " characters are taken; ask for a greater code_length"),
            "code_length"};
    }
    std::vector<std::string> codes;
    for (int i = 0; i < (round == 0 ? 1 : 32); ++i) {
        std::string code = random_text(*draft.code_length, base62_alphabet.substr(0, policy.ignore_case ? 36 : 62));
        if (!is_reserved(code, policy)) {
            codes.push_back(std::move(code));
        }
    }
    return codes;
}

}  // namespace shortlink
