#include "nginx/conf/server_names.hpp"

#include <algorithm>
#include <span>

#include "nginx/conf/location_match.hpp"

namespace shortlink {
namespace {

HostFit fit_of_name(std::string_view name, std::string_view host) {
    if (name == host) {
        return {HostFit::Kind::exact};
    }
    // .example.com stands for both *.example.com and example.com.
    const std::string_view end = name.substr(name.starts_with('*') ? 1 : 0);
    if (end.starts_with('.') && (host.ends_with(end) || host == name.substr(1))) {
        return {HostFit::Kind::wild_start, end.size()};
    }
    if (name.ends_with(".*") && host.starts_with(name.substr(0, name.size() - 1))) {
        return {HostFit::Kind::wild_end, name.size() - 1};
    }
    return {};
}

}  // namespace

ServerNames::ServerNames(const ngx_http_core_srv_conf_t& server) {
    for (const ngx_http_server_name_t& entry :
         std::span(static_cast<ngx_http_server_name_t*>(server.server_names.elts), server.server_names.nelts)) {
#if (NGX_PCRE)
        if (entry.regex != nullptr) {
            expressions_.push_back(entry.regex);
            continue;
        }
#endif
        names_.emplace_back(view(entry.name));
    }
}

HostFit ServerNames::fit(std::string_view host) const {
    HostFit best;
    for (const std::string& name : names_) {
        best = std::max(best, fit_of_name(name, host));
    }
#if (NGX_PCRE)
    const auto matches = [&](const ngx_http_regex_t* expression) { return matches_expression(*expression, host); };
    if (best.kind == HostFit::Kind::none && std::ranges::any_of(expressions_, matches)) {
        return {HostFit::Kind::expression};
    }
#endif
    return best;
}

}  // namespace shortlink
