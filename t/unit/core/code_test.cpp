#include "core/code/code.hpp"

#include <utf8proc.h>

#include <array>
#include <map>

#include "core/base/crypto.hpp"
#include "core/code/pasted_code.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

std::string checked_alias(std::string_view text, const Policy& policy = {}) {
    const Result<std::string> code = check_alias(text, policy);
    return code.ok() ? *code : "refused";
}

}  // namespace

TEST(an_alias_may_be_in_any_script_or_emoji) {
    for (const char* code : {"café", "活动", "sale/2025", "v1.2", "a-b_c~d", "नमस्ते", "🎉", "👩🏽\u200d💻", "🇨🇳",
                             "1️⃣", "API", "apis"}) {
        EXPECT_EQUAL(checked_alias(code), code);
    }
    EXPECT_EQUAL(checked_alias("cafe\u0301"), "café");
}

TEST(an_alias_that_could_not_be_reached_is_refused) {
    for (const char* code : {"",  "a b", "a?b", "a#b",     "a%20",     "a+b",   "/a",  "a/",  "a//b",  "a/../b",
                             ".", "a.",  "a。", "\u0301a", "a\u202eb", "a\xff", "a\n", "api", "api/x", "robots.txt"}) {
        EXPECT_EQUAL(concat(code, " ", checked_alias(code)), concat(code, " refused"));
    }
}

TEST(a_codes_length_counts_characters) {
    Policy policy;
    policy.code_max_length = 2;
    EXPECT_EQUAL(checked_alias("活动", policy), "活动");
    EXPECT_EQUAL(checked_alias("e\u0301e\u0301", policy), "éé");
    EXPECT_EQUAL(checked_alias("abc", policy), "refused");
}

TEST(pasted_punctuation_is_no_part_of_a_code) {
    for (const char* text : {"abc", "abc/", "abc.", "abc)", "abc。", "abc ", "abc）！", "abc/).", "abc\u3000"}) {
        EXPECT_EQUAL(strip_pasted_tail(text), "abc");
    }
    EXPECT_EQUAL(strip_pasted_tail("活动，"), "活动");
}

TEST(closing_marks_invisible_characters_and_the_next_words_are_no_part_of_a_code) {
    for (const char* text : {"abc\u200b", "abc】", "abc>", "abc\"", "abc]", "abc'}", "abc»", "abc，回T退订",
                             "abc\u2009", "abc and more", "abc（见附件）", "abc.\u2060)\u200d"}) {
        EXPECT_EQUAL(strip_pasted_tail(text), "abc");
    }
    EXPECT_EQUAL(without_invisible("\ufeffa\u00adb\u200cc"), "abc");
    for (const char* text : {"abc+", "abc－def", "abc\n", "👩\u200d💻", "അവന്\u200d", "a〽b", "PDF\u200cها"}) {
        EXPECT_EQUAL(without_invisible(strip_pasted_tail(text)), text);
    }
    EXPECT_EQUAL(strip_pasted_tail("abc】.", Charset::base62), "abc】");
}

TEST(no_character_of_a_code_is_taken_for_pasted_text) {
    for (std::int32_t point = 0x80; point < 0x20000; ++point) {
        std::array<utf8proc_uint8_t, 4> bytes{};
        const std::string code =
            "a" + std::string(bytes.begin(), bytes.begin() + utf8proc_encode_char(point, bytes.data()));
        EXPECT(without_invisible(strip_pasted_tail(code)) == code || !code_to_look_up(code, Charset::any).ok());
    }
}

TEST(any_accepted_code_is_found_again_as_it_was_stored) {
    const std::vector<std::string> pieces{"a", "B",       "7",      "-", "_",  ".", "~", "/", "é",
                                          "É", "e\u0301", "\u0301", "İ", "活", "🎉", " ", ")", "\xc3"};
    auto random = unit::seeded_random();
    int accepted = 0;
    for (int round = 0; round < 30000; ++round) {
        Policy policy;
        policy.ignore_case = round % 2 == 0;
        policy.charset = round % 7 == 0 ? Charset::base62 : Charset::any;
        policy.code_max_length = 4;
        std::string text;
        for (auto n = random() % 6; n > 0; --n) {
            text += pieces[random() % pieces.size()];
        }
        const Result<std::string> code = canonical_code(text, policy);
        EXPECT(!is_plain_code(text, policy) || (code.ok() && *code == text));
        if (code.ok()) {
            ++accepted;
            EXPECT_EQUAL(checked_alias(*code, policy), *code);
            EXPECT_EQUAL(strip_pasted_tail(*code), *code);
            EXPECT_EQUAL(percent_decode(percent_encode(*code, "/")), *code);
        }
    }
    EXPECT(accepted > 3000);
}

TEST(random_codes_use_all_62_characters_evenly) {
    std::map<char, int> counts;
    for (const char c : random_text(620'000)) {
        ++counts[c];
    }
    EXPECT_EQUAL(counts.size(), 62U);
    for (const auto& [character, count] : counts) {
        EXPECT(count > 9200 && count < 10800);
    }
}

}  // namespace shortlink
