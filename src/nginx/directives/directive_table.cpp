#include "nginx/directives/directive_table.hpp"

#include <array>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "nginx/directives/arguments.hpp"
#include "nginx/directives/edge_directives.hpp"
#include "nginx/directives/link_directives.hpp"
#include "nginx/directives/location_directives.hpp"
#include "nginx/directives/main_directives.hpp"

namespace shortlink {
namespace {

bool may_repeat(std::string_view name) {
    return name == "shortlink_limit" || name == "shortlink_link" || name == "shortlink_link_file" ||
           name == "shortlink_domain";
}

template <typename Conf, void (*Read)(ngx_conf_t*, Conf&)>
char* run_directive(ngx_conf_t* cf, ngx_command_t* command, void* data) noexcept {
    try {
        auto& conf = *static_cast<Conf*>(data);
        const std::string name(view(command->name));
        if (!conf.directives.insert(name).second && !may_repeat(name)) {
            throw ConfigError(concat(quote(name), " directive is duplicate; keep one"));
        }
        Read(cf, conf);
        return NGX_CONF_OK;
    } catch (const std::exception& error) {
        ngx_conf_log_error(NGX_LOG_EMERG, cf, 0, "%s", error.what());
        return static_cast<char*>(NGX_CONF_ERROR);
    }
}

template <void (*Read)(ngx_conf_t*, MainConf&)>
ngx_command_t in_http(std::string_view name, ngx_uint_t arguments = NGX_CONF_TAKE1) {
    return {to_ngx(name), NGX_HTTP_MAIN_CONF | arguments, run_directive<MainConf, Read>, NGX_HTTP_MAIN_CONF_OFFSET, 0,
            nullptr};
}

template <void (*Read)(ngx_conf_t*, LocationConf&)>
ngx_command_t in_location(std::string_view name, ngx_uint_t arguments = NGX_CONF_NOARGS) {
    return {to_ngx(name), NGX_HTTP_LOC_CONF | arguments, run_directive<LocationConf, Read>, NGX_HTTP_LOC_CONF_OFFSET, 0,
            nullptr};
}

template <void (*Read)(ngx_conf_t*, LocationConf&)>
ngx_command_t inherited(std::string_view name, ngx_uint_t arguments = NGX_CONF_TAKE1) {
    return in_location<Read>(name, NGX_HTTP_MAIN_CONF | NGX_HTTP_SRV_CONF | arguments);
}

}  // namespace

ngx_command_t* directive_table() {
    static std::array table{
        in_http<directive::sqlite>("shortlink_sqlite"),
        in_http<directive::mysql>("shortlink_mysql", NGX_CONF_1MORE),
        in_http<directive::origin>("shortlink_origin", NGX_CONF_1MORE),
        in_http<directive::node_name>("shortlink_node_name"),
        in_http<directive::redis>("shortlink_redis", NGX_CONF_1MORE),
        in_http<directive::zone>("shortlink_zone"),
        in_http<directive::bloom>("shortlink_bloom", NGX_CONF_TAKE12),
        in_http<directive::copy>("shortlink_copy", NGX_CONF_TAKE12),
        in_http<directive::state_path>("shortlink_state_path", NGX_CONF_TAKE12),
        in_http<directive::admin_key_file>("shortlink_admin_key_file"),
        in_http<directive::poll_interval>("shortlink_poll_interval"),
        in_http<directive::stale>("shortlink_stale"),
        in_http<directive::purge>("shortlink_purge", NGX_CONF_ANY),

        in_location<directive::redirect>("shortlink", NGX_CONF_NOARGS | NGX_CONF_TAKE1),
        in_location<directive::create>("shortlink_create"),
        in_location<directive::api>("shortlink_api", NGX_CONF_NOARGS | NGX_CONF_TAKE1),
        in_location<directive::dashboard>("shortlink_dashboard", NGX_CONF_TAKE1),
        in_location<directive::edges>("shortlink_serve_edges", NGX_CONF_TAKE12),
        in_location<directive::metrics>("shortlink_metrics"),
        in_location<directive::health>("shortlink_health"),

        inherited<directive::link>("shortlink_link", NGX_CONF_2MORE),
        inherited<directive::link_file>("shortlink_link_file", NGX_CONF_1MORE),
        inherited<directive::try_link>("shortlink_try", NGX_CONF_NOARGS | NGX_CONF_TAKE1),
        inherited<directive::lookup>("shortlink_lookup"),

        inherited<directive::base_url>("shortlink_base_url"),
        inherited<directive::space>("shortlink_namespace"),
        inherited<directive::domain>("shortlink_domain", NGX_CONF_TAKE2),
        inherited<directive::status>("shortlink_status"),
        inherited<directive::generator>("shortlink_generator"),
        inherited<directive::code_length>("shortlink_code_length"),
        inherited<directive::code_max_length>("shortlink_code_max_length"),
        inherited<directive::code_charset>("shortlink_code_charset"),
        inherited<directive::code_alphabet>("shortlink_code_alphabet"),
        inherited<directive::ignore_case>("shortlink_ignore_case"),
        inherited<directive::reserved>("shortlink_reserved", NGX_CONF_1MORE),
        inherited<directive::url_max_length>("shortlink_url_max_length"),
        inherited<directive::schemes>("shortlink_schemes", NGX_CONF_1MORE),
        inherited<directive::clicks>("shortlink_clicks", NGX_CONF_TAKE12),
        inherited<directive::country>("shortlink_country"),
        inherited<directive::viewer>("shortlink_viewer"),
        inherited<directive::user>("shortlink_user", NGX_CONF_TAKE123),
        inherited<directive::limit>("shortlink_limit", NGX_CONF_TAKE123),
        inherited<directive::anonymous>("shortlink_anonymous"),
        inherited<directive::unique_urls>("shortlink_unique_urls"),
        inherited<directive::shlink_images>("shortlink_shlink_images"),
        inherited<directive::cache_bypass>("shortlink_cache_bypass"),
        inherited<directive::cors>("shortlink_cors", NGX_CONF_1MORE),
        ngx_command_t{},
    };
    return table.data();
}

}  // namespace shortlink
