// stats: the clicks of one link, or of all.
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/base/output.hpp"
#include "cli/commands/link_commands.hpp"
#include "core/text/text.hpp"
#include "core/visitor/dimension.hpp"

namespace shortlink::cli {
namespace {

Options stats_query_options() {
    using enum Option::Kind;
    return {
        {"from", "--from", text, "TIME", "A date, or a time such as 2031-01-31T12:00:00+03:00"},
        {"to", "--to", text, "TIME", "The end of the range"},
        {"timezone", "--timezone", text, "ZONE", "For dates and steps, such as Asia/Kolkata; UTC by default"},
        {"interval", "--interval", text, "hour|day|week|month", "The step of the series"},
        {"limit", "-n,--limit", number, "N", "Rows in each table"},
        {"owner", "--owner", text, "USER", "Without a code: only this user's links"},
        {"campaign", "--campaign", text, "NAME", "Without a code: only the clicks of this campaign"},
        {"channel", "--channel", text, "NAME", "Without a code: only the clicks of this channel"},
        {"tag", "--tag", text, "TAG", "Without a code: only the clicks of links with this tag"},
        {"format", "--format", text, "csv", "Print one table of all the numbers"},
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
    if (const Json rest = stats.value("rest", Json::object()).value(name, Json(0)); rest != 0) {
        rows.push_back({{fields.front(), "(all others)"}, {"clicks", rest}});
    }
    if (!rows.empty()) {
        std::cout << '\n';
        print_table(rows, fields);
    }
}

int erase_stats(Client& client, const Arguments& arguments) {
    if (!arguments.has("code") || !arguments.to_query(stats_query_options()).empty()) {
        throw UsageError("--erase erases all statistics of one link, so give its code and no other option");
    }
    return delete_each(client, arguments, "code", [](const std::string& code) { return link_path(code) + "/stats"; });
}

int run_stats(Client& client, const Arguments& arguments) {
    if (arguments.is_on("erase")) {
        return erase_stats(client, arguments);
    }
    const std::string path = arguments.has("code") ? link_path(arguments.text("code")) + "/stats" : "stats";
    const std::string request = concat(path, "?", arguments.to_query(stats_query_options()));
    if (arguments.text("format") == "csv") {
        std::cout << client.send({"GET", request}).body;
        return all_done;
    }
    const Json stats = client.get(request);
    print_object(arguments, stats, {"from", "to", "links", "clicks", "visitors", "bot_clicks"});
    if (arguments.is_on("json")) {
        return all_done;
    }
    print_clicks_table(stats, "series", {"time", "clicks"});
    print_clicks_table(stats, "top_links", {"code", "clicks", "url"});
    print_clicks_table(stats, "campaigns", {"campaign", "channel", "clicks"});
    for (const DimensionInfo& dimension : dimensions) {
        if (dimension.is_plain_list()) {
            const std::string name(dimension.name);
            print_clicks_table(stats, name, {name, "clicks"});
        }
    }
    return all_done;
}

}  // namespace

std::vector<Command> stats_commands() {
    const Option code{"code", "CODE", Option::Kind::optional_operand, "", "Without one, across all your links"};
    const Option erase{"erase", "--erase", Option::Kind::flag, "", "Erase the link's statistics and logged clicks"};
    return {{{"stats"},
             "Show clicks over time, and where they came from",
             Options{code} + stats_query_options() + Options{erase},
             run_stats}};
}

}  // namespace shortlink::cli
