// Makes the table of configured links from shortlink_link and shortlink_link_file, with the checks of the API and the
// readers of an import. While nginx reads its configuration.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <variant>

#include "core/configured/configured_links.hpp"
#include "core/net/form.hpp"
#include "transfer/text/read_options.hpp"

namespace shortlink {

// One directive.
struct LinkSource {
    std::string path;   // Of the file of links, or of the file that holds the directive.
    std::int64_t line;  // Of the directive.
    std::variant<Form, ReadOptions> content;
};

struct SourceRules {
    Policy policy{};
    std::set<std::string> own_prefixes{};  // URLs and paths under which these links redirect.
    bool has_store = false;
};

struct SourceReport {
    // Each names its file, and its line if it has one.
    std::function<void(const std::string&)> note;
    std::function<void(const std::string&)> fault;
};

// Fills and indexes `links`, whose outer levels are complete. False after a fault. It reads on after one, so that
// several can be mended together.
bool read_link_sources(std::span<const LinkSource> sources, const SourceRules& rules,
                       const std::shared_ptr<ConfiguredLinks>& links, const SourceReport& report);

}  // namespace shortlink
