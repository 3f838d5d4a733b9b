// What has become of links, and undoing it.
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/base/output.hpp"
#include "cli/commands/link_commands.hpp"
#include "cli/commands/link_options.hpp"

namespace shortlink::cli {
namespace {

int run_rename(Client& client, const Arguments& arguments) {
    const Json change{{"code", arguments.text("new_code")}};
    print_object(arguments, client.call({"PATCH", link_path(arguments.text("code")), dump_json(change)}),
                 shown_link_fields());
    return all_done;
}

int run_undelete(Client& client, const Arguments& arguments) {
    print_object(arguments, client.call({"POST", link_path(arguments.text("code")) + "/undelete"}),
                 shown_link_fields());
    return all_done;
}

int run_history(Client& client, const Arguments& arguments) {
    print_pages(client, arguments, link_path(arguments.text("code")) + "/history", "events",
                {"time", "type", "actor", "changes"}, most_listed(arguments));
    return all_done;
}

int run_events(Client& client, const Arguments& arguments) {
    print_pages(client, arguments, "events", "events", {"time", "type", "actor", "code", "subject", "changes"},
                most_listed(arguments));
    return all_done;
}

}  // namespace

std::vector<Command> history_commands() {
    const Option code{"code", "CODE", Option::Kind::operand, "", "The link's code"};
    return {
        {{"rename"},
         "Give a link another code, with its statistics and history",
         {code, {"new_code", "NEW_CODE", Option::Kind::operand, "", "The old code then counts as deleted"}},
         run_rename},
        {{"undelete"}, "Bring a deleted link back as it was", {code}, run_undelete},
        {{"history"}, "Show who changed a link, newest first", Options{code} + paging_options(), run_history},
        {{"events"}, "Show all changes to links, accounts and blocks, for admins", paging_options(), run_events},
    };
}

}  // namespace shortlink::cli
