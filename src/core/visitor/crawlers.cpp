// There are thousands of crawlers and few kinds of browser. So an agent counts as a person only if it looks like a
// browser, an app or an HTTP library, and bears none of the marks by which programs that pose as those own up.
#include <algorithm>

#include "core/visitor/agent_text.hpp"
#include "core/visitor/user_agent.hpp"

namespace shortlink {
namespace {

// Whether `ending` is found at the end of a word, at a place where `fits` holds for the text before and after it.
template <typename Test>
bool has_word_ending(std::string_view agent, std::string_view ending, Test fits) {
    for (std::size_t at = 0; (at = agent.find(ending, at)) != std::string_view::npos; at += ending.size()) {
        const std::string_view after = agent.substr(at + ending.size());
        if ((after.empty() || !is_letter(after.front())) && fits(agent.substr(0, at), after)) {
            return true;
        }
    }
    return false;
}

// A phone may be called Spider or "M bot 60". Its name stands in the first brackets, with that of its system.
std::string_view without_phone(std::string_view agent) {
    const std::string_view start = agent.substr(0, agent.find(')'));
    const bool names_phone =
        contains(start, "(linux;") ? contains(start, "; android") : contains(start, "windows phone");
    return names_phone && agent.starts_with("mozilla/") ? agent.substr(start.size()) : agent;
}

bool states_a_robots_job(const AgentText& agent) {
    const auto is_no_cubot = [](std::string_view before, std::string_view /*after*/) {
        return !before.ends_with("cu");
    };
    return has_word_ending(agent.text(), "bot", is_no_cubot) ||
           (agent.has_any({"preview"}) && !agent.starts_with_any({"safari"})) ||
           (agent.has_any({"-agent"}) && !agent.has_any({"user-agent"})) ||
           agent.has_any({"robots",      "crawl",     "spider",    "unfurl",     "scrap",       "slurp",
                          "archiver",    "fetcher",   "indexer",   "checker",    "checklink",   "linkcheck",
                          "check_http",  "validator", "monitor",   "uptime",     "synthetic",   "scanner/",
                          "/scan",       "survey",    "inspector", "screenshot", "webthumb",    "favicon",
                          "imageproxy",  "imgproxy",  "mailproxy", "analyzer",   "audit",       "subscriber",
                          "webhook",     "scanner.",  "finder",    "detection",  "measurement", "observatory",
                          "diagnostics", "radar",     "lookup"});
}

// A site or a mailbox for complaints. Apps give names such as com.maker.app, in which the top level comes first.
bool gives_an_address(const AgentText& agent) {
    const auto ends_a_host = [](std::string_view before, std::string_view after) {
        return !before.empty() && is_alphanumeric(before.back()) && !after.starts_with('.');
    };
    constexpr std::array<std::string_view, 5> top_levels{".com", ".org", ".net", ".io", ".ai"};
    return agent.has_any({"http://", "https://", "+http", "www.", "(at)", "contact;", "[at]"}) ||
           std::ranges::any_of(top_levels, [&](auto top) { return has_word_ending(agent.text(), top, ends_a_host); });
}

// These add nothing but their name to a browser's.
bool names_a_known_crawler(const AgentText& agent) {
    const bool previews = agent.has_any({"facebookexternal", "facebookcatalog", "meta-external", "vkshare", "embedly",
                                         "iframely", "cardyb", "mastodon/", "outbrain"});
    const bool mail = agent.has_any({"ms-office", "microsoft office", "barracuda", "proofpoint", "mimecast"});
    const bool google =
        agent.has_any({"googlemessages", "googleother", "google-ads", "google-inspection", "google-safety",
                       "google-pagerenderer", "google-read-aloud", "mediapartners-google", "appengine-google",
                       "-google/", "playstore-google", "gecko; google", "gecko, google", "/web/snippet"});
    const bool search =
        agent.has_any({"qwantify", "daumoa", ") daum", "yahooseeker", "yeti-mobile", "ichiro/", "heritrix", "nutch",
                       "larbin", "-user/", "claude-web", "anthropic-ai", "cohere-ai"});
    const bool drivers = agent.has_any({"playwright", "puppeteer", "selenium", "phantomjs", "slimerjs", "cypress/",
                                        "prerender", "wkhtmlto", "lighthouse", "screaming frog"});
    const bool monitors =
        agent.has_any({"pingdom",     "statuscake", "gtmetrix",   " ptst",        "neustar",   "munin/",
                       "httpmon",     "iplabel",    "marketgoo",  "browsershots", "dmbrowser", "debugbear",
                       "appinsights", "gomezagent", "catchpoint", "thousandeyes", "site24x7",  "dareboost",
                       "hotjar",      "silktide",   "pagepeeker", "datanyze",     "newsgator", "cookiehub"});
    const bool probes =
        agent.has_any({"zgrab", "assetnote", "projectdiscovery", "researchscan", "keydrop", "masscan", "nikto",
                       "openvas", "nessus", "nmap", "whatweb", "hardenize", "securityheaders"});
    // The browsers inside these apps carry the same names, but not at the start.
    const bool chat = agent.starts_with_any({"whatsapp", "viber"});
    return previews || mail || google || search || drivers || monitors || probes || chat;
}

// Only browsers from the days of Internet Explorer call themselves "compatible".
bool is_compatible_robot(const AgentText& agent) {
    return agent.has_any({"(compatible", "; compatible", ", compatible"}) &&
           !agent.has_any({"msie", "mspie", "konqueror", "browse", "icab", "positive", "omniweb", "netfront", "viera",
                           "polaris", "teleca", "cellphone", "winhttp", "indy library"});
}

bool is_browser_or_app(const AgentText& agent) {
    return agent.starts_with_any({"mozilla", "opera", "lynx", "links", "elinks", "w3m", "dillo", "netsurf"}) ||
           device_of(agent.text()) != Device::desktop ||
           agent.has_any({"browse",    "webkit",      "gecko",    "firefox", "opr/",  "omniweb", "midori",
                          "mosaic",    "netfront",    "amiga",    "docomo",  "wap/",  "ios/",    "alamofire",
                          "cfnetwork", "midp",        "symbian",  "roku",    "tizen", "smarttv", "smart-tv",
                          "hbbtv",     "playstation", "nintendo", "xbox"});
}

// People follow links with these, and so do the programs that people write. Some give their project's address.
bool is_http_library(const AgentText& agent) {
    return agent.starts_with_any(
               {"ahc/",        "aria2",         "axios",     "boto",   "bruno",        "bun/",     "cpprestsdk",
                "curl",        "dart",          "deno",      "excon",  "faraday",      "go-resty", "got ",
                "got/",        "guzzle",        "hackney",   "http",   "insomnia",     "java/",    "jersey/",
                "jetty/",      "k6/",           "ktor",      "lwp",    "mechanize",    "mint/",    "mojolicious",
                "node-",       "php",           "postman",   "python", "reactornetty", "req/",     "reqwest",
                "rest-client", "rest::",        "restsharp", "ruby",   "typhoeus",     "unirest",  "ureq",
                "wget",        "www-mechanize", "xh/"}) &&
           !agent.starts_with_any({"http://", "https://"});
}

// A program with a name of its own, which leaves that of its library in place.
bool names_an_http_library(const AgentText& agent) {
    return agent.has_any({"http", "curl", "python", "libwww", "node.js"});
}

// As in `curl -A test-1`. Hardly a crawler has such a name.
bool is_plain_word(std::string_view user_agent) {
    return std::ranges::all_of(user_agent,
                               [](char c) { return (is_alphanumeric(c) && c == to_lower(c)) || c == '-' || c == '_'; });
}

// Crawlers introduce themselves. Noise, markup and the like name nothing, so they count as a missing header does.
bool is_noise(std::string_view user_agent) {
    constexpr std::size_t longest_introduction = 300;
    const auto is_odd = [](char c) { return c < ' ' || c > '~' || contains("\"$<>\\^`{}", std::string_view(&c, 1)); };
    return user_agent.size() > longest_introduction || !is_alphanumeric(user_agent.front()) ||
           std::ranges::any_of(user_agent, is_odd);
}

}  // namespace

bool is_preview(std::string_view user_agent) {
    const AgentText agent(user_agent);
    if (states_a_robots_job(AgentText(without_phone(agent.text()))) || names_a_known_crawler(agent) ||
        is_compatible_robot(agent)) {
        return true;
    }
    if (is_http_library(agent) || is_plain_word(user_agent) || is_noise(user_agent)) {
        return false;
    }
    return gives_an_address(agent) || !(is_browser_or_app(agent) || names_an_http_library(agent));
}

}  // namespace shortlink
