// team.
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/base/output.hpp"
#include "cli/commands/owner_options.hpp"
#include "core/text/text.hpp"

namespace shortlink::cli {
namespace {

std::string team_path(const Arguments& arguments) { return "teams/" + path_segment(arguments.text("name")); }

std::string member_path(const Arguments& arguments, const std::string& user) {
    return concat(team_path(arguments), "/members/", path_segment(user));
}

std::vector<std::string> team_fields() { return {"name", "links", "created_at", "quota", "usage"}; }

int print_team(const Arguments& arguments, const Json& team) {
    print_object(arguments, team, team_fields());
    if (!arguments.is_on("json") && !team.at("members").empty()) {
        std::cout << '\n';
        print_table(team.at("members"), {"name", "role"});
    }
    return all_done;
}

int run_team_create(Client& client, const Arguments& arguments) {
    Json fields{{"name", arguments.text("name")}};
    add_quota(arguments, fields);
    return print_team(arguments, client.call({"POST", "teams", dump_json(fields)}));
}

int run_team_list(Client& client, const Arguments& arguments) {
    print_pages(client, arguments, "teams?" + arguments.to_query(owner_search_options()), "teams", team_fields());
    return all_done;
}

int run_team_get(Client& client, const Arguments& arguments) {
    return print_team(arguments, client.get(team_path(arguments)));
}

int run_team_edit(Client& client, const Arguments& arguments) {
    Json changes = Json::object();
    add_quota(arguments, changes);
    if (changes.empty()) {
        throw UsageError("say what to change, as with --creates or --no-quota; --help lists all");
    }
    return print_team(arguments, client.call({"PATCH", team_path(arguments), dump_json(changes)}));
}

int run_team_delete(Client& client, const Arguments& arguments) { return remove_owners(client, arguments, "teams"); }

int run_team_set_member(Client& client, const Arguments& arguments) {
    const std::string body = dump_json({{"role", arguments.text("role")}});
    print_object(arguments, client.call({"PUT", member_path(arguments, arguments.text("user")), body}),
                 {"name", "role"});
    return all_done;
}

int run_team_remove_member(Client& client, const Arguments& arguments) {
    return delete_each(
        client, arguments, "user", [&](const std::string& user) { return member_path(arguments, user); }, "Removed");
}

}  // namespace

Command team_command() {
    using enum Option::Kind;
    const Option name{"name", "TEAM", operand, "", "The team's name"};
    return {{"team"},
            "Manage teams and their members",
            {},
            nullptr,
            {{{"create", "add"}, "Create a team", Options{name} + quota_options(), run_team_create},
             {{"list"}, "List your teams, or for an admin all", owner_search_options(), run_team_list},
             {{"get"}, "Show a team and its members", {name}, run_team_get},
             {{"edit"}, "Change a team's quota", Options{name} + quota_change_options(), run_team_edit},
             {{"delete"}, "Delete teams", owner_removal_options("TEAM"), run_team_delete},
             {{"set-member"},
              "Add a member, or change their role",
              {name,
               {"user", "USER", operand, "", "The user's name"},
               {"role", "ROLE", operand, "", "viewer, editor or manager"}},
              run_team_set_member,
              {},
              "Example: shortlinkctl team set-member sales ann editor"},
             {{"remove-member"},
              "Take users out of a team",
              {name, {"user", "USER", operands, "", "Their names"}},
              run_team_remove_member}}};
}

}  // namespace shortlink::cli
