#include "nginx/visit/phase_handlers.hpp"

#include "nginx/base/boundary.hpp"
#include "nginx/visit/redirect_handler.hpp"
#include "service/visit/link_search.hpp"

namespace shortlink {
namespace {

// What the visitor asked for, before any `rewrite`. It is the module's context, so a subrequest has none, and an
// internal redirect clears it.
struct AskedAddress {
    ngx_str_t path;
    ngx_str_t query;
};

ngx_int_t note_asked_address(ngx_http_request_t* r) {
    ngx_http_set_ctx(r, &pool_new<AskedAddress>(r->pool, AskedAddress{r->uri, r->args}), ngx_http_shortlink_module);
    return NGX_DECLINED;
}

ngx_int_t try_link(ngx_http_request_t* r) {
    const LocationConf& conf = location_conf(r);
    if (!conf.tried.is_on || conf.handler.serve != nullptr || r != r->main) {
        return NGX_DECLINED;
    }
    const auto* asked = static_cast<AskedAddress*>(ngx_http_get_module_ctx(r, ngx_http_shortlink_module));
    if (asked == nullptr && !conf.tried.follows_redirects) {
        return NGX_DECLINED;
    }
    const AskedAddress address = asked != nullptr ? *asked : AskedAddress{r->uri, r->args};
    const std::string_view path = view(address.path);
    const std::string_view code =
        conf.tried.code != nullptr ? code_from(r, conf.tried.code) : path.substr(path.starts_with('/') ? 1 : 0);
    const std::string_view space = namespace_of(r, conf);
    CandidateKeys keys(space, code, view(address.query), tidying_charset(*conf.policy, VisitMode::attempt));
    if (space.empty() || !may_reach_link(keys, *conf.policy, conf.links.get(), visit_context())) {
        return NGX_DECLINED;
    }
    NginxVisit& request = NginxVisit::begin(r, VisitMode::attempt, code);
    request.query = view(address.query);
    return go_on(request);
}

// A server's directive runs again in the location, and both run again after an internal redirect.
bool repeats_lookup(ngx_http_request_t* r, const LocationConf& conf, std::string_view code) {
    NginxVisit* earlier = find_visit(r);
    if (earlier == nullptr || earlier->conf.lookup != conf.lookup) {
        return false;
    }
    const bool has_same_links = earlier->conf.links == conf.links && earlier->conf.space == conf.space;
    return has_same_links &&
           (earlier->visit.has_link || (earlier->code() == code && earlier->conf.policy == conf.policy));
}

ngx_int_t look_up_link(ngx_http_request_t* r) {
    const LocationConf& conf = location_conf(r);
    if (conf.lookup == nullptr) {
        return NGX_DECLINED;
    }
    const std::string_view code = code_from(r, conf.lookup);
    const bool names_nothing = code.empty() && evaluate(r, conf.lookup).empty();
    if (names_nothing || repeats_lookup(r, conf, code)) {
        return NGX_DECLINED;
    }
    return go_on(NginxVisit::begin(r, VisitMode::look_up, code));
}

// `Step` returns NGX_DECLINED, or what a content handler returns.
template <ngx_int_t (*Step)(ngx_http_request_t*)>
ngx_int_t as_phase_handler(ngx_http_request_t* r) noexcept {
    const ngx_int_t status = guarded_step(r, [&] { return Step(r); });
    if (status == NGX_DECLINED) {
        return NGX_DECLINED;
    }
    ngx_http_finalize_request(r, status);
    return NGX_DONE;
}

// It runs before the handlers of nginx's own modules in that phase.
void add_phase_handler(ngx_conf_t* cf, ngx_http_phases phase, ngx_http_handler_pt handler) {
    auto* core = static_cast<ngx_http_core_main_conf_t*>(ngx_http_conf_get_module_main_conf(cf, ngx_http_core_module));
    *static_cast<ngx_http_handler_pt*>(checked(ngx_array_push(&core->phases[phase].handlers))) = handler;
}

}  // namespace

void add_phase_handlers(ngx_conf_t* cf) {
    if (main_conf(cf).settings.copy.is_tried) {
        add_phase_handler(cf, NGX_HTTP_POST_READ_PHASE, as_phase_handler<note_asked_address>);
        add_phase_handler(cf, NGX_HTTP_PRECONTENT_PHASE, as_phase_handler<try_link>);
    }
    if (main_conf(cf).has_lookups) {
        add_phase_handler(cf, NGX_HTTP_SERVER_REWRITE_PHASE, as_phase_handler<look_up_link>);
        add_phase_handler(cf, NGX_HTTP_REWRITE_PHASE, as_phase_handler<look_up_link>);
    }
}

}  // namespace shortlink
