#include "core/configured/configured_links.hpp"

#include "core/text/text.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

Link configured_link(std::string code, std::string url) {
    Link link;
    link.space = "default";
    link.code = std::move(code);
    link.url = std::move(url);
    return link;
}

// Returns the conflicts.
std::string fill_table(ConfiguredLinks& table, const std::vector<Link>& links) {
    for (const Link& link : links) {
        table.add(link);
    }
    std::string conflicts;
    table.index([&](std::size_t earlier, std::size_t later, std::string_view code) {
        conflicts += concat(code, " ", earlier, " ", later, ";");
    });
    return conflicts;
}

std::string configured_url(const ConfiguredLinks& table, std::string_view code, const Policy& policy = {}) {
    const std::optional<ConfiguredLink> link = table.find(code, policy);
    return link ? link->to_link("default").url : "none";
}

}  // namespace

TEST(a_table_of_any_size_finds_each_of_its_links_and_no_other) {
    for (const int size : {0, 1, 2, 3, 1000}) {
        std::vector<Link> links;
        for (int i = 0; i < size; ++i) {
            links.push_back(configured_link(concat(std::string(static_cast<std::size_t>(i), 'x'), i), concat("/", i)));
        }
        ConfiguredLinks table;
        EXPECT_EQUAL(fill_table(table, links), "");
        for (const Link& link : links) {
            EXPECT_EQUAL(configured_url(table, link.code), link.url);
            EXPECT_EQUAL(configured_url(table, link.code + "y"), "none");
        }
        EXPECT_EQUAL(configured_url(table, ""), "none");
    }
}

TEST(only_different_links_with_one_code_are_in_conflict) {
    ConfiguredLinks table;
    EXPECT_EQUAL(fill_table(table, {configured_link("b", "/0"), configured_link("a", "/1"), configured_link("a", "/1"),
                                    configured_link("A", "/2"), configured_link("a", "/3")}),
                 "a 1 4;");
    EXPECT_EQUAL(configured_url(table, "a"), "/1");
}

TEST(a_configured_link_is_reached_in_another_case_only_if_it_is_the_one_spelling) {
    Link from_map = configured_link("Übung", "/map");
    from_map.ignore_case = true;
    ConfiguredLinks table;
    fill_table(table, {from_map, configured_link("Ab", "/1"), configured_link("aB", "/2"), configured_link("c", "/3")});
    EXPECT_EQUAL(configured_url(table, "üBUNG", {.charset = Charset::path}), "/map");
    EXPECT_EQUAL(configured_url(table, "C", {.charset = Charset::path}), "none");
    EXPECT_EQUAL(configured_url(table, "C", {.ignore_case = true}), "/3");
    EXPECT_EQUAL(configured_url(table, "aB", {.ignore_case = true}), "/2");
    EXPECT_EQUAL(configured_url(table, "ab", {.ignore_case = true}), "none");
}

TEST(a_configured_link_keeps_all_that_decides_where_it_leads) {
    Link link = configured_link("a", "/a");
    link.forward_query = true;
    link.expires_at = from_unix(100);
    link.expired_url = "/over";
    link.max_clicks = 3;
    link.rules = {{Device::ios, "de", "AT", {{1, "/one"}, {2, "/two"}}, true}, {Device::any, "", "FR", {{1, "/fr"}}}};
    ConfiguredLinks table;
    fill_table(table, {link});
    EXPECT(table.find("a", {})->to_link("default") == link);
}

}  // namespace shortlink
