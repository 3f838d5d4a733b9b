// The one HTML page that visitors see in place of a redirect. It needs no other file, and works without scripts. Any
// thread.
#pragma once

#include <string>
#include <string_view>

#include "core/base/problem.hpp"
#include "core/link/record.hpp"

namespace shortlink {

enum class PageLanguage { english, chinese };

// The one that an Accept-Language header prefers, or English.
PageLanguage page_language(std::string_view accept_language);

struct Phrase {
    std::string_view english;
    std::string_view chinese;  // Simplified.
};

// A form posts to the page's own URL, with the field `password` or with no field.
enum class PageForm { none, button, password };

// All text is escaped when the page is rendered.
struct VisitorPage {
    Phrase title;
    Phrase message;
    PageForm form = PageForm::none;
    Phrase complaint{};         // About the password that was just tried.
    std::string small_print{};  // In English, for whoever the visitor asks for help.
    CardView card{};            // For the tags that chat apps read.
    Phrase sign_in{};           // On a link to the sign-in, if that has a URL.
    std::string sign_in_url{};
};

// Its small print has the problem's status, title and detail.
VisitorPage problem_page(const Problem& problem, std::string_view request_id);

enum class PasswordTry { none, wrong, too_many };
VisitorPage password_page(PasswordTry last_try);

// For a visitor who has to confirm, and for a crawler, which must not learn the destination. A person who was mistaken
// for one can go on with the button. It shows the link's card, which may be empty and must outlive the page.
VisitorPage button_page(const CardView& card);

std::string render_page(const VisitorPage& page, PageLanguage language);

// The Content-Security-Policy to send with it.
std::string visitor_page_policy();

}  // namespace shortlink
