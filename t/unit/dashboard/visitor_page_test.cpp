#include "dashboard/visitor_page.hpp"

#include "core/text/text.hpp"
#include "unit.hpp"

namespace shortlink {

TEST(the_page_is_in_the_language_that_weighs_most) {
    for (const char* header :
         {"zh", "ZH-tw", "fr, zh;q=0.5", "en;q=0.3, zh-CN ; q=0.4", "zh,en", "zh_CN", "zh;level=0"}) {
        EXPECT(page_language(header) == PageLanguage::chinese);
    }
    for (const char* header :
         {"", "*", "fr", "en,zh", "zh;q=0", "zh;q=x", "zh;q=", "zh;q=0.1,en-GB;q=0.2", "zha", ",;=,;q=x"}) {
        EXPECT(page_language(header) == PageLanguage::english);
    }
}

TEST(a_problems_detail_stays_text) {
    const std::string page = render_page(problem_page({Error::invalid_code, "<b>x</b>"}, "<i>"), PageLanguage::english);
    EXPECT(contains(page, "&lt;b&gt;x"));
    EXPECT(!contains(page, "<b>") && !contains(page, "<i>"));
}

TEST(every_problems_page_has_its_english_title_in_both_languages) {
    for (int number = 0; number <= static_cast<int>(Error::unavailable); ++number) {
        const auto error = static_cast<Error>(number);
        for (const PageLanguage language : {PageLanguage::english, PageLanguage::chinese}) {
            EXPECT(contains(render_page(problem_page({error, ""}, "1"), language), describe(error).title));
        }
    }
}

TEST(only_the_password_page_asks_for_a_password) {
    const auto html = [](const VisitorPage& page) { return render_page(page, PageLanguage::english); };
    EXPECT(contains(html(password_page(PasswordTry::none)), R"(name="password")"));
    EXPECT(!contains(html(password_page(PasswordTry::none)), "wrong"));
    EXPECT(contains(html(password_page(PasswordTry::wrong)), "That password is wrong."));
    EXPECT(contains(html(button_page({})), "<button>") && !contains(html(button_page({})), "<input"));
    EXPECT(!contains(html(problem_page({Error::gone, ""}, "1")), "<form"));
}

}  // namespace shortlink
