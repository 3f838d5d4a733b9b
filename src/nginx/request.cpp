#include "nginx/request.hpp"

#include <algorithm>
#include <array>

#include "core/code.hpp"
#include "core/text.hpp"
#include "core/url.hpp"

namespace shortlink {
namespace {

std::string origin_of(ngx_http_request_t* r) {
    std::string host(r->headers_in.host != nullptr ? view(r->headers_in.host->value) : view(r->headers_in.server));
    if (host.empty()) {
        std::array<u_char, NGX_SOCKADDR_STRLEN> buffer{};
        ngx_str_t local{buffer.size(), buffer.data()};
        ngx_connection_local_sockaddr(r->connection, &local, 1);
        host = view(local);
    }
    static constexpr std::string_view scheme_name = "scheme";
    ngx_str_t name = to_ngx(scheme_name);
    const ngx_http_variable_value_t* scheme =
        checked(ngx_http_get_variable(r, &name, ngx_hash_key(name.data, name.len)));
    return concat(view({scheme->len, scheme->data}), "://", percent_encode(host, ":[]"));
}

Scope scope_of(ngx_http_request_t* r, const LocationConf& conf, const std::string& origin) {
    const auto& prefixes =
        static_cast<ServerConf*>(ngx_http_get_module_srv_conf(r, ngx_http_shortlink_module))->redirect_prefixes;
    const auto& known =
        static_cast<MainConf*>(ngx_http_get_module_main_conf(r, ngx_http_shortlink_module))->own_prefixes;
    Scope scope{conf.policy, std::string(namespace_of(r, conf)), {}, {known.begin(), known.end()}};
    if (const std::string_view base = evaluate(r, conf.base_url); !base.empty()) {
        scope.base_url = as_base_url(base);
    } else {
        const bool at_root = prefixes.empty() || std::find(prefixes.begin(), prefixes.end(), "/") != prefixes.end();
        scope.base_url = origin + (at_root ? "/" : percent_encode(prefixes.front(), "/"));
    }
    if (!known.contains(scope.base_url)) {
        scope.own_prefixes.push_back(scope.base_url);
    }
    for (const std::string& prefix : prefixes) {
        scope.own_prefixes.push_back(origin + prefix);
    }
    return scope;
}

// nginx has decoded %2F into a slash, but a code with a slash is one segment. So the segments are cut from the
// end of the URI as it was sent, unless a rewrite has made that another path.
std::vector<std::string> segments_of(const ngx_http_request_t* r, std::string_view path) {
    const std::string_view target = view(r->unparsed_uri);
    const std::vector<std::string_view> sent = split(target.substr(0, target.find('?')), '/');
    std::vector<std::string> segments;
    std::size_t size = 0;
    for (auto segment = sent.rbegin(); segment != sent.rend() && size <= path.size(); ++segment) {
        size += segments.emplace_back(percent_decode(*segment)).size() + 1;
    }
    std::reverse(segments.begin(), segments.end());
    if (join(segments, "/") != path) {
        const std::vector<std::string_view> plain = split(path, '/');
        segments.assign(plain.begin(), plain.end());
    }
    if (segments.back().empty()) {
        segments.pop_back();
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

std::string request_id(const ngx_http_request_t* r) {
    const std::vector<std::string_view> trace = split(request_header(r, "traceparent"), '-');
    if (trace.size() >= 4 && trace[1].size() == 32 && from_hex(trace[1]) &&
        trace[1].find_first_not_of('0') != std::string_view::npos) {
        return std::string(trace[1]);
    }
    const std::string_view given = request_header(r, "x-request-id");
    if (!given.empty() && given.size() <= 200 && percent_encode(given, ":=+/@;") == given) {
        return std::string(given);
    }
    std::string bytes;
    for (int i = 0; i < 8; ++i) {
        const long bits = ngx_random();
        bytes += {static_cast<char>(bits), static_cast<char>(bits >> 8)};
    }
    return to_hex(bytes);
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
