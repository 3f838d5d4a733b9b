#include "dashboard/visitor_page.hpp"

#include <sodium.h>

#include <algorithm>
#include <array>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/visitor/accept_language.hpp"

namespace shortlink {
namespace {

constexpr std::string_view page_style =
    ":root{color-scheme:light dark;--page:#f6f7f9;--card:#fff;--ink:#171a21;--soft:#5b6472;--line:#d9dde4;"
    "--accent:#3554d1;--on-accent:#fff;--bad:#b42318}"
    "@media(prefers-color-scheme:dark){:root{--page:#0e1116;--card:#171b22;--ink:#e9ecf1;--soft:#9aa4b2;"
    "--line:#333a46;--accent:#8ea4ff;--on-accent:#0e1116;--bad:#ff9b91}}"
    "*{box-sizing:border-box}"
    "body{margin:0;min-height:100vh;display:grid;place-items:center;padding:16px;background:var(--page);"
    "color:var(--ink);font:16px/1.55 system-ui,sans-serif}"
    "main{width:100%;max-width:27rem;padding:32px 28px;border:1px solid var(--line);border-radius:14px;"
    "background:var(--card);overflow-wrap:anywhere}"
    "h1{margin:0 0 8px;font-size:1.35rem;line-height:1.3}p{margin:0;color:var(--soft)}"
    "form{display:grid;gap:8px;margin-top:20px}label{font-weight:600}"
    "input,button,a{width:100%;padding:11px 12px;border:1px solid var(--soft);border-radius:8px;font:inherit;"
    "background:none;color:inherit}"
    "button,a{margin-top:6px;border:0;background:var(--accent);color:var(--on-accent);font-weight:600;cursor:pointer}"
    "a{display:block;margin-top:20px;text-align:center;text-decoration:none}"
    ":focus-visible{outline:2px solid var(--accent);outline-offset:2px}#complaint{color:var(--bad)}"
    "small{display:block;margin-top:24px;padding-top:14px;border-top:1px solid var(--line);color:var(--soft);"
    "font-size:.8rem;white-space:pre-line}";

// The second press of a double click would replace the first one's request, which has spent the click by then.
constexpr std::string_view one_press_only = "return Date.now()-this.sent<15e3?false:(this.sent=Date.now(),true)";

struct StateWording {
    std::string_view reason;
    Phrase title;
    Phrase message;
};

constexpr std::array state_wordings{
    StateWording{"not_a_viewer",
                 {"This link is private", "这是私密链接"},
                 {"You are signed in, but your account is not on its list of viewers. Ask the sender to add you.",
                  "您已登录，但您的账号不在可访问名单中，请联系发送者添加。"}},
    StateWording{"scheduled",
                 {"This link isn’t active yet", "链接尚未生效"},
                 {"It is set to open at a later time. Try again then.", "该链接将在稍后开放，请届时再试。"}},
    StateWording{
        "disabled",
        {"This link is disabled", "链接已停用"},
        {"Its owner has turned it off, and may turn it on again.", "所有者已停用该链接，之后可能会重新启用。"}},
    StateWording{"over_quota",
                 {"This link has reached its quota", "链接的访问配额已用完"},
                 {"It will open again when its owner’s quota starts anew. Try again later.",
                  "所有者的配额重置后即可再次访问，请稍后再试。"}},
    StateWording{"used_up",
                 {"This link is no longer active", "链接已失效"},
                 {"It has been opened as often as it allows. Ask the sender for a new one.",
                  "该链接的可用次数已用完，请向发送者索取新链接。"}},
};

VisitorPage wording_for(Error error) {
    switch (error) {
        case Error::not_found:
            return {{"This link doesn’t exist", "链接不存在"},
                    {"Check that you have the whole address, with the same capital letters.",
                     "请检查地址是否完整，大小写是否正确。"}};
        case Error::gone:
            return {{"This link is no longer active", "链接已失效"},
                    {"It has expired or was taken down. Ask the sender for a new one.",
                     "该链接已过期或已被撤下，请向发送者索取新链接。"}};
        case Error::invalid_code:
            return {{"This isn’t a valid link", "链接无效"},
                    {"The address may have been changed when it was copied.", "地址可能在复制时被改动了。"}};
        case Error::missing_key:
        case Error::wrong_key:
            return {{"This link is private", "这是私密链接"},
                    {"Sign in with an account that may open it.", "请使用有权访问的账号登录。"}};
        case Error::blocked:
        case Error::forbidden:
            return {{"Access is blocked", "访问已被阻止"},
                    {"This service won’t open the link for you.", "本服务无法为您打开此链接。"}};
        case Error::too_many_requests:
            return {{"Too many visits", "访问过于频繁"}, {"Wait a little, then try again.", "请稍后再试。"}};
        case Error::internal:
        case Error::unavailable:
            return {{"We can’t open this link right now", "暂时无法打开此链接"},
                    {"The fault is on our side. Try again in a moment.", "服务出现故障，请稍后再试。"}};
        default:
            return {{"This request can’t be served", "无法处理此请求"},
                    {"Open the link in a browser, just as you received it.", "请在浏览器中直接打开您收到的链接。"}};
    }
}

bool is_chinese(std::string_view tag) { return equals_ignoring_case(primary_subtag(tag), "zh"); }

bool is_page_language(std::string_view tag) {
    return is_chinese(tag) || equals_ignoring_case(primary_subtag(tag), "en");
}

std::string html_of(const Phrase& phrase, PageLanguage language) {
    return escape_html(language == PageLanguage::chinese ? phrase.chinese : phrase.english);
}

std::string password_input(const Phrase& complaint, PageLanguage language) {
    const bool complains = !complaint.english.empty();
    return concat(R"(<label for="password">)", html_of({"Password", "密码"}, language),
                  R"(</label><input id="password" name="password" type="password" autocomplete="off" required)",
                  complains ? R"( aria-invalid="true" aria-describedby="complaint")" : "", " autofocus>",
                  complains ? concat(R"(<p id="complaint" role="alert">)", html_of(complaint, language), "</p>") : "");
}

std::string form_of(const VisitorPage& page, PageLanguage language) {
    if (page.form == PageForm::none) {
        return "";
    }
    return concat(R"(<form method="post">)",
                  page.form == PageForm::password ? password_input(page.complaint, language) : "", "<button>",
                  html_of({"Open link", "打开链接"}, language), "</button></form>\n");
}

std::string sign_in_link(const VisitorPage& page, PageLanguage language) {
    if (page.sign_in.english.empty() || page.sign_in_url.empty()) {
        return "";
    }
    return concat(R"(<a rel="nofollow" href=")", escape_html(page.sign_in_url), "\">", html_of(page.sign_in, language),
                  "</a>\n");
}

std::string card_tags(const VisitorPage& page, PageLanguage language) {
    const CardView& card = page.card;
    if (card.title.empty() && card.description.empty() && card.image.empty()) {
        return "";
    }
    const auto tag = [](std::string_view name, const std::string& html) {
        return html.empty() ? "" : concat(R"(<meta property="og:)", name, R"(" content=")", html, "\">\n");
    };
    return concat(tag("type", "website"), tag("title", html_of(page.title, language)),
                  tag("description", escape_html(card.description)), tag("image", escape_html(card.image)),
                  R"(<meta name="twitter:card" content=")", card.image.empty() ? "summary" : "summary_large_image",
                  "\">\n");
}

// As a Content-Security-Policy names an inline style or script.
std::string inline_source(std::string_view text) {
    std::string digest(crypto_hash_sha256_BYTES, '\0');
    crypto_hash_sha256(reinterpret_cast<unsigned char*>(digest.data()),
                       reinterpret_cast<const unsigned char*>(text.data()), text.size());
    return concat("'sha256-", to_base64(digest), "'");
}

}  // namespace

PageLanguage page_language(std::string_view accept_language) {
    const std::string_view tag = preferred_language_among(accept_language, is_page_language);
    return is_chinese(tag) ? PageLanguage::chinese : PageLanguage::english;
}

VisitorPage problem_page(const Problem& problem, std::string_view request_id) {
    const ErrorText text = describe(problem.error);
    const auto* state = std::ranges::find(state_wordings, problem.reason.name, &StateWording::reason);
    VisitorPage page =
        state != state_wordings.end() ? VisitorPage{state->title, state->message} : wording_for(problem.error);
    if (problem.reason.name == "private") {
        page.sign_in = {"Sign in", "登录"};
    } else if (problem.reason.name == "not_a_viewer") {
        page.sign_in = {"Sign in with another account", "使用其他账号登录"};
    }
    page.small_print = concat(text.status, " ", text.title, "\n", problem.detail, "\nRequest ", request_id);
    return page;
}

VisitorPage password_page(PasswordTry last_try) {
    VisitorPage page{{"This link needs a password", "此链接需要密码"},
                     {"Enter the password that came with the link.", "请输入随链接提供的密码。"},
                     PageForm::password};
    if (last_try == PasswordTry::wrong) {
        page.complaint = {"That password is wrong.", "密码不正确。"};
    } else if (last_try == PasswordTry::too_many) {
        page.complaint = {"Too many attempts. Wait a little, then try again.", "尝试次数过多，请稍后再试。"};
    }
    return page;
}

VisitorPage button_page(const CardView& card) {
    const auto either = [](std::string_view own, Phrase usual) { return own.empty() ? usual : Phrase{own, own}; };
    return {.title = either(card.title, {"A link was shared with you", "有人与您分享了一个链接"}),
            .message = either(card.description, {"Open it to see where it leads.", "打开链接即可查看内容。"}),
            .form = PageForm::button,
            .card = card};
}

std::string render_page(const VisitorPage& page, PageLanguage language) {
    const std::string title = html_of(page.title, language);
    const std::string guard =
        page.form == PageForm::none ? "" : concat(" onsubmit=\"", escape_html(one_press_only), "\"");
    return concat(
        "<!doctype html>\n<html lang=\"", language == PageLanguage::chinese ? "zh-Hans" : "en", "\">\n",
        R"(<meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">)",
        R"(<meta name="robots" content="noindex"><link rel="icon" href="data:,">)", "\n<title>", title, "</title>\n",
        card_tags(page, language), "<style>", page_style, "</style>\n<main", guard, ">\n<h1>", title, "</h1>\n<p>",
        html_of(page.message, language), "</p>\n", form_of(page, language), sign_in_link(page, language),
        page.small_print.empty() ? "" : concat("<small lang=\"en\">", escape_html(page.small_print), "</small>\n"),
        "</main>\n</html>\n");
}

// It has no form-action, since browsers apply that to the redirect that answers the form too.
std::string visitor_page_policy() {
    static const std::string policy =
        concat("default-src 'none'; style-src ", inline_source(page_style), "; script-src 'unsafe-hashes' ",
               inline_source(one_press_only), "; img-src data:; base-uri 'none'; frame-ancestors 'none'");
    return policy;
}

}  // namespace shortlink
