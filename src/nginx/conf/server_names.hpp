// How well a server's names fit a host. Made while nginx merges its configuration; then any thread.
#pragma once

#include <compare>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "nginx/base/ngx.hpp"

namespace shortlink {

// nginx chooses the first server with the greatest fit.
struct HostFit {
    enum class Kind { none, expression, wild_end, wild_start, exact };

    Kind kind = Kind::none;
    std::size_t length = 0;  // Of what a wildcard leaves fixed.

    auto operator<=>(const HostFit&) const = default;
};

// A copy, since nginx frees its own list once it has read the configuration.
class ServerNames {
public:
    explicit ServerNames(const ngx_http_core_srv_conf_t& server);

    // `host` is in lower case.
    HostFit fit(std::string_view host) const;

private:
    std::vector<std::string> names_;
#if (NGX_PCRE)
    std::vector<const ngx_http_regex_t*> expressions_;
#endif
};

}  // namespace shortlink
