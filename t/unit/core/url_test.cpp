#include "core/link/url.hpp"

#include <algorithm>

#include "core/text/text.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

std::string checked_url(std::string_view text, const Policy& policy = {}) {
    const Result<std::string> url = check_url(text, policy);
    return url.ok() ? *url : "refused";
}

}  // namespace

TEST(a_url_keeps_every_byte_that_needs_no_change) {
    for (const char* url :
         {"https://Example.COM:443/A/../b//c?%zz&a=%2f#", "http://user:p%40ss@example.com/", "https://example.com",
          "https://example.com.?x", "http://192.0.2.1:0/", "http://localhost/", "https://xn--ls8h.example/",
          "https://r3---sn-a.example.com/", "https://example.com/@me?to=a@b"}) {
        EXPECT_EQUAL(checked_url(url), url);
    }
}

TEST(a_url_is_mended_where_a_person_typed_or_pasted_it) {
    EXPECT_EQUAL(checked_url("example.com:8080/x"), "https://example.com:8080/x");
    EXPECT_EQUAL(checked_url("example.com/?u=http://a"), "https://example.com/?u=http://a");
    EXPECT_EQUAL(checked_url("\u3000\u00a0https://example.com/\u200b\r\n"), "https://example.com/");
    EXPECT_EQUAL(checked_url("https://faß.example/ß"), "https://xn--fa-hia.example/%C3%9F");
    EXPECT_EQUAL(checked_url("https://💩.example/"), "https://xn--ls8h.example/");
    EXPECT_EQUAL(checked_url("https://ｅｘａｍｐｌｅ。com/"), "https://example.com/");
}

TEST(a_host_that_browsers_refuse_or_read_differently_is_refused) {
    for (const char* url : {"https://a.example\\@b.example/",
                            "https://a@b@c.example/",
                            "https://%65xample.com/",
                            "http://0x7f.1/",
                            "http://2130706433/",
                            "http://010.0.0.1/",
                            "http://1.2.3/",
                            "http://a.example.1/",
                            "http://１.２.３/",
                            "https://a b.example/",
                            "https://a..example/",
                            "https:example.com",
                            "https:/example.com",
                            "https:///x",
                            "//example.com/",
                            "https://[::g]/",
                            "https://[::1",
                            "https://[::1]x/",
                            "https://example.com:-1/",
                            "https://example.com:8o/",
                            "https://xn--a.example/",
                            "me@example.com",
                            "https://example.com/\xc2\x85x",
                            "java\tscript:alert(1)",
                            "https://example.com\\path"}) {
        EXPECT_EQUAL(concat(url, " ", checked_url(url)), concat(url, " refused"));
    }
}

TEST(other_schemes_pass_only_where_they_are_allowed) {
    Policy policy;
    policy.schemes = {"https", "mailto", "com.example.app"};
    EXPECT_EQUAL(checked_url("MAILTO:a@example.com?subject=Hi there", policy),
                 "mailto:a@example.com?subject=Hi%20there");
    EXPECT_EQUAL(checked_url("com.example.app://Open?id=Ab", policy), "com.example.app://Open?id=Ab");
    EXPECT_EQUAL(checked_url("mailto:", policy), "refused");
    EXPECT_EQUAL(checked_url("http://example.com/", policy), "refused");
}

TEST(the_length_limit_counts_the_url_as_it_is_sent) {
    Policy policy;
    policy.url_max_length = 26;
    EXPECT_EQUAL(checked_url("https://example.com/é", policy), "https://example.com/%C3%A9");
    EXPECT_EQUAL(checked_url("https://example.com/éa", policy), "refused");
}

TEST(a_short_url_is_known_in_any_spelling) {
    for (const char* url : {"https://s.example/go/abc", "/go/abc", "http://S.EXAMPLE.:80/go/abc/",
                            "https://u@s.example:443/x/../go/%61bc?x#y", "https://s.example//go\\abc"}) {
        EXPECT(address_under(url, "https://s.example/go/").value().path.starts_with("abc"));
    }
    for (const char* url : {"/abc", "https://s.example/gone", "https://s.example:8443/go/abc",
                            "https://s.example.org/go/abc", "https://s.example@example.org/go/abc"}) {
        EXPECT(!address_under(url, "https://s.example/go/"));
    }
}

TEST(any_accepted_url_fits_a_header_and_is_accepted_again_unchanged) {
    const std::vector<std::string> pieces{
        "https://", "HTTP://", "example.com", "a",  ".", "/", "?",   "#",  "@",    ":",    "80", "%",      "%2F",
        " ",        "\\",      "é",           "书", "[", "]", "::1", "\n", "\xff", "xn--", "_",  "\u3000", "&"};
    auto random = unit::seeded_random();
    int accepted = 0;
    for (int round = 0; round < 30000; ++round) {
        std::string text = round % 2 == 0 ? "https://example.com" : "";
        for (auto n = random() % 8; n > 0; --n) {
            text += pieces[random() % pieces.size()];
        }
        if (const Result<std::string> url = check_url(text, {}); url.ok()) {
            ++accepted;
            EXPECT(std::all_of(url->begin(), url->end(), [](char c) { return c > ' ' && c < 0x7f; }));
            EXPECT_EQUAL(checked_url(*url), *url);
        }
    }
    EXPECT(accepted > 3000);
}

}  // namespace shortlink
