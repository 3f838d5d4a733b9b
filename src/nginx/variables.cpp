#include "nginx/variables.hpp"

#include "nginx/boundary.hpp"
#include "nginx/visit.hpp"

namespace shortlink {
namespace {

struct Variable {
    std::string_view name;
    std::string_view (*read)(const Visit&);
};

constexpr std::array all_variables{
    Variable{"shortlink_code", [](const Visit& visit) { return code_of(visit.key); }},
    Variable{"shortlink_target", [](const Visit& visit) { return visit.target; }},
    Variable{"shortlink_source",
             [](const Visit& visit) { return source_names.at(static_cast<std::size_t>(visit.source)); }},
    Variable{"shortlink_result",
             [](const Visit& visit) { return outcome_names.at(static_cast<std::size_t>(visit.outcome)); }},
    Variable{"shortlink_campaign", [](const Visit& visit) { return visit.record.campaign; }},
    Variable{"shortlink_channel", channel_of},
};

ngx_int_t get_variable(ngx_http_request_t* r, ngx_http_variable_value_t* value, uintptr_t index) noexcept {
    return guarded<ngx_int_t>(r->connection->log, NGX_ERROR, [&] {
        const Visit* visit = find_visit(r);
        const ngx_str_t text = to_ngx(visit != nullptr ? all_variables.at(index).read(*visit) : "");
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
