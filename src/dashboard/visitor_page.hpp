// The one HTML page that visitors see in place of a redirect. It needs no other file and no script. Any thread.
#pragma once

#include <string>
#include <string_view>

#include "core/problem.hpp"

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
};

// Its small print has the problem's status, title and detail.
VisitorPage problem_page(const Problem& problem, std::string_view request_id);

enum class PasswordTry { none, wrong, too_many };
VisitorPage password_page(PasswordTry last_try);

// For a crawler or a chat's preview, which must not learn the destination. Its button is for a person who was taken for
// one.
VisitorPage preview_page();

std::string render_page(const VisitorPage& page, PageLanguage language);

// The Content-Security-Policy to send with it.
std::string visitor_page_policy();

}  // namespace shortlink
