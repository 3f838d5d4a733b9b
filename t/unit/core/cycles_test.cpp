#include "core/visitor/cycles.hpp"

#include <map>

#include "core/text/text.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

// The links of the site s.example, under the charset `path`.
class Map {
public:
    Map() { policy.charset = Charset::path; }

    // Whether the link was accepted.
    bool add(const std::string& code, const std::string& url, const std::vector<Rule>& rules = {}) {
        Link link;
        link.space = "default";
        link.code = code;
        link.url = url;
        link.rules = rules;
        return add(link);
    }

    bool add(const Link& link) {
        const auto find = [&](const std::string& key) {
            return links.contains(key) ? std::optional(links.at(key)) : std::nullopt;
        };
        const auto under = [&](const std::string& start) {
            std::vector<Link> found;
            for (auto at = links.lower_bound(start); at != links.end() && at->first.starts_with(start); ++at) {
                found.push_back(at->second);
            }
            return found;
        };
        refusal = check_cycles(link, {prefixes, policy}, {find, under}, from_unix(1000));
        if (!refusal) {
            links[link.key()] = link;
        }
        return !refusal;
    }

    Policy policy;
    std::vector<OwnPrefix> prefixes{{"https://s.example/", "default"}, {"https://other.example/", "other"}};
    std::map<std::string, Link> links;
    Refusal refusal;
};

Rule rule_to(const std::string& url, Device device, const std::string& language = "") {
    return {device, language, "", {{1, url}}};
}

}  // namespace

TEST(a_chain_is_allowed_and_the_link_that_would_close_it_is_refused) {
    Map map;
    EXPECT(map.add("a", "/b") && map.add("b", "http://S.example/c?x#y"));
    EXPECT(!map.add("c", "/x/../%61"));
    EXPECT(map.refusal->detail.ends_with(R"("c" -> "a" -> "b" -> "c")"));
    EXPECT(map.add("c", "https://other.example/a"));
}

TEST(a_trailing_slash_makes_another_address_only_under_the_charset_path) {
    Map map;
    EXPECT(map.add("team", "/team/"));
    EXPECT(!map.add("team/", "/team"));
    map.policy.charset = Charset::any;
    EXPECT(!map.add("staff", "/staff/"));
}

TEST(a_query_leads_to_its_own_code_or_else_to_the_bare_path) {
    Map map;
    EXPECT(!map.add("page", "/page?v=2"));
    EXPECT(map.add("page?v=2", "/new") && map.add("page", "/page?v=2"));
    EXPECT(map.add("list?old", "/list"));
}

TEST(a_prefix_may_shorten_a_path_but_not_lead_under_itself) {
    Map map;
    EXPECT(!map.add("a/*", "/a/b/*") && !map.add("a/*", "/a/index") && !map.add("*", "/"));
    EXPECT(map.add("a/b/*", "/a/*") && map.add("x", "/a/b/b/c"));
    EXPECT(map.add("c/index", "/start") && map.add("c/*", "/c/index"));
    EXPECT(map.add("d/*", "/e/*") && !map.add("e/*", "/d/*"));
}

TEST(a_prefix_that_closes_a_cycle_for_one_rest_is_refused) {
    Map map;
    EXPECT(map.add("new/x", "/old/x"));
    EXPECT(!map.add("old/*", "/new/*"));
    EXPECT(map.add("old/x", "/end") && map.add("old/*", "/new/*"));
    Link deleted = map.links.at("default/old/x");
    deleted.state = LinkState::deleted;
    EXPECT(!map.add(deleted));
}

TEST(rules_make_a_cycle_only_if_one_visitor_follows_all_of_it) {
    Map map;
    EXPECT(map.add("a", "/end", {rule_to("/b", Device::ios)}));
    EXPECT(map.add("b", "/end", {rule_to("/a", Device::android)}));
    EXPECT(map.add("b", "/a", {rule_to("/end", Device::mobile)}));
    EXPECT(!map.add("b", "/end", {rule_to("/a", Device::any, "zh")}));
    EXPECT_EQUAL(map.refusal->field, "rules[0].url");
}

TEST(a_link_that_ignores_case_cannot_lead_to_another_spelling_of_itself) {
    Map map;
    EXPECT(map.add("Team", "/team"));
    Link link = map.links.at("default/Team");
    link.ignore_case = true;
    EXPECT(!map.add(link));
}

TEST(rules_cannot_fan_out_without_end) {
    Map map;
    std::vector<Rule> to_links;
    for (int i = 0; i < 100; ++i) {
        Rule split;
        for (int j = 0; j < 60; ++j) {
            split.destinations.push_back({1, concat("/end/", i, "/", j)});
        }
        EXPECT(map.add(concat(i), "/end", {split}));
        to_links.push_back(rule_to(concat("/", i), Device::ios));
    }
    EXPECT(!map.add("top", "/end", to_links));
    EXPECT(contains(map.refusal->detail, "5000 addresses"));
}

TEST(the_kinds_of_visitor_share_one_budget) {
    Map map;
    std::vector<Rule> rules;
    for (int i = 0; i < 100; ++i) {
        rules.push_back({Device::ios, concat("l", i), concat("c", i), {{1, "https://far.example/"}}});
    }
    rules.push_back(rule_to("/a", Device::android));
    EXPECT(map.add("a", "https://far.example/", {rule_to("/b", Device::ios)}));
    EXPECT(!map.add("b", "https://far.example/", rules));
    EXPECT(contains(map.refusal->detail, "1000000 steps"));
}

TEST(a_chain_has_a_greatest_length) {
    Map map;
    for (std::size_t i = 1; i <= longest_chain + 1; ++i) {
        EXPECT_EQUAL(map.add(concat(i), concat("/", i - 1)), i <= longest_chain);
    }
}

}  // namespace shortlink
