#include "nginx/http/request.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include "core/code/code.hpp"
#include "core/code/path_code.hpp"
#include "core/link/url.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "nginx/conf/domains.hpp"

namespace shortlink {
namespace {

std::string_view variable(ngx_http_request_t* r, std::string_view lower_case_name) {
    ngx_str_t name = to_ngx(lower_case_name);
    const ngx_http_variable_value_t* value =
        checked(ngx_http_get_variable(r, &name, ngx_hash_key(name.data, name.len)));
    return value->not_found != 0 ? std::string_view() : view({value->len, value->data});
}

std::string origin_of(ngx_http_request_t* r) {
    std::string host(r->headers_in.host != nullptr ? view(r->headers_in.host->value) : view(r->headers_in.server));
    if (host.empty()) {
        std::array<u_char, NGX_SOCKADDR_STRLEN> buffer{};
        ngx_str_t local{buffer.size(), buffer.data()};
        ngx_connection_local_sockaddr(r->connection, &local, 1);
        host = view(local);
    }
    return concat(variable(r, "scheme"), "://", percent_encode(host, ":[]"));
}

// The domain of requests that name none.
Domain own_domain_of(ngx_http_request_t* r, const MainConf& main, const ServerConf& server, const std::string& origin) {
    const LocationConf& conf = location_conf(r);
    Domain own{std::string(namespace_of(r, conf)), {}, conf.policy};
    const auto listed = std::ranges::find(conf.domains, own.space, &Domain::space);
    if (listed != conf.domains.end()) {
        own = *listed;
    } else {
        const std::vector<OwnPrefix>& prefixes = server.redirect_prefixes;
        const bool at_root = prefixes.empty() || std::ranges::count(prefixes, "/", &OwnPrefix::url) > 0;
        own.base_url = origin + (at_root ? "/" : percent_encode(prefixes.front().url, "/"));
        own.configured = links_in_namespace(main, server, own.space);
    }
    if (const std::string_view base = evaluate(r, conf.base_url); !base.empty()) {
        own.base_url = as_base_url(base);
    }
    if (conf.links) {
        own.configured.push_back(conf.links);
    }
    return own;
}

Scope scope_of(ngx_http_request_t* r, const LocationConf& conf, const std::string& origin) {
    const auto& server = *static_cast<ServerConf*>(ngx_http_get_module_srv_conf(r, ngx_http_shortlink_module));
    const auto& main = *static_cast<MainConf*>(ngx_http_get_module_main_conf(r, ngx_http_shortlink_module));
    Scope scope;
    scope.enter(scope.domains.emplace_back(own_domain_of(r, main, server, origin)));
    std::ranges::copy_if(conf.domains, std::back_inserter(scope.domains),
                         [&](const Domain& domain) { return domain.space != scope.space; });
    // Of two that are alike, the first counts.
    for (const OwnPrefix& prefix : server.redirect_prefixes) {
        scope.own_prefixes.push_back({origin + prefix.url, prefix.space.empty() ? scope.space : prefix.space});
    }
    scope.own_prefixes.push_back({scope.base_url, scope.space});
    scope.own_prefixes.insert(scope.own_prefixes.end(), main.own_prefixes.begin(), main.own_prefixes.end());
    return scope;
}

// nginx has decoded %2F and merged slashes, but a code with slashes is one segment. So the segments are cut from the
// end of the URI as it was sent. Empty if a rewrite has made that another path.
std::vector<std::string> sent_segments(const ngx_http_request_t* r, std::string_view path) {
    constexpr std::size_t most_segments = 16;
    const std::string wanted = served_path(percent_encode(path, "/") + "/");
    const std::string_view target = view(r->unparsed_uri);
    const std::vector<std::string_view> sent = split(target.substr(0, target.find('?')), '/');
    std::vector<std::string> segments;
    std::string tail;
    for (auto segment = sent.rbegin(); segment != sent.rend() && segments.size() < most_segments; ++segment) {
        if (*segment == "." || *segment == "..") {
            break;
        }
        if (!segment->empty()) {
            segments.insert(segments.begin(), percent_decode(*segment));
            tail = concat(*segment, "/", tail);
        }
        if (served_path(tail) == wanted) {
            return segments;
        }
    }
    return {};
}

std::vector<std::string> segments_of(const ngx_http_request_t* r, std::string_view path) {
    std::vector<std::string> segments =
        contains(view(r->unparsed_uri), "%") ? sent_segments(r, path) : std::vector<std::string>();
    if (segments.empty()) {
        const std::vector<std::string_view> plain = split(path, '/');
        segments.assign(plain.begin(), plain.end() - (plain.back().empty() ? 1 : 0));
    }
    return segments;
}

}  // namespace

std::string_view namespace_of(ngx_http_request_t* r, const LocationConf& conf) {
    if (conf.space == nullptr) {
        return "default";
    }
    const std::string_view space = evaluate(r, conf.space);
    return is_namespace(space) ? space : std::string_view();
}

std::string_view path_after_prefix(const ngx_http_request_t* r, const LocationConf& conf) {
    std::string_view path = view(r->uri);
    if (path.starts_with(conf.handler.prefix)) {
        path.remove_prefix(conf.handler.prefix.size());
    }
    return path.substr(path.starts_with('/') ? 1 : 0);
}

std::string_view client_address_of(const ngx_http_request_t* r) {
    const sockaddr* peer = r->connection->sockaddr;
    if (peer->sa_family == AF_INET) {
        return {reinterpret_cast<const char*>(&reinterpret_cast<const sockaddr_in*>(peer)->sin_addr), 4};
    }
    if (peer->sa_family != AF_INET6) {
        return {};
    }
    const in6_addr* address = &reinterpret_cast<const sockaddr_in6*>(peer)->sin6_addr;
    return std::string_view(reinterpret_cast<const char*>(address), 16).substr(IN6_IS_ADDR_V4MAPPED(address) ? 12 : 0);
}

std::optional<std::string_view> limit_key_of(ngx_http_request_t* r, const LocationConf& conf, std::size_t index) {
    ngx_http_complex_value_t* key = conf.limits.keys.at(index);
    return key != nullptr ? std::optional(evaluate(r, key)) : std::nullopt;
}

Credentials credentials_of(const ngx_http_request_t* r) {
    Credentials credentials;
    for_each_header(r, [&](std::string_view name, std::string_view value) { credentials.read_header(name, value); });
    return credentials;
}

std::string request_id(ngx_http_request_t* r) {
    const std::vector<std::string_view> trace = split(request_header(r, "traceparent"), '-');
    if (trace.size() >= 4 && trace[1].size() == 32 && from_hex(trace[1]) &&
        trace[1].find_first_not_of('0') != std::string_view::npos) {
        return std::string(trace[1]);
    }
    const std::string_view given = request_header(r, "x-request-id");
    if (!given.empty() && given.size() <= 200 && percent_encode(given, ":=+/@;") == given) {
        return std::string(given);
    }
    return std::string(variable(r, "request_id"));
}

Request read_request(ngx_http_request_t* r) {
    const LocationConf& conf = location_conf(r);
    Request request;
    request.method = view(r->method_name);
    request.prefix = conf.handler.prefix;
    request.path = segments_of(r, path_after_prefix(r, conf));
    request.query = view(r->args);
    for_each_header(r, [&](std::string_view name, std::string_view value) {
        request.headers.push_back({std::string(name), std::string(value)});
    });
    request.client = view(r->connection->addr_text);
    request.origin = origin_of(r);
    request.id = request_id(r);
    request.scope = scope_of(r, conf, request.origin);
    if (const UserValues& user = conf.user; user.name != nullptr && conf.handler.protocol != nullptr) {
        request.vouched = read_vouched_user(evaluate(r, user.name), evaluate(r, user.admin), evaluate(r, user.teams));
    }
    return request;
}

std::string read_body(const ngx_http_request_t* r) {
    std::string body;
    for (const ngx_chain_t* link = r->request_body != nullptr ? r->request_body->bufs : nullptr; link != nullptr;
         link = link->next) {
        const ngx_buf_t* buffer = link->buf;
        if (!buffer->in_file) {
            body.append(buffer->pos, buffer->last);
            continue;
        }
        const auto size = static_cast<std::size_t>(buffer->file_last - buffer->file_pos);
        body.resize(body.size() + size);
        if (ngx_read_file(buffer->file, reinterpret_cast<u_char*>(body.data() + body.size() - size), size,
                          buffer->file_pos) != static_cast<ssize_t>(size)) {
            throw std::runtime_error("cannot read the request body from its temporary file");
        }
    }
    return body;
}

}  // namespace shortlink
