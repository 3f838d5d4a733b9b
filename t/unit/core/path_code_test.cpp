// Codes under the charset `path`: which are accepted, which a request reaches, and what a prefix passes on.
#include "core/code/path_code.hpp"

#include "core/code/candidate_keys.hpp"
#include "core/link/link.hpp"
#include "core/link/path_rest.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

std::string checked_path(std::string_view text) {
    const Result<std::string> code = read_path_code(text);
    return code.ok() ? *code : "refused";
}

std::vector<std::string> candidates(std::string_view path, std::string_view query, Charset charset = Charset::path) {
    std::vector<std::string> codes;
    for (CandidateKeys keys("space", path, query, charset); keys.next();) {
        EXPECT_EQUAL(space_of(keys.key()), "space");
        codes.emplace_back(code_of(keys.key()));
    }
    return codes;
}

std::string escaped_rest(std::string_view rest, std::string_view sent) {
    std::string room(3 * rest.size(), '\0');
    return std::string(escape_rest(rest, sent, room));
}

}  // namespace

TEST(a_path_code_is_kept_as_it_was_written_but_for_its_first_slash) {
    for (const char* code : {"a b.pdf", "docs/api/", "q&a", "c++", "100%", "a%20b", "@/bob", "a.", "a/stats", "a*",
                             "a/*/b", "blog/*", "*", "/", "?p=1", "index.php?id=0&x=%2F", "a?b?c=/*", "活动#1"}) {
        EXPECT_EQUAL(checked_path(code), code);
    }
    EXPECT_EQUAL(checked_path("/old/page.html"), "old/page.html");
    EXPECT_EQUAL(checked_path("cafe\u0301?q=é %2f"), "café?q=%C3%A9%20%2F");
    EXPECT_EQUAL(checked_path(std::string(1020, 'a')).size(), 1020U);
}

TEST(a_path_code_that_no_request_could_reach_is_refused) {
    for (const char* code :
         {"", "//", "//a", "a//b", "a/./b", "..", "a/..", "a\r\nb", "a\xff", "a?", "a/*?b", "a?b=/.."}) {
        EXPECT_EQUAL(concat(code, " ", checked_path(code)), concat(code, " refused"));
    }
    EXPECT_EQUAL(checked_path(std::string(1021, 'a')), "refused");
    EXPECT_EQUAL(checked_path("a?" + std::string(400, ' ')), "refused");
    EXPECT_EQUAL(checked_path(join(std::vector<std::string>(33, "a"), "/") + "/*"), "refused");
}

TEST(the_query_comes_first_then_the_bare_path_and_then_the_longest_prefix) {
    EXPECT_EQUAL(join(candidates("a/b/c", "x=%2f"), " "), "a/b/c?x=%2F a/b/c a/b/* a/* *");
    EXPECT_EQUAL(join(candidates("a/", ""), " "), "a/ a/* *");
    EXPECT_EQUAL(join(candidates("", "p=1"), " "), "?p=1 / *");
    EXPECT_EQUAL(join(candidates("cafe\u0301.", ""), " "), "café. *");
    EXPECT_EQUAL(join(candidates("abc).", "x=1", Charset::any), " "), "abc");
    EXPECT_EQUAL(join(candidates("", "", Charset::any), " "), "");
}

TEST(a_path_that_is_no_code_still_has_its_prefixes) {
    for (const std::string& last : std::vector<std::string>{"b?c/d", "\n/d", "\xff/d", "*", std::string(5000, 'b')}) {
        EXPECT_EQUAL(join(candidates("a/" + last, "x=1"), " "), "a/* *");
    }
    EXPECT_EQUAL(join(candidates("a", std::string(5000, 'b')), " "), "a *");
}

TEST(a_path_with_a_dot_segment_has_no_prefixes) {
    for (const char* path : {"a/../b", "a/./b", "a/..", "../a", ".", "a/\n/../../b"}) {
        EXPECT(!contains(join(candidates(path, ""), " "), "*"));
    }
    EXPECT_EQUAL(join(candidates("a/" + std::string(5000, 'b') + "/../..", ""), " "), "");
    EXPECT_EQUAL(join(candidates(".a/.../b..", ""), " "), ".a/.../b.. .a/.../* .a/* *");
}

TEST(a_path_with_many_slashes_has_few_candidates_and_the_deepest_prefix_among_them) {
    const std::vector<std::string> codes = candidates(join(std::vector<std::string>(4000, "a"), "/"), "");
    EXPECT_EQUAL(codes.size(), deepest_prefix + 1);
    EXPECT_EQUAL(checked_path(codes.front()), codes.front());
}

TEST(every_path_code_is_a_candidate_of_its_own_short_url) {
    const std::vector<std::string> pieces{"a", "B", "/", "?", "%", "%2f", "*", " ", "é", "e\u0301", "#", ".", "+", "'"};
    auto random = unit::seeded_random();
    int accepted = 0;
    for (int round = 0; round < 20000; ++round) {
        std::string text;
        for (auto n = random() % 7; n > 0; --n) {
            text += pieces[random() % pieces.size()];
        }
        if (const Result<std::string> code = read_path_code(text); code.ok()) {
            ++accepted;
            EXPECT_EQUAL(checked_path(*code), *code);
            const std::string url = code_in_url(*code);
            const std::size_t mark = std::min(url.find('?'), url.size());
            const std::string query = url.substr(std::min(mark + 1, url.size()));
            EXPECT_EQUAL(candidates(served_path(url.substr(0, mark)), query).front(), *code);
        }
    }
    EXPECT(accepted > 5000);
}

TEST(only_a_star_at_the_end_of_a_path_takes_the_rest) {
    EXPECT_EQUAL(split_at_star("https://a.example/b/*?c=*#d")->before, "https://a.example/b/");
    EXPECT_EQUAL(split_at_star("/*?c=*#d")->after, "?c=*#d");
    for (const char* url : {"shop://*", "shop://a.*", "mailto:*", "https://a.example/*/b", "https://a.example/?q=*"}) {
        EXPECT(!split_at_star(url));
    }
}

TEST(the_rest_of_a_path_keeps_its_escapes_and_can_be_nothing_but_a_path) {
    EXPECT_EQUAL(rest_of_path("Blog/2020/x/y", "blog/2020/*"), "x/y");
    EXPECT_EQUAL(escaped_rest("a/b/é+%41", "/blog/a%2fb/%C3%A9+%2541"), "a%2fb/%C3%A9+%2541");
    EXPECT_EQUAL(escaped_rest("a b?#\r\n\\", "/rewritten"), "a%20b%3F%23%0D%0A%5C");
    EXPECT_EQUAL(escaped_rest("/evil.example", "/blog//evil.example"), "%2Fevil.example");
}

}  // namespace shortlink
