// A visit, and nginx's request behind the VisitRequest interface. Lives in the request's pool; event loop only.
#pragma once

#include "nginx/conf/conf.hpp"
#include "nginx/http/request.hpp"
#include "service/visit/shlink_images.hpp"
#include "service/visit/visit.hpp"

namespace shortlink {

class NginxVisit final : public VisitRequest {
public:
    // `code` is as code() returns it.
    static NginxVisit& begin(ngx_http_request_t* r, VisitMode mode, std::string_view code);

    std::string_view space() override;
    [[gnu::hot]] std::string_view code() override { return code_; }
    std::string_view setting(Setting name) override;
    std::optional<std::string_view> limit_key(std::size_t index) override { return limit_key_of(r, conf, index); }
    std::string_view header(std::string_view name) override;
    bool is_prefetch() override;
    std::string_view parameter(std::string_view name) override;
    std::string_view api_key() override { return credentials_of(r).key(); }
    std::int64_t body_size() override { return r->headers_in.content_length_n; }
    std::string body() override { return read_body(r); }

    ngx_http_request_t* const r;
    const LocationConf& conf;  // Of the place where it began.
    Visit visit{*this};
    std::optional<Image> image;            // What is asked for in place of the redirect.
    bool was_no_link = false;              // shortlink_try has let the request go on, and the visit is forgotten.
    std::optional<Instant> patience_ends;  // For all the lookups by which shortlink_try may hold up a site's page.

private:
    NginxVisit(ngx_http_request_t* request, std::string_view code);

    [[gnu::hot]] char* allocate(std::size_t size) override {
        return static_cast<char*>(checked(ngx_pnalloc(r->pool, size)));
    }

    std::string_view code_;
};

// The code that a directive's CODE yields.
std::string_view code_from(ngx_http_request_t* r, ngx_http_complex_value_t* value);

// The request's latest visit, also after an internal redirect. A subrequest without one has its main request's.
NginxVisit* find_visit(const ngx_http_request_t* r);

// Whether shortlink_lookup has already counted a click on this link, for any part of the same request.
bool is_counted_already(const NginxVisit& request);

}  // namespace shortlink
