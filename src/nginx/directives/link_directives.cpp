#include "nginx/directives/link_directives.hpp"

#include <algorithm>
#include <span>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "nginx/directives/arguments.hpp"
#include "nginx/directives/link_levels.hpp"

namespace shortlink::directive {
namespace {

bool seems_to_hold_variable(std::string_view text) {
    const auto starts_name = [](char a, char b) { return a == '$' && (is_letter(b) || b == '{'); };
    return std::ranges::adjacent_find(text, starts_name) != text.end();
}

std::int64_t line_of(const ngx_conf_t* cf) { return static_cast<std::int64_t>(cf->conf_file->line); }

void note_need_of_node(ngx_conf_t* cf) {
    if (main_conf(cf).first_handler.empty()) {
        main_conf(cf).first_handler = directive_name(cf);
    }
}

}  // namespace

void link(ngx_conf_t* cf, LocationConf& conf) {
    const Arguments arguments(cf);
    const std::vector<Argument>& words = arguments.plain();
    Form fields{{"code", words[0].text()}, {"url", words[1].text()}};
    for (const Argument& word : std::span(words).subspan(2)) {
        const std::string text = word.text();
        const std::size_t equals = text.find('=');
        if (equals == std::string::npos) {
            word.refuse("write a field as name=value, such as redirect_status=301, or end the line above with \";\"");
        }
        fields.push_back({text.substr(0, equals), text.substr(equals + 1)});
    }
    if (seems_to_hold_variable(words[1].text())) {
        ngx_conf_log_error(NGX_LOG_WARN, cf, 0, "%s is taken as it stands, since a link holds no variables",
                           quote(words[1].text()).c_str());
    }
    add_link_source(cf, conf, {std::string(view(cf->conf_file->file.name)), line_of(cf), std::move(fields)});
}

void link_file(ngx_conf_t* cf, LocationConf& conf) {
    const Arguments arguments(cf);
    ReadOptions options;
    for (const Argument& word : std::span(arguments.plain()).subspan(1)) {
        const std::string text = word.text();
        const std::size_t equals = std::min(text.find('='), text.size());
        std::string name = text.substr(0, equals);
        std::ranges::replace(name, '-', '_');
        const std::string value = text.substr(std::min(equals + 1, text.size()));
        if (name == "partial") {
            options.partial = value.empty() || word.part(value).choice({"on", "true", "off", "false"}) < 2;
        } else if (std::ranges::count(read_option_names, name) == 0 || value.empty()) {
            word.refuse(concat("the options are ", join({read_option_names.begin(), read_option_names.end()}, "=, "),
                               "= and partial"));
        } else if (const Refusal refusal = options.set(name, value)) {
            word.refuse(refusal->detail);
        }
    }
    add_link_source(cf, conf, {arguments.first().readable_path(), line_of(cf), std::move(options)});
}

void try_link(ngx_conf_t* cf, LocationConf& conf) {
    const Arguments arguments(cf);
    conf.tried.is_on = arguments.plain().empty() || !arguments.first().is("off");
    if (!conf.tried.is_on) {
        return;
    }
    conf.tried.code = arguments.plain().empty() ? nullptr : arguments.first().with_variables();
    conf.tried.follows_redirects =
        cf->cmd_type == NGX_HTTP_LOC_CONF && (core_location(cf).named || conf.tried.code != nullptr);
    main_conf(cf).settings.copy.is_tried = true;
    note_need_of_node(cf);
}

void lookup(ngx_conf_t* cf, LocationConf& conf) {
    const Argument code = Arguments(cf).first();
    if (!code.is("off")) {
        conf.lookup = code.with_variables();
        main_conf(cf).has_lookups = true;
        note_need_of_node(cf);
    }
}

}  // namespace shortlink::directive
