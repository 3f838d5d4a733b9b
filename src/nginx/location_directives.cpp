#include "nginx/location_directives.hpp"

#include <algorithm>
#include <array>

#include "api/api.hpp"
#include "core/code.hpp"
#include "core/text.hpp"
#include "core/url.hpp"
#include "nginx/arguments.hpp"
#include "nginx/handlers.hpp"

namespace shortlink::directive {
namespace {

Handler& set_handler(ngx_conf_t* cf, LocationConf& conf, ngx_int_t (*serve)(ngx_http_request_t*)) {
    ngx_http_core_loc_conf_t& core = core_location(cf);
    if (core.handler != nullptr) {
        throw ConfigError(concat(quote(directive_name(cf)),
                                 " cannot share a location with another handler; give it a location of its own"));
    }
    core.handler = serve_location;
    conf.handler.serve = serve;
    if (!core.named && !core.exact_match && !is_regex_location(core)) {
        conf.handler.prefix = view(core.name);
    }
    if (main_conf(cf).first_handler.empty()) {
        main_conf(cf).first_handler = directive_name(cf);
    }
    return conf.handler;
}

template <typename Member, typename Value>
void set_policy(LocationConf& conf, Member Policy::*member, Value value) {
    conf.policy_changes.emplace_back(
        [member, value = static_cast<Member>(std::move(value))](Policy& policy) { policy.*member = value; });
}

Argument only_argument(ngx_conf_t* cf) { return Arguments(cf).first(); }

bool is_web_prefix(std::string_view text) {
    const std::optional<UrlParts> parts = split_url(text);
    return parts && (parts->scheme == "http" || parts->scheme == "https") && !parts->host.empty() &&
           !has_control(text) && !contains(text, " ");
}

// Names the block that is being read, the same way after a reload.
std::string place_of(const ngx_conf_t* cf) {
    if (cf->cmd_type == NGX_HTTP_MAIN_CONF) {
        return "http";
    }
    const auto* core =
        static_cast<ngx_http_core_main_conf_t*>(ngx_http_conf_get_module_main_conf(cf, ngx_http_core_module));
    const ngx_http_core_loc_conf_t& location = core_location(cf);
    return concat("server ", core->servers.nelts, location.exact_match ? " = " : " ", view(location.name));
}

}  // namespace

void redirect(ngx_conf_t* cf, LocationConf& conf) {
    Handler& handler = set_handler(cf, conf, serve_redirect);
    if (cf->args->nelts > 1) {
        handler.code = only_argument(cf).with_variables();
    } else if (!core_location(cf).exact_match && !core_location(cf).named) {
        auto* server = static_cast<ServerConf*>(ngx_http_conf_get_module_srv_conf(cf, ngx_http_shortlink_module));
        server->redirect_prefixes.push_back(handler.prefix.ends_with('/') ? handler.prefix : handler.prefix + "/");
    }
}

void create(ngx_conf_t* cf, LocationConf& conf) { set_handler(cf, conf, serve_api).protocol = &create_protocol; }

void api(ngx_conf_t* cf, LocationConf& conf) {
    const std::array protocols{&yourls_protocol, &shlink_protocol};
    set_handler(cf, conf, serve_api).protocol =
        cf->args->nelts == 1 ? &rest_protocol : protocols.at(only_argument(cf).choice({"yourls", "shlink"}));
}

void dashboard(ngx_conf_t* cf, LocationConf& conf) {
    const std::string prefix = only_argument(cf).text();
    if (!prefix.starts_with('/') || prefix.starts_with("//") || percent_encode(prefix, "/") != prefix) {
        only_argument(cf).refuse("give the path of this server's shortlink_api location, such as /api/");
    }
    set_handler(cf, conf, serve_dashboard).api_prefix = prefix.ends_with('/') ? prefix : prefix + "/";
    // Sends /admin to /admin/, where it would otherwise be looked up as a code.
    core_location(cf).auto_redirect = view(core_location(cf).name).ends_with('/') ? 1 : 0;
}

void metrics(ngx_conf_t* cf, LocationConf& conf) { set_handler(cf, conf, serve_metrics); }

void health(ngx_conf_t* cf, LocationConf& conf) { set_handler(cf, conf, serve_health); }

void base_url(ngx_conf_t* cf, LocationConf& conf) {
    const Argument url = only_argument(cf);
    if (!url.text().starts_with('$') && !is_web_prefix(url.text())) {
        url.refuse("use a URL such as https://s.example/");
    }
    conf.base_url = url.with_variables();
    if (!contains(url.text(), "$")) {
        main_conf(cf).own_prefixes.insert(as_base_url(url.text()));
    }
}

void space(ngx_conf_t* cf, LocationConf& conf) {
    const Argument name = only_argument(cf);
    if (!is_namespace(name.text())) {
        name.refuse("use up to 255 ASCII characters, without spaces or slashes");
    }
    conf.space = name.with_variables();
}

void status(ngx_conf_t* cf, LocationConf& conf) {
    set_policy(conf, &Policy::status,
               std::array{301, 302, 307, 308}.at(only_argument(cf).choice({"301", "302", "307", "308"})));
}

void generator(ngx_conf_t* cf, LocationConf& conf) {
    set_policy(conf, &Policy::generator, only_argument(cf).choice({"random", "sequence", "hash", "snowflake"}));
}

void code_length(ngx_conf_t* cf, LocationConf& conf) {
    set_policy(conf, &Policy::code_length, only_argument(cf).integer(1, longest_code));
}

void code_max_length(ngx_conf_t* cf, LocationConf& conf) {
    set_policy(conf, &Policy::code_max_length, only_argument(cf).integer(1, longest_code));
}

void code_charset(ngx_conf_t* cf, LocationConf& conf) {
    set_policy(conf, &Policy::base62_only, only_argument(cf).choice({"any", "base62"}) == 1);
}

void ignore_case(ngx_conf_t* cf, LocationConf& conf) {
    set_policy(conf, &Policy::ignore_case, only_argument(cf).flag());
}

void reserved(ngx_conf_t* cf, LocationConf& conf) {
    const Arguments arguments(cf);
    std::vector<std::string> words;
    for (const Argument& word : arguments.plain()) {
        if (word.text().starts_with('/') || word.text().ends_with('/')) {
            word.refuse("leave out the slashes around it");
        }
        words.push_back(word.text());
    }
    set_policy(conf, &Policy::reserved, words);
}

void url_max_length(ngx_conf_t* cf, LocationConf& conf) {
    set_policy(conf, &Policy::url_max_length, only_argument(cf).integer(16, longest_url));
}

void schemes(ngx_conf_t* cf, LocationConf& conf) {
    const Arguments arguments(cf);
    std::vector<std::string> allowed;
    for (const Argument& scheme : arguments.plain()) {
        allowed.push_back(ascii_lower(scheme.text()));
        if (!is_scheme(allowed.back())) {
            scheme.refuse("write a scheme without its colon, such as mailto");
        }
        if (is_forbidden_scheme(allowed.back())) {
            scheme.refuse("such URLs run in the visitor's browser, so remove this scheme");
        }
    }
    set_policy(conf, &Policy::schemes, allowed);
}

void clicks(ngx_conf_t* cf, LocationConf& conf) {
    const Arguments arguments(cf, {"ip"});
    set_policy(conf, &Policy::clicks, arguments.first().choice({"off", "summary", "log"}));
    if (arguments.plain().size() > 1) {
        arguments.plain()[1].refuse("use ip=full, ip=masked or ip=none");
    }
    if (const std::optional<Argument> address = arguments.option("ip")) {
        set_policy(conf, &Policy::click_address, address->choice({"full", "masked", "none"}));
    }
}

void country(ngx_conf_t* cf, LocationConf& conf) { conf.country = only_argument(cf).with_variables(); }

void viewer(ngx_conf_t* cf, LocationConf& conf) { conf.viewer = only_argument(cf).with_variables(); }

void limit(ngx_conf_t* cf, LocationConf& conf) {
    const Arguments arguments(cf, {"rate", "ban", "key"});
    if (cf->args->nelts == 2 && !arguments.plain().empty() && arguments.first().is("off")) {
        return;
    }
    arguments.refuse_plain();
    const Argument rate = arguments.required("rate");
    const std::string text = rate.text();
    const std::size_t unit = text.size() < 4 ? std::string::npos : std::string_view("smhd").find(text.back());
    if (unit == std::string::npos || text.substr(text.size() - 3, 2) != "r/") {
        rate.refuse("use a rate such as 10r/s, 100r/m, 1000r/h or 5000r/d");
    }
    Limit& added = conf.limits.emplace_back();
    added.requests =
        static_cast<std::uint32_t>(rate.part(std::string_view(text).substr(0, text.size() - 3)).integer(1, 10'000'000));
    added.period = std::chrono::seconds(std::array{1, 60, 3600, 86400}.at(unit));
    added.text = concat(place_of(cf), " ", text);
    if (const std::optional<Argument> ban = arguments.option("ban")) {
        added.ban = ban->seconds();
        added.text += " ban=" + ban->text();
    }
    if (const std::optional<Argument> key = arguments.option("key")) {
        added.key = key->with_variables();
        added.text += " key=" + key->text();
    }
    if (std::any_of(conf.limits.begin(), conf.limits.end() - 1,
                    [&](const Limit& other) { return other.text == added.text; })) {
        rate.refuse("the same limit stands here already; keep one");
    }
}

void anonymous(ngx_conf_t* cf, LocationConf& conf) { set_policy(conf, &Policy::anonymous, only_argument(cf).flag()); }

void cache_bypass(ngx_conf_t* cf, LocationConf& conf) { conf.cache_bypass = only_argument(cf).with_variables(); }

void cors(ngx_conf_t* cf, LocationConf& conf) {
    const Arguments arguments(cf);
    std::vector<std::string> origins;
    for (const Argument& origin : arguments.plain()) {
        const std::string text = ascii_lower(origin.text());
        if (text != "*" && text != "off" && !(is_web_prefix(text) && split_url(text)->rest.empty())) {
            origin.refuse("use origins such as https://app.example, without a path, or *, or off");
        }
        if (text != "off") {
            origins.push_back(text);
        }
    }
    set_policy(conf, &Policy::cors_origins, origins);
}

}  // namespace shortlink::directive
