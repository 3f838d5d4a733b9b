// user, key and block.
#include <nlohmann/json.hpp>

#include "cli/base/output.hpp"
#include "cli/commands/owner_options.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink::cli {
namespace {

std::string user_path(const std::string& name) { return "users/" + path_segment(name); }

std::vector<std::string> user_fields() { return {"name", "admin", "blocked", "has_password", "links", "created_at"}; }
std::vector<std::string> user_details() {
    std::vector<std::string> fields = user_fields();
    fields.insert(fields.end(), {"teams", "quota", "usage"});
    return fields;
}
std::vector<std::string> block_fields() { return {"id", "ip", "domain", "created_at", "reason"}; }

Options force_option() { return {{"force", "--force", Option::Kind::flag, "", "Even if that locks you out"}}; }

std::string forced(const std::string& path, const Arguments& arguments) {
    return arguments.is_on("force") ? path + "?force=true" : path;
}

Options user_switches() {
    using enum Option::Kind;
    return {{"admin", "--admin,!--no-admin", flag, "", "Let the user reach all links, users and blocks"},
            {"blocked", "--block,!--unblock", flag, "", "Stop the user's keys and links"}};
}

Json read_user_settings(const Arguments& arguments) {
    Json fields = arguments.to_json(user_switches());
    add_quota(arguments, fields);
    if (arguments.is_on("no_password")) {
        fields["password"] = nullptr;
    }
    if (arguments.has("password_file")) {
        fields["password"] = read_secret(arguments.text("password_file"), "password");
    }
    return fields;
}

int run_user_create(Client& client, const Arguments& arguments) {
    Json fields = read_user_settings(arguments);
    fields["name"] = arguments.text("name");
    print_object(arguments, client.call({"POST", "users", dump_json(fields)}), user_details());
    return all_done;
}

int run_user_list(Client& client, const Arguments& arguments) {
    print_pages(client, arguments, "users?" + arguments.to_query(owner_search_options()), "users", user_fields());
    return all_done;
}

int run_user_get(Client& client, const Arguments& arguments) {
    print_object(arguments, client.get(user_path(arguments.text("name"))), user_details());
    return all_done;
}

int run_user_edit(Client& client, const Arguments& arguments) {
    const Json changes = read_user_settings(arguments);
    if (changes.empty()) {
        throw UsageError("say what to change, as with --password-file or --block; --help lists all");
    }
    print_object(arguments,
                 client.call({"PATCH", forced(user_path(arguments.text("name")), arguments), dump_json(changes)}),
                 user_details());
    return all_done;
}

int run_user_delete(Client& client, const Arguments& arguments) { return remove_owners(client, arguments, "users"); }

Command user_command() {
    using enum Option::Kind;
    const Option name{"name", "USER", operand, "", "The user's name"};
    const Options settings = Options{name,
                                     {"password_file", "--password-file", text, "PATH",
                                      "A file with the password, of 8 characters or more; - asks"}} +
                             user_switches();
    return {{"user"},
            "Manage users",
            {},
            nullptr,
            {{{"create", "add"}, "Create a user", settings + quota_options(), run_user_create},
             {{"list"}, "List users", owner_search_options(), run_user_list},
             {{"get"}, "Show a user", {name}, run_user_get},
             {{"edit"},
              "Change a user",
              settings + quota_change_options() +
                  Options{{"no_password", "--no-password", flag, "", "Take the password away"}} + force_option(),
              run_user_edit},
             {{"delete", "remove"}, "Delete users", owner_removal_options("USER"), run_user_delete}}};
}

Options key_field_options() {
    using enum Option::Kind;
    return {
        {"label", "--label", text, "TEXT", "What the key is for"},
        {"scope", "--scope", text, "SCOPE", "all, links (no accounts), read, or create (new links only)"},
        {"expires_at", "--expires-at", text, "TIME", "When it stops working"},
        {"timed_signatures", "--timed-signatures", flag, "", "Allow YOURLS's timed signatures; stores the key itself"}};
}

std::string keys_path(const Arguments& arguments) { return user_path(arguments.text("name")) + "/keys"; }

int run_key_create(Client& client, const Arguments& arguments) {
    Json fields = arguments.to_json(key_field_options());
    add_quota(arguments, fields);
    if (arguments.has("token_file")) {
        fields["key"] = trim(read_secret(arguments.text("token_file"), "token"));
    }
    print_object(arguments, client.call({"POST", keys_path(arguments), dump_json(fields)}),
                 {"id", "key", "label", "scope", "expires_at", "quota", "timed_signatures"});
    if (!arguments.is_on("json") && !arguments.has("token_file")) {
        complain("keep the key now; it is not shown again");
    }
    return all_done;
}

int run_key_list(Client& client, const Arguments& arguments) {
    const Json reply = client.get(keys_path(arguments));
    if (arguments.is_on("json")) {
        print_json(reply);
    } else {
        print_table(reply.at("keys"), {"id", "label", "scope", "created_at", "expires_at", "quota", "usage"});
    }
    return all_done;
}

int run_key_delete(Client& client, const Arguments& arguments) {
    return delete_each(client, arguments, "id",
                       [&](const std::string& id) { return concat(keys_path(arguments), "/", path_segment(id)); });
}

Command key_command() {
    using enum Option::Kind;
    const Option name{"name", "USER", operand, "", "The user's name"};
    const Option token{"token_file", "--token-file", text, "PATH",
                       "Make the old shortener's token in this file a key; - asks"};
    return {
        {"key"},
        "Manage a user's API keys",
        {},
        nullptr,
        {{{"create", "add"},
          "Create a key, and show it once",
          Options{name, token} + key_field_options() + quota_options(),
          run_key_create,
          {},
          "Example: shortlinkctl key create ann --label newsletter --creates 1000 --period day"},
         {{"list"}, "List a user's keys", {name}, run_key_list},
         {{"delete", "revoke"}, "Revoke keys", {name, {"id", "ID", operands, "", "From key list"}}, run_key_delete}}};
}

Options block_options() {
    using enum Option::Kind;
    return {{"ip", "--ip", text, "CIDR", "An address or a range, whose clients are refused"},
            {"domain", "--domain", text, "HOST", "A destination domain, with its subdomains"},
            {"reason", "--reason", text, "TEXT", "A note for other admins"}};
}

int run_block_create(Client& client, const Arguments& arguments) {
    if (arguments.has("ip") == arguments.has("domain")) {
        throw UsageError("give either --ip or --domain; a user is blocked with: user edit USER --block");
    }
    print_object(arguments,
                 client.call({"POST", forced("blocks", arguments), dump_json(arguments.to_json(block_options()))}),
                 block_fields());
    return all_done;
}

int run_block_list(Client& client, const Arguments& arguments) {
    print_pages(client, arguments, "blocks", "blocks", block_fields());
    return all_done;
}

int run_block_delete(Client& client, const Arguments& arguments) {
    return delete_each(client, arguments, "id", [](const std::string& id) { return "blocks/" + path_segment(id); });
}

Command block_command() {
    using enum Option::Kind;
    return {
        {"block"},
        "Manage blocked addresses and destination domains",
        {},
        nullptr,
        {{{"create", "add"}, "Block an address range or a domain", block_options() + force_option(), run_block_create},
         {{"list"}, "List blocks", {}, run_block_list},
         {{"delete", "remove"}, "Lift blocks", {{"id", "ID", operands, "", "From block list"}}, run_block_delete}}};
}

}  // namespace

std::vector<Command> account_commands() { return {user_command(), team_command(), key_command(), block_command()}; }

}  // namespace shortlink::cli
