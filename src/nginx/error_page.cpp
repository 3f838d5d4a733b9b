#include "nginx/error_page.hpp"

#include <algorithm>
#include <span>

#include "core/text.hpp"
#include "nginx/request.hpp"
#include "nginx/response.hpp"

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

}  // namespace

Response page_response(const ngx_http_request_t* r, int status, const VisitorPage& page) {
    return {status,
            "text/html; charset=utf-8",
            render_page(page, page_language(request_header(r, "accept-language"))),
            {{"Content-Security-Policy", visitor_page_policy()}}};
}

ngx_int_t send_error_page(ngx_http_request_t* r, const Problem& problem) {
    const std::string id = request_id(r);
    Response response = problem_response(problem, id);
    report_error(r, response, id);
    if (has_error_page(r, response.status)) {
        for (const auto& [name, value] : response.headers) {
            add_header(r, pool_text(r->pool, std::string_view(name)), pool_text(r->pool, std::string_view(value)));
        }
        return response.status;
    }
    if (!contains(request_header(r, "accept"), "json")) {
        Response page = page_response(r, response.status, problem_page(problem, id));
        page.headers.insert(page.headers.end(), response.headers.begin(), response.headers.end());
        return send_response(r, page);
    }
    return send_response(r, response);
}

}  // namespace shortlink
