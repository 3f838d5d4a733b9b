#include "nginx/visit/variables.hpp"

#include "core/visitor/user_agent.hpp"
#include "nginx/base/boundary.hpp"
#include "nginx/visit/nginx_visit.hpp"
#include "service/visit/counting.hpp"

namespace shortlink {
namespace {

struct Variable {
    std::string_view name;
    std::string_view (*read)(const ngx_http_request_t*);
};

template <std::string_view (*Read)(const Visit&)>
std::string_view of_visit(const ngx_http_request_t* r) {
    const NginxVisit* request = find_visit(r);
    return request != nullptr ? Read(request->visit) : std::string_view();
}

std::string_view read_code(const Visit& visit) { return code_of(visit.key); }
std::string_view read_target(const Visit& visit) { return visit.target; }
std::string_view read_source(const Visit& visit) { return source_names.at(static_cast<std::size_t>(visit.source)); }
std::string_view read_result(const Visit& visit) { return outcome_names.at(static_cast<std::size_t>(visit.outcome)); }
std::string_view read_state(const Visit& visit) { return visit.availability ? name_of(*visit.availability) : ""; }
std::string_view read_campaign(const Visit& visit) { return visit.record.campaign; }

std::string_view read_bot(const ngx_http_request_t* r) {
    return r->headers_in.user_agent != nullptr && is_preview(view(r->headers_in.user_agent->value)) ? "1" : "";
}

constexpr std::array all_variables{
    Variable{"shortlink_code", of_visit<read_code>},     Variable{"shortlink_target", of_visit<read_target>},
    Variable{"shortlink_source", of_visit<read_source>}, Variable{"shortlink_result", of_visit<read_result>},
    Variable{"shortlink_state", of_visit<read_state>},   Variable{"shortlink_campaign", of_visit<read_campaign>},
    Variable{"shortlink_channel", of_visit<channel_of>}, Variable{"shortlink_bot", read_bot},
};

ngx_int_t get_variable(ngx_http_request_t* r, ngx_http_variable_value_t* value, uintptr_t index) noexcept {
    return guarded<ngx_int_t>(r->connection->log, NGX_ERROR, [&] {
        const ngx_str_t text = to_ngx(all_variables.at(index).read(r));
        *value = {};
        value->len = static_cast<unsigned>(text.len);
        value->data = text.data;
        value->valid = text.len > 0 ? 1 : 0;
        value->not_found = text.len > 0 ? 0 : 1;
        return NGX_OK;
    });
}

}  // namespace

ngx_int_t add_variables(ngx_conf_t* cf) noexcept {
    for (uintptr_t index = 0; index < all_variables.size(); ++index) {
        ngx_str_t name = to_ngx(all_variables[index].name);
        ngx_http_variable_t* variable = ngx_http_add_variable(cf, &name, NGX_HTTP_VAR_NOCACHEABLE);
        if (variable == nullptr) {
            return NGX_ERROR;
        }
        variable->get_handler = get_variable;
        variable->data = index;
    }
    return NGX_OK;
}

}  // namespace shortlink
