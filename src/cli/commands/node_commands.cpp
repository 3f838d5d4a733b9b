#include "cli/commands/node_commands.hpp"

#include <algorithm>
#include <array>
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/base/output.hpp"
#include "core/text/text.hpp"

namespace shortlink::cli {
namespace {

constexpr std::int64_t default_sync_seconds = 10;
// A proxy commonly gives up on a reply after a minute, so a longer wait takes several calls.
constexpr std::int64_t seconds_in_one_sync = 30;

int run_nodes(Client& client, const Arguments& arguments) {
    Json reply = client.get("nodes");
    if (arguments.is_on("json")) {
        print_json(reply);
        return all_done;
    }
    for (Json& node : reply.at("nodes")) {
        node["copy_links"] = node.at("copy").at("links");
        node["copy_complete"] = node.at("copy").at("complete");
    }
    print_table(reply.at("nodes"),
                {"id", "name", "kind", "version", "status", "last_seen", "spool_bytes", "copy_links", "copy_complete"});
    return all_done;
}

int run_domains(Client& client, const Arguments& arguments) {
    const Json reply = client.get("domains");
    if (arguments.is_on("json")) {
        print_json(reply);
    } else {
        print_table(reply.at("domains"), {"namespace", "base_url", "default"});
    }
    return all_done;
}

int run_node_delete(Client& client, const Arguments& arguments) {
    return delete_each(client, arguments, "id", [](const std::string& id) { return "nodes/" + path_segment(id); });
}

std::int64_t sync_seconds(const Arguments& arguments) {
    return arguments.has("sync_timeout") ? arguments.number("sync_timeout") : default_sync_seconds;
}

// The last reply.
Json await_nodes(Client& client, std::int64_t left) {
    for (;;) {
        const std::int64_t seconds = std::min(left, seconds_in_one_sync);
        left -= seconds;
        Json reply = client.call(
            {.method = "POST", .path = "sync", .body = dump_json({{"timeout", seconds}}), .may_retry = true});
        if (reply.at("synced") == true || left == 0) {
            return reply;
        }
    }
}

bool is_synced(const Json& reply) {
    if (reply.at("synced") != true) {
        complain(concat("these nodes have yet to apply the changes: ", as_text(reply.at("waiting_for")),
                        "; one that is gone for good is removed with: nodes delete ID"));
    }
    return reply.at("synced") == true;
}

int run_sync(Client& client, const Arguments& arguments) {
    const Json reply = await_nodes(client, sync_seconds(arguments));
    if (arguments.is_on("json")) {
        print_json(reply);
    } else if (reply.at("synced") == true) {
        std::cout << "All nodes have applied all changes\n";
    }
    return is_synced(reply) ? all_done : something_refused;
}

}  // namespace

void offer_sync(Command& command) {
    using enum Option::Kind;
    constexpr auto changing =
        std::to_array<std::string_view>({"create", "edit", "delete", "import", "restore", "rename", "undelete",
                                         "shorten", "set-member", "remove-member"});
    if (std::ranges::find(changing, command.names.front()) != changing.end()) {
        command.options.push_back({"sync", "--sync", flag, "", "Then wait until all nodes have applied it"});
        command.options.push_back(
            {"sync_timeout", "--sync-timeout", number, "SECONDS", "How long --sync waits; 10 by default"});
    }
    std::ranges::for_each(command.subcommands, offer_sync);
}

int run_and_sync(const Command& command, Client& client, const Arguments& arguments) {
    // Read first, so that wrong usage changes nothing.
    const std::int64_t seconds = sync_seconds(arguments);
    const int status = command.run(client, arguments);
    return !arguments.is_on("sync") || is_synced(await_nodes(client, seconds)) ? status : something_refused;
}

std::vector<Command> node_commands() {
    using enum Option::Kind;
    return {
        {{"domains"}, "List the domains whose links the API reaches", {}, run_domains},
        {{"nodes"},
         "List the nodes and edges",
         {},
         run_nodes,
         {{{"delete", "forget"},
           "Forget nodes that are gone",
           {{"id", "ID", operands, "", "From the list"}},
           run_node_delete}}},
        {{"sync"},
         "Wait until all nodes have applied all changes",
         {{"sync_timeout", "--timeout", number, "SECONDS", "How long to wait; 10 by default"}},
         run_sync},
    };
}

}  // namespace shortlink::cli
