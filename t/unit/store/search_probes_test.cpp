#include <algorithm>

#include "core/text/text.hpp"
#include "store/search/index_entry.hpp"
#include "store/search/probes.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

// A block of links with random ids in their URLs, which have these titles by turns.
std::string block_of_titles(const std::vector<std::string>& titles, std::mt19937_64& random) {
    std::string entries;
    for (std::size_t number = 0; entries.size() < 16 << 10; ++number) {
        Link link;
        link.code = std::to_string(random() % 100'000'000);
        link.url = concat("https://shop.example/offers?utm_source=sms&customer=", random());
        link.title = titles[number % titles.size()];
        entries += encode_index_entry(link);
    }
    return entries;
}

bool may_hold(const Signature& signature, const ProbePlacer& placer, std::string_view text) {
    return std::ranges::all_of(probes_of_text(text), [&](const Probe& probe) {
        const ProbePlace place = placer.place(probe);
        bool has_bits = true;
        for (unsigned number = 0; number < probe.bits; ++number) {
            has_bits = has_bits && signature[place.part()][place.bit(number)];
        }
        return has_bits || (probe.omission && signature[part_of_omissions][*probe.omission]);
    });
}

TEST(a_signature_passes_every_part_of_a_text) {
    std::mt19937_64 random = unit::seeded_random();
    const std::string title = "big summer-sale, 2025: 春节促销 at //shop42/a.b.c?internationally=1&x";
    const ProbePlacer placer("some key", 0);
    const Signature signature = signature_of(block_of_titles({title}, random), placer);
    for (std::size_t start = 0; start < title.size(); ++start) {
        for (std::size_t length = 1; start + length <= title.size(); ++length) {
            EXPECT(may_hold(signature, placer, title.substr(start, length)));
        }
    }
}

TEST(nine_signatures_in_ten_rule_out_a_text_whose_parts_they_all_hold) {
    constexpr std::size_t groups = 200;
    std::mt19937_64 random = unit::seeded_random();
    const std::string block =
        block_of_titles({"big summer sale", "new summer deal", "banbanban", "start", "tare",
                         "our best offer of the year", "the best offer of the week", "春节促销", "节促进"},
                        random);
    for (const std::string_view text :
         {"big summer deal", "big summer d", "banbanbanban", "stare", "our best offer of the week", "春节促进"}) {
        std::size_t passed = 0;
        for (std::size_t group = 0; group < groups; ++group) {
            const ProbePlacer placer("some key", group);
            passed += may_hold(signature_of(block, placer), placer, text) ? 1 : 0;
        }
        EXPECT(passed < groups / 10);
    }
}

}  // namespace
}  // namespace shortlink
