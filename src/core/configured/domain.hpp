// A namespace that an API reaches, with the rules of the place that redirects for it. Read-only, so any thread.
#pragma once

#include <memory>
#include <string>

#include "core/configured/configured_links.hpp"
#include "core/settings/policy.hpp"

namespace shortlink {

struct Domain {
    std::string space;
    std::string base_url;
    std::shared_ptr<const Policy> policy{};
    ConfiguredTables configured{};
};

}  // namespace shortlink
