#include "cli/commands/link_options.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/base/output.hpp"
#include "core/fields/link_fields.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink::cli {
namespace {

Option::Kind option_kind(FieldType type) {
    switch (type) {
        case FieldType::count:
        case FieldType::limit: return Option::Kind::number;
        case FieldType::list: return Option::Kind::list;
        case FieldType::yes_or_no: return Option::Kind::flag;
        default: return Option::Kind::text;
    }
}

// A secret's option names a file, so that the secret stays out of the list of processes.
std::string option_key(const LinkField& field) {
    return concat(field.name, field.type == FieldType::secret ? "_file" : "");
}

// As in --utm-source.
Options options_for_parts(const LinkField& field) {
    Options options;
    for (const std::string_view part : split(field.parts, ' ')) {
        if (!part.empty()) {
            options.push_back({concat(field.name, ".", part), concat(field.flag.names, "-", part), Option::Kind::text,
                               "TEXT", concat("The member ", quote(part), " of ", field.flag.names)});
        }
    }
    return options;
}

Options link_options_where(const std::function<bool(const LinkField&)>& is_wanted) {
    Options options;
    for (const LinkField& field : link_fields()) {
        if (!field.flag.names.empty() && is_wanted(field)) {
            options.push_back({option_key(field), std::string(field.flag.names), option_kind(field.type),
                               std::string(field.flag.value_name), std::string(field.flag.help)});
            options = std::move(options) + options_for_parts(field);
        }
    }
    return options;
}

bool is_only_for_create(const LinkField& field) { return field.settable != Settable::always; }
bool is_destination(const LinkField& field) { return field.name == "url"; }
bool is_link_setting(const LinkField& field) { return !is_only_for_create(field) && !is_destination(field); }

// The API takes these as they were typed.
bool is_plain_setting(const LinkField& field) {
    return is_link_setting(field) && field.type != FieldType::secret && field.type != FieldType::nested;
}

Json read_link_settings(const Arguments& arguments, const Options& more) {
    Json fields = arguments.to_json(link_options_where(is_plain_setting) + more);
    for (const LinkField& field : link_fields()) {
        const std::string name(field.name);
        const std::string key = option_key(field);
        if (field.type == FieldType::secret && arguments.has(key)) {
            fields[name] = read_secret(arguments.text(key), name);
        }
        if (field.type == FieldType::nested && arguments.has(key)) {
            if (const Refusal refusal = assign(fields[name], parse_json(arguments.text(key)))) {
                throw UsageError(concat(field.flag.names, ": ", refusal->detail));
            }
        }
        const Json parts = arguments.to_json(options_for_parts(field));
        if (!parts.empty() && arguments.has(key)) {
            throw UsageError(concat("give ", field.flag.names, " or its members, not both"));
        }
        for (const auto& [part_key, value] : parts.get_ref<const Json::object_t&>()) {
            fields[name][part_key.substr(name.size() + 1)] = value;
        }
    }
    return fields;
}

}  // namespace

Options link_options_for_create() {
    return link_options_where(is_only_for_create) + link_options_where(is_link_setting);
}

Options link_options_for_edit() {
    return link_options_where(is_destination) + link_options_where(is_link_setting) +
           Options{{"clear", "--clear", Option::Kind::list, "FIELD",
                    "Unset a field, such as tags, expires_at or password"}};
}

Json read_fields_for_create(const Arguments& arguments) {
    return read_link_settings(arguments, link_options_where(is_only_for_create) + link_options_where(is_destination));
}

Json read_fields_for_edit(const Arguments& arguments) {
    Json changes = read_link_settings(arguments, link_options_where(is_destination));
    for (std::string field : arguments.list("clear")) {
        std::replace(field.begin(), field.end(), '-', '_');
        if (changes.contains(field) && !changes[field].is_null()) {
            throw UsageError(concat(quote(field), " cannot be both set and cleared"));
        }
        changes[field] = nullptr;
    }
    return changes;
}

void report_warnings(const Json& link) {
    for (const Json& warning : link.value("warnings", Json::array())) {
        complain(concat("warning: ", as_text(link.at("code")), ": ", as_text(warning.at("detail"))));
    }
}

std::vector<std::string> shown_link_fields() {
    // What a link is, and whether it is on, comes before its other settings.
    std::vector<std::string> names{"code",    "short_url", "url",     "title", "tags",       "campaign",
                                   "channel", "owner",     "enabled", "state", "state_cause"};
    for (const LinkField& field : link_fields()) {
        if (field.is_in_replies() && field.name != "warnings" && std::ranges::find(names, field.name) == names.end()) {
            names.emplace_back(field.name);
        }
    }
    return names;
}

}  // namespace shortlink::cli
