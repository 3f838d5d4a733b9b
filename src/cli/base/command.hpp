// The subcommands as plain data, from which main.cpp makes the parser and the help. Main thread.
#pragma once

#include <fstream>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json.hpp"

namespace shortlink::cli {

inline constexpr int all_done = 0;
inline constexpr int something_refused = 1;
inline constexpr int wrong_usage = 2;

// Ends the program with wrong_usage. Any other exception ends it with something_refused.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Option {
    enum class Kind {
        text,
        number,
        list,     // May repeat.
        flag,     // A name that starts with `!` sets false.
        operand,  // This and the kinds below it are given without a flag.
        optional_operand,
        operands,
        optional_operands,
    };

    std::string key;    // The API's name for it, where it has one.
    std::string flags;  // As CLI11 takes them.
    Kind kind;
    std::string value_name;
    std::string help;
};

using Options = std::vector<Option>;
Options operator+(Options first, const Options& second);

// What the user gave, by Option::key. A flag's value is `true` or `false`.
class Arguments {
public:
    void set(const std::string& key, std::vector<std::string> values) { values_[key] = std::move(values); }

    bool has(std::string_view key) const { return values_.contains(key); }
    bool is_on(std::string_view key) const { return text(key) == "true"; }
    // Both are empty for what was not given.
    std::string text(std::string_view key) const;
    std::vector<std::string> list(std::string_view key) const;
    std::int64_t number(std::string_view key) const;

    // Those of the options that were given, as a JSON object and as a query string.
    Json to_json(const Options& options) const;
    std::string to_query(const Options& options) const;

private:
    std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

class Client;

struct Command {
    std::vector<std::string> names;  // All but the first are aliases.
    std::string help;
    Options options{};
    int (*run)(Client&, const Arguments&) = nullptr;
    std::vector<Command> subcommands{};
    std::string example{};
};

// Each is defined in the file of its name in cli/commands/.
std::vector<Command> stats_commands();
Command batch_command();
std::vector<Command> sheet_commands();
Command import_command();
Command export_command();
Command webhook_command();
std::vector<Command> account_commands();
Command team_command();

// An operand as one segment of an API path.
std::string path_segment(const std::string& operand);

// Deletes what each of the operands names, and goes on past those that are refused. A deletion that the
// API has only begun is asked for again.
int delete_each(Client& client, const Arguments& arguments, const std::string& key,
                const std::function<std::string(const std::string&)>& path_of, std::string_view done = "Deleted");

// Throws a UsageError that says why the file cannot be read.
std::ifstream open_input(const std::string& path);

// The first line of a file, or for `-` of standard input, where a terminal does not show it.
std::string read_secret(const std::string& path, std::string_view what);

}  // namespace shortlink::cli
