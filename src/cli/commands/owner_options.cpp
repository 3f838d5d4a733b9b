#include "cli/commands/owner_options.hpp"

#include <nlohmann/json.hpp>

#include "core/text/text.hpp"

namespace shortlink::cli {
namespace {

Options link_fate_options() {
    using enum Option::Kind;
    return {{"links_to", "--links-to", text, "OWNER", "Hand their links to this user or team"},
            {"links", "--links", text, "keep|delete", "Delete their links, or keep a user's under the deleted name"}};
}

}  // namespace

Options quota_options() {
    using enum Option::Kind;
    return {{"creates", "--creates", number, "N", "Quota: new links in each period"},
            {"redirects", "--redirects", number, "N", "Quota: redirects of the links in each period"},
            {"period", "--period", text, "PERIOD", "minute, hour, day or month"}};
}

Options quota_change_options() {
    return quota_options() + Options{{"no_quota", "--no-quota", Option::Kind::flag, "", "Take the quota away"}};
}

void add_quota(const Arguments& arguments, Json& fields) {
    Json quota = arguments.to_json(quota_options());
    if (!quota.empty() && arguments.is_on("no_quota")) {
        throw UsageError("a quota cannot be both set and taken away");
    }
    if (!quota.empty()) {
        fields["quota"] = std::move(quota);
    } else if (arguments.is_on("no_quota")) {
        fields["quota"] = nullptr;
    }
}

Options owner_search_options() { return {{"q", "--search", Option::Kind::text, "TEXT", "Only names that hold this"}}; }

Options owner_removal_options(const std::string& value_name) {
    return Options{{"name", value_name, Option::Kind::operands, "", "Their names"}} + link_fate_options();
}

int remove_owners(Client& client, const Arguments& arguments, const std::string& collection) {
    return delete_each(client, arguments, "name", [&](const std::string& name) {
        return concat(collection, "/", path_segment(name), "?", arguments.to_query(link_fate_options()));
    });
}

}  // namespace shortlink::cli
