#include "nginx/conf/location_match.hpp"

#include <algorithm>
#include <memory>

namespace shortlink {
namespace {

struct LocationMatch {
    const ngx_http_core_loc_conf_t* location;
    bool is_final = false;  // No regular expression of an outer level can take over.
};

// Each node of the tree names what it adds to the name of the prefix above it.
LocationMatch match_by_name(const ngx_http_core_loc_conf_t& level, std::string_view rest) {
    LocationMatch best{&level};
    for (ngx_http_location_tree_node_t* node = level.static_locations; node != nullptr;) {
        const std::size_t size = node->len;
        const ngx_int_t order = ngx_filename_cmp(to_ngx(rest).data, node->name, std::min(size, rest.size()));
        const ngx_http_core_loc_conf_t* named = node->exact != nullptr ? node->exact : node->inclusive;
        if (order == 0 && rest.size() == size) {
            return {named, node->exact != nullptr};
        }
        if (order == 0 && rest.size() > size && node->inclusive != nullptr) {
            best = {node->inclusive};
            rest.remove_prefix(size);
            node = node->tree;
            continue;
        }
        // A location such as /app/ with proxy_pass also answers /app, with a redirect.
        if (order == 0 && rest.size() + 1 == size && node->auto_redirect != 0) {
            best = {named, true};
        }
        node = order < 0 || (order == 0 && rest.size() < size) ? node->left : node->right;
    }
    return best;
}

LocationMatch match_within(const ngx_http_core_loc_conf_t& level, std::string_view path) {
    const LocationMatch by_name = match_by_name(level, path);
    const bool is_prefix = by_name.location != &level && !by_name.is_final;
    const LocationMatch inner = is_prefix ? match_within(*by_name.location, path) : by_name;
#if (NGX_PCRE)
    if (!inner.is_final && !(is_prefix && by_name.location->noregex)) {
        for (ngx_http_core_loc_conf_t** each = level.regex_locations; each != nullptr && *each != nullptr; ++each) {
            if (matches_expression(*(*each)->regex, path)) {
                return {match_within(**each, path).location, true};
            }
        }
    }
#endif
    return inner;
}

}  // namespace

#if (NGX_PCRE2)
// nginx's own function keeps its state in globals, and the expression's own allocator works only on the event loop.
bool matches_expression(const ngx_http_regex_t& expression, std::string_view path) {
    const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> data(
        checked(pcre2_match_data_create(1, nullptr)), pcre2_match_data_free);
    const std::unique_ptr<pcre2_match_context, decltype(&pcre2_match_context_free)> context(
        checked(pcre2_match_context_create(nullptr)), pcre2_match_context_free);
    return pcre2_match(expression.regex, to_ngx(path).data, path.size(), 0, 0, data.get(), context.get()) >= 0;
}
#elif (NGX_PCRE)
bool matches_expression(const ngx_http_regex_t& expression, std::string_view path) {
    ngx_str_t text = to_ngx(path);
    return ngx_regex_exec(expression.regex, &text, nullptr, 0) >= 0;
}
#endif

const ngx_http_core_loc_conf_t& location_for(const ngx_http_core_srv_conf_t& server, std::string_view path) {
    const void* level = server.ctx->loc_conf[ngx_http_core_module.ctx_index];
    return *match_within(*static_cast<const ngx_http_core_loc_conf_t*>(level), path).location;
}

}  // namespace shortlink
