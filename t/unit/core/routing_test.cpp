#include "core/visitor/routing.hpp"

#include <map>

#include "core/link/record.hpp"
#include "core/text/text.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

std::string routed_by(const Rule& rule, const Visitor& visitor) {
    Link link;
    link.rules = {rule};
    const std::string bytes = encode_record(link);
    Record record;
    EXPECT(decode_record(bytes, record));
    return std::string(apply_rules(record.rules, visitor).value_or(""));
}

bool rule_holds(Device device, const char* language, const char* country, const Visitor& visitor) {
    return !routed_by({device, language, country, {{1, "url"}}}, visitor).empty();
}

std::string forwarded_onto(std::string_view url) {
    return std::apply([](auto... parts) { return concat(parts...); }, with_query(url, "q=%20"));
}

}  // namespace

TEST(the_preferred_language_is_the_first_of_the_heaviest) {
    EXPECT_EQUAL(preferred_language("zh-CN,zh;q=0.9,en;q=0.8"), "zh-CN");
    EXPECT_EQUAL(preferred_language("en;q=0.5, de ; Q=0.9 , fr;q=0.9"), "de");
    EXPECT_EQUAL(preferred_language("*, ja;q=0.1"), "ja");
    for (const char* header : {"", ",;,", "zh;q=0", "zh;q=", "zh;q=x"}) {
        EXPECT_EQUAL(preferred_language(header), "");
    }
}

TEST(a_rule_holds_when_all_its_conditions_do) {
    const Visitor visitor{Device::ios, "pt-br", "br"};
    EXPECT(rule_holds(Device::any, "", "", {}));
    EXPECT(rule_holds(Device::mobile, "pt", "BR", visitor));
    EXPECT(rule_holds(Device::ios, "pt-BR", "", visitor));
    EXPECT(!rule_holds(Device::android, "pt", "BR", visitor));
    EXPECT(!rule_holds(Device::desktop, "", "", visitor));
    EXPECT(!rule_holds(Device::ios, "pt-PT", "", visitor));
    EXPECT(!rule_holds(Device::ios, "pt", "PT", visitor));
    EXPECT(!rule_holds(Device::mobile, "", "", {}));
    EXPECT(!rule_holds(Device::any, "fi", "", {Device::ios, "fil"}));
    EXPECT(!rule_holds(Device::any, "pt-BR", "", {Device::ios, "pt"}));
}

TEST(a_split_shares_visitors_by_weight) {
    const Rule split{Device::any, "", "", {{0, "none"}, {7, "a"}, {0, "none"}, {3, "b"}, {0, "none"}}, true};
    std::map<std::string, int> visitors;
    for (int i = 0; i < 10'000; ++i) {
        const std::string address = concat("10.0.", i / 256, ".", i % 256);
        ++visitors[routed_by(split, {Device::ios, "", "", draw_lot("default/ab", address, "Safari")})];
    }
    EXPECT_EQUAL(visitors.size(), 2U);
    EXPECT(visitors["a"] > 6800 && visitors["a"] < 7200);
    EXPECT_EQUAL(routed_by(split, {Device::ios, "", "", 0}), "a");
    EXPECT_EQUAL(routed_by(split, {Device::ios, "", "", UINT32_MAX}), "b");
}

TEST(a_forwarded_query_goes_between_query_and_fragment) {
    EXPECT_EQUAL(forwarded_onto("https://e.com"), "https://e.com?q=%20");
    EXPECT_EQUAL(forwarded_onto("https://e.com/?x=1#t"), "https://e.com/?x=1&q=%20#t");
    EXPECT_EQUAL(forwarded_onto("https://e.com/#/page?x=1"), "https://e.com/?q=%20#/page?x=1");
    EXPECT_EQUAL(forwarded_onto("https://e.com/?"), "https://e.com/?q=%20");
    EXPECT_EQUAL(forwarded_onto("https://e.com/?x=1&"), "https://e.com/?x=1&q=%20");
    EXPECT_EQUAL(forwarded_onto("https://e.com/?x=why?"), "https://e.com/?x=why?&q=%20");
}

}  // namespace shortlink
