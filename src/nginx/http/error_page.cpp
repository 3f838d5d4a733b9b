#include "nginx/http/error_page.hpp"

#include <algorithm>
#include <span>

#include "api/http/accept.hpp"
#include "core/text/text.hpp"
#include "dashboard/site.hpp"
#include "dashboard/visitor_page.hpp"
#include "nginx/http/cache_control.hpp"
#include "nginx/http/request.hpp"
#include "nginx/http/response.hpp"

namespace shortlink {
namespace {

bool has_error_page(const ngx_http_request_t* r, int status) {
    const ngx_array_t* pages = core_location(r).error_pages;
    if (pages == nullptr || r->error_page) {
        return false;
    }
    const std::span list(static_cast<const ngx_http_err_page_t*>(pages->elts), pages->nelts);
    return std::any_of(list.begin(), list.end(),
                       [&](const ngx_http_err_page_t& page) { return page.status == status; });
}

Response page_response(const ngx_http_request_t* r, int status, const VisitorPage& page) {
    return {status,
            "text/html; charset=utf-8",
            render_page(page, page_language(request_header(r, "accept-language"))),
            {{"Content-Security-Policy", visitor_page_policy()}}};
}

}  // namespace

Response interstitial_response(const ngx_http_request_t* r, const Interstitial& page) {
    if (page.kind == Interstitial::Kind::preview || page.kind == Interstitial::Kind::confirm) {
        return page_response(r, NGX_HTTP_OK, button_page(read_card(page.card)));
    }
    if (page.kind == Interstitial::Kind::too_many_passwords) {
        Response form = page_response(r, NGX_HTTP_TOO_MANY_REQUESTS, password_page(PasswordTry::too_many));
        form.headers.push_back({"Retry-After", concat(page.retry_after.count())});
        return form;
    }
    const PasswordTry last_try =
        page.kind == Interstitial::Kind::wrong_password ? PasswordTry::wrong : PasswordTry::none;
    Response form = page_response(r, NGX_HTTP_UNAUTHORIZED, password_page(last_try));
    // A 401 must name a scheme. Browsers show the page for one that they do not know.
    form.headers.push_back({"WWW-Authenticate", "Form"});
    return form;
}

ngx_int_t send_error_page(ngx_http_request_t* r, const Problem& problem) {
    const std::string id = request_id(r);
    Response response = problem_response(problem, id);
    report_error(r, response, id);
    if (has_error_page(r, response.status)) {
        for (const auto& [name, value] : response.headers) {
            add_header(r, pool_text(r->pool, std::string_view(name)), pool_text(r->pool, std::string_view(value)));
        }
        mark_refusal(r);
        return response.status;
    }
    if (!accepts_json(request_header(r, "accept"))) {
        VisitorPage words = problem_page(problem, id);
        const auto& server = *static_cast<ServerConf*>(ngx_http_get_module_srv_conf(r, ngx_http_shortlink_module));
        // No form can replace the name that single sign-on gives.
        if (!server.dashboard.empty() && evaluate(r, location_conf(r).user.name).empty()) {
            words.sign_in_url = sign_in_url(server.dashboard, view(r->unparsed_uri));
        }
        Response page = page_response(r, response.status, words);
        page.headers.insert(page.headers.end(), response.headers.begin(), response.headers.end());
        return send_response(r, page);
    }
    return send_response(r, response);
}

}  // namespace shortlink
