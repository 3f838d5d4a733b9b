// stats: the clicks of one link, or of all.
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/link_commands.hpp"
#include "cli/output.hpp"
#include "core/text.hpp"

namespace shortlink::cli {
namespace {

Options stats_query_options() {
    using enum Option::Kind;
    return {
        {"from", "--from", text, "TIME", "A date, or a time such as 2031-01-31T12:00:00+03:00"},
        {"to", "--to", text, "TIME", "The end of the range"},
        {"interval", "--interval", text, "hour|day", "The step of the series"},
        {"limit", "-n,--limit", number, "N", "Rows in each table"},
        {"owner", "--owner", text, "USER", "Without a code: only this user's links"},
    };
}

// Rows without a click are left out, and so is a table that has no others.
void print_clicks_table(const Json& stats, const std::string& name, const std::vector<std::string>& fields) {
    Json rows = Json::array();
    for (Json row : stats.value(name, Json::array())) {
        if (row.value("clicks", Json()) != 0) {
            row[name] = row.value("value", Json());
            rows.push_back(std::move(row));
        }
    }
    if (!rows.empty()) {
        std::cout << '\n';
        print_table(rows, fields);
    }
}

int run_stats(Client& client, const Arguments& arguments) {
    const std::string path = arguments.has("code") ? link_path(arguments.text("code")) + "/stats" : "stats";
    const Json stats = client.get(concat(path, "?", arguments.to_query(stats_query_options())));
    print_object(arguments, stats, {"from", "to", "links", "clicks", "visitors", "bot_clicks"});
    if (arguments.is_on("json")) {
        return all_done;
    }
    print_clicks_table(stats, "series", {"time", "clicks"});
    print_clicks_table(stats, "top_links", {"code", "clicks", "url"});
    print_clicks_table(stats, "campaigns", {"campaign", "channel", "clicks"});
    for (const char* name :
         {"referrers", "browsers", "systems", "devices", "languages", "countries", "channels", "destinations"}) {
        print_clicks_table(stats, name, {name, "clicks"});
    }
    return all_done;
}

}  // namespace

Command stats_command() {
    const Option code{"code", "CODE", Option::Kind::optional_operand, "", "Without one, across all your links"};
    return {
        {"stats"}, "Show clicks over time, and where they came from", Options{code} + stats_query_options(), run_stats};
}

}  // namespace shortlink::cli
