// shortlink_dashboard: static files only. All that the dashboard shows comes from the API.
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "dashboard/site.hpp"
#include "nginx/handlers/handlers.hpp"
#include "nginx/http/error_page.hpp"
#include "nginx/http/request.hpp"
#include "nginx/http/response.hpp"

namespace shortlink {

ngx_int_t serve_dashboard(ngx_http_request_t* r) {
    if ((r->method & (NGX_HTTP_GET | NGX_HTTP_HEAD)) == 0) {
        add_header(r, "Allow", "GET, HEAD");
        return send_error_page(r, {Error::method_not_allowed, "the dashboard takes GET and HEAD"});
    }
    const LocationConf& conf = location_conf(r);
    const std::string_view path = path_after_prefix(r, conf);
    if (const std::string_view uri = view(r->uri); path.empty() && !uri.ends_with('/')) {
        // The page names its files relative to a folder.
        const std::string folder = concat("./", percent_encode(uri.substr(uri.rfind('/') + 1)), "/");
        return send_response(r, {NGX_HTTP_MOVED_TEMPORARILY, "text/plain", "", {{"Location", folder}}});
    }
    const auto& server = *static_cast<ServerConf*>(ngx_http_get_module_srv_conf(r, ngx_http_shortlink_module));
    const SiteSettings settings{conf.handler.api_prefix, server.has_single_sign_on, way_back(view(r->args))};
    if (!settings.next.empty() && !evaluate(r, conf.user.name).empty()) {
        return send_response(r, {NGX_HTTP_MOVED_TEMPORARILY, "text/plain", "", {{"Location", settings.next}}});
    }
    std::optional<SiteFile> file = find_site_file(path, settings);
    if (!file) {
        return send_error_page(r, {Error::not_found, "the dashboard has no such file"});
    }
    return send_response(r, {NGX_HTTP_OK,
                             std::string(file->content_type),
                             std::move(file->body),
                             {{"Cache-Control", std::string(file->cache_control)},
                              {"Content-Security-Policy", std::string(site_policy)},
                              {"Referrer-Policy", "same-origin"}}});
}

}  // namespace shortlink
