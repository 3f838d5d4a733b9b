#include "core/fields/warnings.hpp"

#include <libpsl.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <nlohmann/json.hpp>

#include "core/account/user.hpp"
#include "core/fields/field_json.hpp"
#include "core/link/availability.hpp"
#include "core/link/url.hpp"
#include "core/net/ip_range.hpp"
#include "core/settings/surroundings.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/visitor/routing.hpp"

namespace shortlink {
namespace {

// Reserved for examples and private networks, or commonly used there.
constexpr std::array<std::string_view, 12> private_suffixes{"example",  "test",     "invalid",     "localhost",
                                                            "local",    "internal", "lan",         "corp",
                                                            "intranet", "home",     "localdomain", "svc"};

// Those that change where a visitor goes, or who gets there.
constexpr std::array<std::string_view, 14> deciding_fields{
    "url",       "enabled",    "rules",           "password",      "viewers",     "max_clicks",  "confirm",
    "starts_at", "expires_at", "redirect_status", "forward_query", "merge_query", "ignore_case", "code"};

bool has_public_suffix(const std::string& host) {
    // From the shortest suffix on, since some countries list only their second level.
    for (std::size_t dot = host.rfind('.'); dot != std::string::npos && dot > 0; dot = host.rfind('.', dot - 1)) {
        if (psl_is_public_suffix2(psl_builtin(), host.c_str() + dot + 1, PSL_TYPE_ANY | PSL_TYPE_NO_STAR_RULE) != 0) {
            return true;
        }
    }
    return false;
}

void look_for_slips(std::string_view url, std::string_view field, std::vector<Warning>& warnings) {
    const std::optional<UrlParts> parts = split_url(url);
    if (!parts || (parts->scheme != "http" && parts->scheme != "https")) {
        return;
    }
    const std::string host = ascii_lower(parts->host.substr(0, parts->host.find_last_not_of('.') + 1));
    const std::string suffix = host.substr(host.rfind('.') + 1);
    if (host == "http" || host == "https") {
        warnings.push_back({std::string(field), concat(quote(url), " has its scheme twice"), {"doubled_scheme"}});
    } else if (suffix != host && !has_public_suffix(host) && std::ranges::count(private_suffixes, suffix) == 0 &&
               !parse_ip_range(host) && !host.starts_with('[')) {
        warnings.push_back({std::string(field),
                            concat("no public site ends in ", quote("." + suffix), ", so ", quote(host),
                                   " may be a file's name or a slip"),
                            {"unknown_suffix", {{"host", host}, {"suffix", suffix}}}});
    }
}

void look_at_rules(const std::vector<Rule>& rules, const Policy& policy, std::vector<Warning>& warnings) {
    for (std::size_t i = 0; i < rules.size(); ++i) {
        const Rule& rule = rules[i];
        const std::string name = concat("rules[", i, "]");
        // A last split without conditions is the usual way to compare destinations.
        if (takes_everyone(rule) && (!rule.split || i + 1 < rules.size())) {
            warnings.push_back(
                {"rules",
                 concat(name, R"( has no condition, so it takes every visitor from "url" and from later rules)"),
                 {"rule_takes_everyone", {{"rule", i}}}});
        }
        if (!rule.country.empty() && policy.surroundings != nullptr && !policy.surroundings->knows_countries) {
            warnings.push_back(
                {"rules",
                 concat(name, " names a country, but this node has no shortlink_country to learn a visitor's from"),
                 {"no_country_source", {{"rule", i}}}});
        }
        for (const Destination& destination : rule.destinations) {
            const std::size_t known = warnings.size();
            look_for_slips(destination.url, "rules", warnings);
            if (warnings.size() > known) {
                warnings.back().reason.values.emplace_back("rule", i);
            }
        }
    }
}

void look_for_kept_redirect(const Link& link, const Link& before, const Policy& policy, Time now,
                            std::vector<Warning>& warnings) {
    const bool is_permanent = before.redirect_status != 0
                                  ? is_permanent_status(before.redirect_status)
                                  : policy.surroundings != nullptr && policy.surroundings->redirects_permanently;
    const std::string bytes = encode_record(before);
    Record record;
    if (!is_permanent || !decode_record(bytes, record) || availability_of(record, now) != Availability::live) {
        return;
    }
    const std::int64_t seconds = browser_cache_time(record, now).count();
    const auto* changed = std::ranges::find_if(deciding_fields, [&](std::string_view name) {
        const LinkField& field = *find_link_field(name);
        return field_to_json(field, link, {}) != field_to_json(field, before, {});
    });
    if (seconds > 0 && changed != deciding_fields.end()) {
        warnings.push_back({std::string(*changed),
                            concat("the redirect was permanent, so browsers that have followed it keep it for up to ",
                                   seconds, " seconds"),
                            {"kept_by_browsers", {{"seconds", seconds}}}});
    }
}

std::vector<std::string> new_viewers(const Link& link, const Link* before) {
    std::vector<std::string> added = link.viewers;
    std::erase_if(added, [&](const std::string& name) {
        return before != nullptr && std::ranges::count(before->viewers, name) > 0;
    });
    return added;
}

// `@Bob` may stand for bob, and `bob、carol` for two users.
std::vector<std::string> names_meant_by(std::string_view viewer) {
    std::string plain = ascii_lower(viewer);
    std::ranges::replace_if(
        plain, [](char c) { return !is_ascii(c) || c == ',' || c == ';'; }, ' ');
    std::vector<std::string> names;
    for (const std::string_view word : split(plain, ' ')) {
        if (!word.empty()) {
            names.emplace_back(word.substr(word.starts_with('@') ? 1 : 0));
        }
    }
    return names;
}

}  // namespace

std::vector<Warning> warnings_about(const Link& link, const Link* before, const Policy& policy, Time now) {
    const auto is_new = [&](auto LinkOptions::*member) { return before == nullptr || link.*member != before->*member; };
    std::vector<Warning> warnings;
    if (is_new(&Link::url)) {
        look_for_slips(link.url, "url", warnings);
    }
    if (is_new(&Link::expired_url)) {
        look_for_slips(link.expired_url, "expired_url", warnings);
    }
    if (is_new(&Link::preview)) {
        look_for_slips(link.preview.image, "preview.image", warnings);
    }
    if (is_new(&Link::rules)) {
        look_at_rules(link.rules, policy, warnings);
    }
    if (is_new(&Link::expires_at) && link.expires_at && *link.expires_at <= now) {
        const std::string time = format_time(*link.expires_at);
        warnings.push_back(
            {"expires_at", concat(time, " has passed, so the link has expired"), {"expiry_in_past", {{"time", time}}}});
    }
    if (before != nullptr) {
        look_for_kept_redirect(link, *before, policy, now, warnings);
    }
    return warnings;
}

std::vector<std::string> names_behind_viewers(const Link& link, const Link* before) {
    std::vector<std::string> names;
    for (const std::string& viewer : new_viewers(link, before)) {
        names.push_back(viewer);
        std::ranges::move(names_meant_by(viewer), std::back_inserter(names));
    }
    std::erase_if(names, [](const std::string& name) { return check_user_name(name).has_value(); });
    return names;
}

std::vector<Warning> warnings_about_viewers(const Link& link, const Link* before, const Policy& policy,
                                            const std::function<bool(const std::string&)>& is_user) {
    const bool takes_any_name = policy.surroundings != nullptr && policy.surroundings->vouches_for_viewers;
    std::vector<Warning> warnings;
    for (const std::string& viewer : new_viewers(link, before)) {
        const std::vector<std::string> meant = names_meant_by(viewer);
        const bool is_slip = !meant.empty() && std::ranges::all_of(meant, is_user);
        if (is_user(viewer) || (takes_any_name && !is_slip)) {
            continue;
        }
        Warning& warning = warnings.emplace_back(
            Warning{"viewers", concat("there is no user ", quote(viewer)), {"unknown_viewer", {{"viewer", viewer}}}});
        if (is_slip) {
            warning.detail += concat("; did you mean ", join(meant, " and "), "?");
            warning.reason.values.emplace_back("suggestion", join(meant, ", "));
        }
    }
    return warnings;
}

}  // namespace shortlink
