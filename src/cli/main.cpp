// shortlinkctl: reads the command line, runs one command, and turns its outcome into an exit status.
#include <CLI/CLI.hpp>
#include <iostream>

#include "cli/base/client.hpp"
#include "cli/base/command.hpp"
#include "cli/base/output.hpp"
#include "cli/commands/backup_commands.hpp"
#include "cli/commands/link_commands.hpp"
#include "cli/commands/node_commands.hpp"
#include "core/base/crypto.hpp"
#include "core/text/text.hpp"

namespace shortlink::cli {
namespace {

// These may stand before or after a subcommand's name.
Options common_options() {
    using enum Option::Kind;
    return {
        {"api", "--api", text, "URL", "The API's prefix, such as http://127.0.0.1:8080/api/"},
        {"key_file", "--key-file", text, "PATH", "A file that holds your key; or set SHORTLINK_KEY"},
        {"ca_file", "--ca-file", text, "PATH", "Trust this certificate authority for https"},
        {"namespace", "--namespace", text, "NAME", "Work on the links of another domain; `domains` lists them"},
        {"json", "--json", flag, "", "Print JSON, for scripts"},
    };
}

// Adds each name as a flag of its own, since CLI11's help would show a negated name as `--disable{false}`.
void add_flags_to(CLI::App& app, const Option& option, Arguments& arguments) {
    std::string help = option.help;
    for (const std::string_view name : split(option.flags, ',')) {
        const bool negated = name.starts_with('!');
        const auto set = [&arguments, key = option.key, negated] { arguments.set(key, {negated ? "false" : "true"}); };
        app.add_flag_callback(std::string(name.substr(negated ? 1 : 0)), set, std::exchange(help, "The opposite"));
    }
}

void add_option_to(CLI::App& app, const Option& option, Arguments& arguments) {
    using enum Option::Kind;
    if (option.kind == flag) {
        return add_flags_to(app, option, arguments);
    }
    const auto set = [&arguments, key = option.key](const CLI::results_t& values) {
        arguments.set(key, values);
        return true;
    };
    CLI::Option* added = app.add_option(option.flags, CLI::callback_t(set), option.help)->type_name(option.value_name);
    added->required(option.kind == operand || option.kind == operands);
    if (option.kind == list) {
        added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    } else if (option.kind == operands || option.kind == optional_operands) {
        added->expected(1, -1)->allow_extra_args()->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }
}

void describe_command(CLI::App& app, const Command& command, Arguments& arguments, const Command*& chosen) {
    for (const Option& option : command.options + common_options()) {
        add_option_to(app, option, arguments);
    }
    app.footer(command.example);
    app.require_subcommand(0, command.subcommands.empty() ? 0 : 1);
    app.preparse_callback([&](std::size_t /*arguments_left*/) { chosen = &command; });
    for (const Command& inner : command.subcommands) {
        CLI::App* added = app.add_subcommand(inner.names.front(), inner.help);
        for (std::size_t i = 1; i < inner.names.size(); ++i) {
            added->alias(inner.names[i]);
        }
        describe_command(*added, inner, arguments, chosen);
    }
}

// Only the top command reads the environment, so that it cannot override a flag that stands before a subcommand.
void add_environment_to(CLI::App& app, Arguments& arguments) {
    app.get_option("--api")->envname("SHORTLINK_API");
    app.get_option("--namespace")->envname("SHORTLINK_NAMESPACE");
    // This option has no flag, since other users of the machine can read a command line.
    const auto set_key = [&arguments](const std::string& key) { arguments.set("api_key", {key}); };
    app.add_option_function<std::string>("", set_key)->envname("SHORTLINK_KEY")->group("");
}

Command all_commands() {
    Command top{{"shortlinkctl"}, "Manages the links, users and keys of an ngx_shortlink server."};
    top.subcommands = link_commands();
    std::ranges::move(history_commands(), std::back_inserter(top.subcommands));
    std::ranges::move(sheet_commands(), std::back_inserter(top.subcommands));
    std::ranges::move(stats_commands(), std::back_inserter(top.subcommands));
    top.subcommands.insert(top.subcommands.end(), {import_command(), export_command()});
    for (Command& command : account_commands()) {
        top.subcommands.push_back(std::move(command));
    }
    std::ranges::move(backup_commands(), std::back_inserter(top.subcommands));
    offer_sync(top);
    for (Command& command : node_commands()) {
        top.subcommands.push_back(std::move(command));
    }
    top.subcommands.push_back(webhook_command());
    top.example = "Exit status: 0 when all is done, 1 when something was refused, 2 for wrong usage.";
    return top;
}

int run_command(const Command& command, const Arguments& arguments) {
    try {
        Client client(arguments);
        const int status = run_and_sync(command, client, arguments);
        if (!std::cout.flush()) {
            throw std::runtime_error("cannot write to standard output");
        }
        return status;
    } catch (const UsageError& error) {
        complain(error.what());
        return wrong_usage;
    } catch (const ApiError& error) {
        report_refusal(arguments, error);
    } catch (const std::exception& error) {
        complain(error.what());
    }
    return something_refused;
}

int run_command_line(int count, const char* const* words) {
    const Command top = all_commands();
    const Command* chosen = &top;
    Arguments arguments;
    CLI::App app(top.help, top.names.front());
    app.set_version_flag("--version", "shortlinkctl " SHORTLINK_VERSION);
    describe_command(app, top, arguments, chosen);
    add_environment_to(app, arguments);
    try {
        app.parse(count, words);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? all_done : wrong_usage;
    }
    if (chosen->run == nullptr) {
        std::cerr << app.help();
        return wrong_usage;
    }
    return run_command(*chosen, arguments);
}

}  // namespace
}  // namespace shortlink::cli

int main(int argc, char** argv) {
    shortlink::start_crypto();
    return shortlink::cli::run_command_line(argc, argv);
}
