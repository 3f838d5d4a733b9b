#include "core/link/rules_json.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::array<std::string_view, 5> device_names{"", "ios", "android", "mobile", "desktop"};

bool is_language_tag(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, '-');
    const auto is_subtag = [](std::string_view part) {
        return !part.empty() && part.size() <= 8 && std::all_of(part.begin(), part.end(), is_alphanumeric);
    };
    return text.size() <= 35 && parts[0].size() >= 2 && parts[0].size() <= 3 &&
           std::all_of(parts[0].begin(), parts[0].end(), is_letter) &&
           std::all_of(parts.begin(), parts.end(), is_subtag);
}

Refusal read_conditions(const Json& value, const std::string& field, Rule& rule) {
    if (Refusal refusal = check_object(value, field, {"device", "language", "country"})) {
        return refusal;
    }
    const auto text = [&](const char* name) { return value[name].is_string() ? value[name].get<std::string>() : ""; };
    if (value.contains("device")) {
        const auto* found = std::find(device_names.begin() + 1, device_names.end(), text("device"));
        if (found == device_names.end()) {
            return field_problem(field + ".device", "must be ios, android, mobile or desktop")
                .because("not_a_choice", {{"choices", "ios, android, mobile, desktop"}});
        }
        rule.device = static_cast<Device>(found - device_names.begin());
    }
    if (value.contains("language")) {
        rule.language = text("language");
        if (!is_language_tag(rule.language)) {
            return field_problem(field + ".language", "must be a language tag such as zh or pt-BR")
                .because("not_a_language");
        }
    }
    if (value.contains("country")) {
        rule.country = text("country");
        if (rule.country.size() != 2 || !is_letter(rule.country[0]) || !is_letter(rule.country[1])) {
            return field_problem(field + ".country", "must be a two-letter country code such as CN")
                .because("not_a_country");
        }
    }
    return {};
}

Refusal read_split(const Json& value, const std::string& field, Rule& rule) {
    if (!value.is_array() || value.empty() || value.size() > most_split_destinations) {
        return field_problem(field, concat("must be a list of 1 to ", most_split_destinations, " destinations"))
            .because("list_size", {{"limit", most_split_destinations}});
    }
    std::uint64_t total = 0;
    for (const Json& item : value) {
        const std::string name = concat(field, "[", rule.destinations.size(), "]");
        Destination& destination = rule.destinations.emplace_back();
        if (Refusal refusal = check_object(item, name, {"weight", "url"})) {
            return refusal;
        }
        const Result<std::int64_t> weight = read_integer(item.value("weight", Json(1)), name + ".weight", 0, 1'000'000);
        if (!weight.ok()) {
            return weight.problem();
        }
        destination.weight = static_cast<std::uint32_t>(*weight);
        total += destination.weight;
        if (Refusal refusal = assign(destination.url, read_string(item.value("url", Json()), name + ".url"))) {
            return refusal;
        }
    }
    return total > 0 ? Refusal() : field_problem(field, "has weights that sum to zero").because("zero_weights");
}

Refusal read_one_rule(const Json& value, const std::string& field, Rule& rule) {
    if (Refusal refusal = check_object(value, field, {"if", "url", "split"})) {
        return refusal;
    }
    if (Refusal refusal = read_conditions(value.value("if", Json::object()), field + ".if", rule)) {
        return refusal;
    }
    rule.split = value.contains("split");
    if (rule.split == value.contains("url")) {
        return field_problem(field, R"(needs either "url" or "split")").because("required");
    }
    if (rule.split) {
        return read_split(value["split"], field + ".split", rule);
    }
    return assign(rule.destinations.emplace_back().url, read_string(value["url"], field + ".url"));
}

Json rule_to_json(const Rule& rule) {
    Json out = Json::object();
    if (rule.device != Device::any) {
        out["if"]["device"] = device_names.at(static_cast<std::size_t>(rule.device));
    }
    if (!rule.language.empty()) {
        out["if"]["language"] = rule.language;
    }
    if (!rule.country.empty()) {
        out["if"]["country"] = rule.country;
    }
    for (const Destination& destination : rule.destinations) {
        if (rule.split) {
            out["split"].push_back({{"weight", destination.weight}, {"url", destination.url}});
        } else {
            out["url"] = destination.url;
        }
    }
    return out;
}

}  // namespace

Result<std::vector<Rule>> read_rules(const Json& value) {
    if (!value.is_array() || value.size() > most_rules) {
        return field_problem("rules", concat("must be a list of at most ", most_rules, " rules"))
            .because("list_size", {{"limit", most_rules}});
    }
    std::vector<Rule> rules(value.size());
    for (std::size_t i = 0; i < rules.size(); ++i) {
        if (Refusal refusal = read_one_rule(value[i], concat("rules[", i, "]"), rules[i])) {
            return *refusal;
        }
    }
    return rules;
}

Json rules_to_json(const std::vector<Rule>& rules) {
    Json out = Json::array();
    for (const Rule& rule : rules) {
        out.push_back(rule_to_json(rule));
    }
    return out;
}

}  // namespace shortlink
