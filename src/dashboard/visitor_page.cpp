#include "dashboard/visitor_page.hpp"

#include <sodium.h>

#include <array>
#include <charconv>

#include "core/text.hpp"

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
    "input,button{width:100%;padding:11px 12px;border:1px solid var(--soft);border-radius:8px;font:inherit;"
    "background:none;color:inherit}"
    "button{margin-top:6px;border:0;background:var(--accent);color:var(--on-accent);font-weight:600;cursor:pointer}"
    ":focus-visible{outline:2px solid var(--accent);outline-offset:2px}#complaint{color:var(--bad)}"
    "small{display:block;margin-top:24px;padding-top:14px;border-top:1px solid var(--line);color:var(--soft);"
    "font-size:.8rem;white-space:pre-line}";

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
                    {"Sign in with an account that may open it, then try again.", "请使用有权访问的账号登录后重试。"}};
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

// The `q` of one entry of an Accept-Language header.
double language_weight(std::string_view entry) {
    double weight = 1;
    if (const std::size_t equals = entry.find('='); equals != std::string_view::npos) {
        const std::string_view number = trim(entry.substr(equals + 1));
        std::from_chars(number.data(), number.data() + number.size(), weight);
    }
    return weight;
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

}  // namespace

PageLanguage page_language(std::string_view accept_language) {
    PageLanguage best = PageLanguage::english;
    double best_weight = 0;
    for (const std::string_view entry : split(accept_language, ',')) {
        const std::string tag = ascii_lower(trim(entry.substr(0, entry.find_first_of("-_;"))));
        const double weight = language_weight(entry);
        if ((tag == "en" || tag == "zh") && weight > best_weight) {
            best = tag == "zh" ? PageLanguage::chinese : PageLanguage::english;
            best_weight = weight;
        }
    }
    return best;
}

VisitorPage problem_page(const Problem& problem, std::string_view request_id) {
    const ErrorText text = describe(problem.error);
    VisitorPage page = wording_for(problem.error);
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

VisitorPage preview_page() {
    return {{"A link was shared with you", "有人与您分享了一个链接"},
            {"Open it to see where it leads.", "打开链接即可查看内容。"},
            PageForm::button};
}

std::string render_page(const VisitorPage& page, PageLanguage language) {
    const std::string title = html_of(page.title, language);
    return concat(
        "<!doctype html>\n<html lang=\"", language == PageLanguage::chinese ? "zh-Hans" : "en", "\">\n",
        R"(<meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">)",
        R"(<meta name="robots" content="noindex"><link rel="icon" href="data:,">)", "\n<title>", title,
        "</title>\n<style>", page_style, "</style>\n<main>\n<h1>", title, "</h1>\n<p>", html_of(page.message, language),
        "</p>\n", form_of(page, language),
        page.small_print.empty() ? "" : concat("<small lang=\"en\">", escape_html(page.small_print), "</small>\n"),
        "</main>\n</html>\n");
}

// It has no form-action, since browsers apply that to the redirect that answers the form too.
std::string visitor_page_policy() {
    static const auto style_digest = [] {
        std::array<unsigned char, crypto_hash_sha256_BYTES> digest{};
        crypto_hash_sha256(digest.data(), reinterpret_cast<const unsigned char*>(page_style.data()), page_style.size());
        std::array<char, sodium_base64_ENCODED_LEN(crypto_hash_sha256_BYTES, sodium_base64_VARIANT_ORIGINAL)> text{};
        sodium_bin2base64(text.data(), text.size(), digest.data(), digest.size(), sodium_base64_VARIANT_ORIGINAL);
        return text;
    }();
    return concat("default-src 'none'; style-src 'sha256-", style_digest.data(),
                  "'; img-src data:; base-uri 'none'; frame-ancestors 'none'");
}

}  // namespace shortlink
