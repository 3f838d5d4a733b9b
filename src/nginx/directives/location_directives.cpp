#include "nginx/directives/location_directives.hpp"

#include <algorithm>
#include <array>

#include "api/http/protocol.hpp"
#include "core/code/code.hpp"
#include "core/link/url.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "nginx/directives/arguments.hpp"
#include "nginx/handlers/handlers.hpp"
#include "nginx/visit/redirect_handler.hpp"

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
    if (serve == serve_redirect) {
        server_conf(cf).redirects = true;
    } else {
        server_conf(cf).other_locations.emplace_back(view(core.name));
    }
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

LocationConf& http_level_conf(const ngx_conf_t* cf) {
    const auto* http = reinterpret_cast<ngx_http_conf_ctx_t*>(cf->cycle->conf_ctx[ngx_http_module.index]);
    return *static_cast<LocationConf*>(http->loc_conf[ngx_http_shortlink_module.ctx_index]);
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
    }
}

void create(ngx_conf_t* cf, LocationConf& conf) { set_handler(cf, conf, serve_api).protocol = &create_protocol; }

void api(ngx_conf_t* cf, LocationConf& conf) {
    main_conf(cf).settings.serves_api = true;
    const std::array protocols{&yourls_protocol, &shlink_protocol};
    set_handler(cf, conf, serve_api).protocol =
        cf->args->nelts == 1 ? &rest_protocol : protocols.at(only_argument(cf).choice({"yourls", "shlink"}));
    if (conf.handler.protocol == &shlink_protocol) {
        // First among the changes of the http block, so that any shortlink_shlink_images overrules it.
        auto& changes = http_level_conf(cf).policy_changes;
        changes.emplace(changes.begin(), [](Policy& policy) { policy.shlink_images = true; });
    }
}

void dashboard(ngx_conf_t* cf, LocationConf& conf) {
    const std::string prefix = only_argument(cf).text();
    if (!prefix.starts_with('/') || prefix.starts_with("//") || percent_encode(prefix, "/") != prefix) {
        only_argument(cf).refuse("give the path of this server's shortlink_api location, such as /api/");
    }
    set_handler(cf, conf, serve_dashboard).api_prefix = prefix.ends_with('/') ? prefix : prefix + "/";
    if (const std::string& own = conf.handler.prefix;
        server_conf(cf).dashboard.empty() && own == view(core_location(cf).name)) {
        server_conf(cf).dashboard = own.ends_with('/') ? own : own + "/";
    }
    // Sends /admin to /admin/, where it would otherwise be looked up as a code.
    core_location(cf).auto_redirect = view(core_location(cf).name).ends_with('/') ? 1 : 0;
}

void edges(ngx_conf_t* cf, LocationConf& conf) {
    const Arguments arguments(cf, {"trust_viewers"});
    Handler& handler = set_handler(cf, conf, serve_edges);
    handler.edge_keys = arguments.first().keys_from_file();
    if (arguments.plain().size() > 1) {
        arguments.plain()[1].refuse("name one file, with a key on each line");
    }
    handler.trusts_viewers = arguments.option("trust_viewers") && arguments.required("trust_viewers").flag();
}

void metrics(ngx_conf_t* cf, LocationConf& conf) { set_handler(cf, conf, serve_metrics); }

void health(ngx_conf_t* cf, LocationConf& conf) { set_handler(cf, conf, serve_health); }

void base_url(ngx_conf_t* cf, LocationConf& conf) {
    const Argument url = only_argument(cf);
    if (!url.text().starts_with('$') && !is_web_prefix(url.text())) {
        url.refuse("use a URL such as https://s.example/");
    }
    conf.base_url = url.with_variables();
}

void space(ngx_conf_t* cf, LocationConf& conf) {
    const Argument name = only_argument(cf);
    if (!is_namespace(name.text())) {
        name.refuse("use up to 255 ASCII characters, without spaces or slashes");
    }
    conf.space = name.with_variables();
}

void domain(ngx_conf_t* cf, LocationConf& conf) {
    const Arguments arguments(cf);
    const Argument& name = arguments.plain()[0];
    const Argument& url = arguments.plain()[1];
    if (!is_namespace(name.text()) || contains(name.text(), "$")) {
        name.refuse("use up to 255 ASCII characters, without spaces, slashes or variables");
    }
    if (!is_web_prefix(url.text()) || contains(url.text(), "$")) {
        url.refuse("use a URL such as https://s.example/, without variables");
    }
    const Domain added{name.text(), as_base_url(url.text())};
    if (std::ranges::count(conf.domains, added.space, &Domain::space) > 0) {
        name.refuse("this namespace has a domain already; keep one");
    }
    if (std::ranges::count(conf.domains, added.base_url, &Domain::base_url) > 0) {
        url.refuse("this URL belongs to another namespace; keep one");
    }
    conf.domains.push_back(added);
    main_conf(cf).own_prefixes.insert({added.base_url, added.space});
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
    set_policy(conf, &Policy::charset, only_argument(cf).choice({"any", "base62", "path"}));
}

void code_alphabet(ngx_conf_t* cf, LocationConf& conf) {
    set_policy(conf, &Policy::alphabet, only_argument(cf).choice({"base62", "readable"}));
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

void user(ngx_conf_t* cf, LocationConf& conf) {
    const Arguments arguments(cf, {"admin", "teams"});
    if (arguments.plain().size() > 1) {
        arguments.plain()[1].refuse("name one value for the user, and then admin= or teams=");
    }
    const auto optional_value = [&](std::string_view name) {
        return arguments.option(name) ? arguments.required(name).with_variables() : nullptr;
    };
    conf.user = {arguments.first().with_variables(), optional_value("admin"), optional_value("teams")};
}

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
    RateLimit added{};
    added.rate.events =
        static_cast<std::uint32_t>(rate.part(std::string_view(text).substr(0, text.size() - 3)).integer(1, 10'000'000));
    added.rate.period = std::chrono::seconds(std::array{1, 60, 3600, 86400}.at(unit));
    added.name = concat(place_of(cf), " ", text);
    if (const std::optional<Argument> ban = arguments.option("ban")) {
        added.rate.ban = ban->seconds();
        added.name += " ban=" + ban->text();
    }
    const std::optional<Argument> key = arguments.option("key");
    added.name += key ? " key=" + key->text() : "";
    std::vector<RateLimit>& rates = conf.limits.rates;
    if (std::any_of(rates.begin(), rates.end(), [&](const RateLimit& other) { return other.name == added.name; })) {
        rate.refuse("the same limit stands here already; keep one");
    }
    conf.limits.keys.push_back(key ? key->with_variables() : nullptr);
    rates.push_back(std::move(added));
}

void anonymous(ngx_conf_t* cf, LocationConf& conf) { set_policy(conf, &Policy::anonymous, only_argument(cf).flag()); }

void unique_urls(ngx_conf_t* cf, LocationConf& conf) {
    set_policy(conf, &Policy::unique_urls, only_argument(cf).flag());
}

void shlink_images(ngx_conf_t* cf, LocationConf& conf) {
    set_policy(conf, &Policy::shlink_images, only_argument(cf).flag());
}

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
