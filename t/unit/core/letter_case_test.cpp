#include "core/code/letter_case.hpp"

#include <algorithm>

#include "core/code/composition.hpp"
#include "core/text/text.hpp"
#include "unit.hpp"

namespace shortlink {

TEST(every_spelling_of_a_code_is_among_those_of_its_folded_form) {
    const std::vector<std::string> pieces{"a", "J", "k", "\u212a", "İ", "I",  "ı", "É",      "ß",      "ẞ",     "Σ",
                                          "ς", "Ϊ", "ǅ", "Ж",      "𐐀", "活", "7", "\u030c", "\u0301", "\u0323"};
    auto random = unit::seeded_random();
    for (int round = 0; round < 3000; ++round) {
        std::string code = "x";
        for (auto n = random() % 4; n > 0; --n) {
            code += pieces[random() % pieces.size()];
        }
        code = compose(code);
        std::vector<std::string> all{""};
        for (const std::vector<std::string>& character : spellings_by_character(fold_case(code))) {
            for (const std::string& start : std::exchange(all, {})) {
                for (const std::string& spelling : character) {
                    all.push_back(start + spelling);
                }
            }
        }
        EXPECT_EQUAL(concat(code, " ", std::ranges::count(all, code)), concat(code, " 1"));
        EXPECT(std::ranges::all_of(all, [&](const std::string& other) { return fold_case(other) == fold_case(code); }));
    }
}

}  // namespace shortlink
