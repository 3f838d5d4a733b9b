#include "nginx/directives/link_levels.hpp"

#include <algorithm>

#include "core/base/crypto.hpp"

namespace shortlink {

struct LinkLevel {
    std::vector<LinkSource> sources;
    LinkLevel* outer = nullptr;
    SourceRules rules;
    std::shared_ptr<ConfiguredLinks> links;  // Null until the level is merged.
};

namespace {

void open_level(ngx_conf_t* cf, LocationConf& conf, const LocationConf* parent) {
    LinkLevel& level = *conf.link_level;
    level.outer = parent != nullptr ? parent->link_level : nullptr;
    level.rules = {.policy = *conf.policy, .has_store = main_conf(cf).settings.has_origin()};
    level.rules.policy.reserved.clear();
    level.links = std::make_shared<ConfiguredLinks>(parent != nullptr ? parent->links : nullptr);
    conf.links = level.links;
    main_conf(cf).link_levels.push_back(&level);
}

// A link is sound if any location that sees it could serve it.
void widen_rules(Policy& rules, const Policy& inner) {
    if (inner.charset == Charset::path || rules.charset == Charset::base62) {
        rules.charset = inner.charset;
    }
    rules.ignore_case = rules.ignore_case || inner.ignore_case;
    rules.code_max_length = std::max(rules.code_max_length, inner.code_max_length);
    rules.url_max_length = std::max(rules.url_max_length, inner.url_max_length);
    for (const std::string& scheme : inner.schemes) {
        if (std::ranges::find(rules.schemes, scheme) == rules.schemes.end()) {
            rules.schemes.push_back(scheme);
        }
    }
}

}  // namespace

void add_link_source(ngx_conf_t* cf, LocationConf& conf, LinkSource source) {
    if (conf.link_level == nullptr) {
        conf.link_level = &pool_new<LinkLevel>(cf->pool);
    }
    conf.link_level->sources.push_back(std::move(source));
    main_conf(cf).has_links = true;
}

void inherit_links(ngx_conf_t* cf, LocationConf& parent, LocationConf& conf) {
    // nginx never merges the http level itself.
    if (parent.link_level != nullptr && !parent.links) {
        open_level(cf, parent, nullptr);
    }
    if (conf.link_level != nullptr) {
        open_level(cf, conf, &parent);
    } else {
        conf.link_level = parent.link_level;
        conf.links = parent.links;
    }
    for (LinkLevel* level = conf.link_level; level != nullptr; level = level->outer) {
        widen_rules(level->rules.policy, *conf.policy);
    }
}

void note_prefix_of_links(const LocationConf& conf, const std::string& prefix) {
    for (LinkLevel* level = conf.link_level; level != nullptr; level = level->outer) {
        level->rules.own_prefixes.insert(prefix);
    }
}

bool read_configured_links(ngx_conf_t* cf) {
    const auto logger = [cf](ngx_uint_t severity) {
        return
            [cf, severity](const std::string& message) { ngx_log_error(severity, cf->log, 0, "%s", message.c_str()); };
    };
    start_crypto();
    const SourceReport report{logger(NGX_LOG_WARN), logger(NGX_LOG_EMERG)};
    // An outer level was merged before those inside it.
    return std::ranges::all_of(main_conf(cf).link_levels, [&](LinkLevel* level) {
        const std::vector<LinkSource> sources = std::move(level->sources);
        return read_link_sources(sources, level->rules, level->links, report);
    });
}

}  // namespace shortlink
