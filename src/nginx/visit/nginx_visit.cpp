#include "nginx/visit/nginx_visit.hpp"

#include <algorithm>

#include "core/account/vouched_user.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "core/visitor/user_agent.hpp"

namespace shortlink {
namespace {

// Its address also marks the pool cleanups that hold visits. A module's context would not outlast an internal redirect.
[[gnu::hot]] void end_visit(void* visit) { static_cast<NginxVisit*>(visit)->~NginxVisit(); }

// Goes from the latest to the first, through those of subrequests too.
template <typename Test>
NginxVisit* find_visit_if(const ngx_http_request_t* r, Test test) {
    for (const ngx_pool_cleanup_t* cleanup = r->pool->cleanup; cleanup != nullptr; cleanup = cleanup->next) {
        auto* request = static_cast<NginxVisit*>(cleanup->data);
        if (cleanup->handler == end_visit && !request->was_no_link && test(*request)) {
            return request;
        }
    }
    return nullptr;
}

Method method_of(const ngx_http_request_t* r) {
    switch (r->method) {
        case NGX_HTTP_GET: return Method::get;
        case NGX_HTTP_HEAD: return Method::head;
        case NGX_HTTP_POST: return Method::post;
        default: return Method::other;
    }
}

std::string_view viewer_of(ngx_http_request_t* r, const LocationConf& conf) {
    if (const std::string_view viewer = evaluate(r, conf.viewer); !viewer.empty()) {
        return viewer;
    }
    const std::string_view user = trim(evaluate(r, conf.user.name));
    return claims_admin_name(user) ? std::string_view() : user;
}

}  // namespace

NginxVisit::NginxVisit(ngx_http_request_t* request, std::string_view code)
    : r(request), conf(location_conf(r)), code_(code) {
    method = method_of(r);
    sent_uri = view(r->unparsed_uri);
    query = view(r->args);
    client = view(r->connection->addr_text);
    address = client_address_of(r);
    policy = conf.policy.get();
    links = conf.links.get();
    limits = conf.limits.rates;
}

NginxVisit& NginxVisit::begin(ngx_http_request_t* r, VisitMode mode, std::string_view code) {
    const NginxVisit* lookup =
        find_visit_if(r, [](const NginxVisit& other) { return other.mode == VisitMode::look_up; });
    ngx_pool_cleanup_t* keeper = checked(ngx_pool_cleanup_add(r->pool, sizeof(NginxVisit)));
    auto* request = new (keeper->data) NginxVisit(r, code);
    keeper->handler = end_visit;
    request->mode = mode;
    request->visit.earlier = lookup != nullptr ? &lookup->visit : nullptr;
    return *request;
}

[[gnu::hot]] std::string_view NginxVisit::space() { return namespace_of(r, conf); }

[[gnu::hot]] std::string_view NginxVisit::setting(Setting name) {
    switch (name) {
        case Setting::country: return evaluate(r, conf.country);
        case Setting::viewer: return viewer_of(r, conf);
        case Setting::groups: return evaluate(r, conf.user.teams);
        case Setting::cache_bypass: break;
    }
    return evaluate(r, conf.cache_bypass);
}

[[gnu::hot]] std::string_view NginxVisit::header(std::string_view name) {
    // Every click asks for these two, which nginx has already found.
    const auto value_of = [](const ngx_table_elt_t* known) {
        return known != nullptr ? view(known->value) : std::string_view();
    };
    if (name == "user-agent") {
        return value_of(r->headers_in.user_agent);
    }
    return name == "referer" ? value_of(r->headers_in.referer) : request_header(r, name);
}

[[gnu::hot]] bool NginxVisit::is_prefetch() {
    bool announced = false;
    for_each_header(r, [&](std::string_view name, std::string_view value) {
        announced = announced || announces_prefetch(name, value);
    });
    return announced;
}

std::string_view NginxVisit::parameter(std::string_view name) {
    ngx_str_t value{};
    if (ngx_http_arg(r, to_ngx(name).data, name.size(), &value) != NGX_OK) {
        return {};
    }
    // Decoded in the pool, since a hit in memory does not allocate otherwise.
    const ngx_str_t copy = to_ngx(keep(view(value)));
    std::replace(copy.data, copy.data + copy.len, '+', ' ');
    u_char* read = copy.data;
    u_char* write = copy.data;
    ngx_unescape_uri(&write, &read, copy.len, 0);
    return view({static_cast<std::size_t>(write - copy.data), copy.data});
}

std::string_view code_from(ngx_http_request_t* r, ngx_http_complex_value_t* value) {
    std::string_view text = evaluate(r, value);
    const bool is_path = location_conf(r).policy->charset == Charset::path;
    // $uri and a location's captures have been decoded. Others, such as $arg_c and $request_uri, are still escaped.
    if (!is_path || !contains(view(r->uri), text)) {
        text = is_path ? text.substr(0, text.find('?')) : text;
        text = contains(text, "%") ? pool_text(r->pool, percent_decode(text)) : text;
    }
    return text.substr(text.starts_with('/') ? 1 : 0);
}

NginxVisit* find_visit(const ngx_http_request_t* r) {
    NginxVisit* own = find_visit_if(r, [&](const NginxVisit& request) { return request.r == r; });
    return own != nullptr ? own : find_visit_if(r, [&](const NginxVisit& request) { return request.r == r->main; });
}

bool is_counted_already(const NginxVisit& request) {
    const auto has_counted = [&](const NginxVisit& other) {
        return &other != &request && other.mode == VisitMode::look_up && !other.visit.target.empty() &&
               other.visit.key == request.visit.key;
    };
    return find_visit_if(request.r, has_counted) != nullptr;
}

}  // namespace shortlink
