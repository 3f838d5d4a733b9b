// Every directive's name, context and number of arguments.
#include <array>

#include "core/text.hpp"
#include "nginx/arguments.hpp"
#include "nginx/location_directives.hpp"
#include "nginx/main_directives.hpp"

namespace shortlink {
namespace {

template <typename Conf, void (*Read)(ngx_conf_t*, Conf&)>
char* run_directive(ngx_conf_t* cf, ngx_command_t* command, void* data) noexcept {
    try {
        auto& conf = *static_cast<Conf*>(data);
        const std::string name(view(command->name));
        if (!conf.directives.insert(name).second && name != "shortlink_limit") {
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
        in_http<directive::redis>("shortlink_redis", NGX_CONF_1MORE),
        in_http<directive::zone>("shortlink_zone"),
        in_http<directive::bloom>("shortlink_bloom", NGX_CONF_TAKE12),
        in_http<directive::state_path>("shortlink_state_path", NGX_CONF_TAKE12),
        in_http<directive::admin_key_file>("shortlink_admin_key_file"),
        in_http<directive::poll_interval>("shortlink_poll_interval"),
        in_http<directive::stale>("shortlink_stale"),
        in_http<directive::purge>("shortlink_purge", NGX_CONF_ANY),

        in_location<directive::redirect>("shortlink", NGX_CONF_NOARGS | NGX_CONF_TAKE1),
        in_location<directive::create>("shortlink_create"),
        in_location<directive::api>("shortlink_api", NGX_CONF_NOARGS | NGX_CONF_TAKE1),
        in_location<directive::dashboard>("shortlink_dashboard", NGX_CONF_TAKE1),
        in_location<directive::metrics>("shortlink_metrics"),
        in_location<directive::health>("shortlink_health"),

        inherited<directive::base_url>("shortlink_base_url"),
        inherited<directive::space>("shortlink_namespace"),
        inherited<directive::status>("shortlink_status"),
        inherited<directive::generator>("shortlink_generator"),
        inherited<directive::code_length>("shortlink_code_length"),
        inherited<directive::code_max_length>("shortlink_code_max_length"),
        inherited<directive::code_charset>("shortlink_code_charset"),
        inherited<directive::ignore_case>("shortlink_ignore_case"),
        inherited<directive::reserved>("shortlink_reserved", NGX_CONF_1MORE),
        inherited<directive::url_max_length>("shortlink_url_max_length"),
        inherited<directive::schemes>("shortlink_schemes", NGX_CONF_1MORE),
        inherited<directive::clicks>("shortlink_clicks", NGX_CONF_TAKE12),
        inherited<directive::country>("shortlink_country"),
        inherited<directive::viewer>("shortlink_viewer"),
        inherited<directive::limit>("shortlink_limit", NGX_CONF_TAKE123),
        inherited<directive::anonymous>("shortlink_anonymous"),
        inherited<directive::cache_bypass>("shortlink_cache_bypass"),
        inherited<directive::cors>("shortlink_cors", NGX_CONF_1MORE),
        ngx_command_t{},
    };
    return table.data();
}

}  // namespace shortlink
