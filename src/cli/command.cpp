#include "cli/command.hpp"

#include <termios.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/client.hpp"
#include "cli/output.hpp"
#include "core/text.hpp"
#include "core/transfer/text_lines.hpp"

namespace shortlink::cli {
namespace {

std::string read_typed_secret(std::string_view what) {
    termios shown{};
    tcgetattr(STDIN_FILENO, &shown);
    termios hidden = shown;
    hidden.c_lflag = (hidden.c_lflag & ~static_cast<tcflag_t>(ECHO)) | ECHONL;
    tcsetattr(STDIN_FILENO, TCSANOW, &hidden);
    std::cerr << "Type the " << what << ": ";
    std::string secret;
    std::getline(std::cin, secret);
    tcsetattr(STDIN_FILENO, TCSANOW, &shown);
    return secret;
}

// Through TextLines, since Windows tools write a byte-order mark or UTF-16.
std::string first_line_of(std::istream& in) {
    TextLines lines(in, "");
    std::optional<TextLine> line = lines.next();
    while (line && line->text.empty()) {
        line = lines.next();
    }
    return line ? line->text : "";
}

}  // namespace

Options operator+(Options first, const Options& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

std::string Arguments::text(std::string_view key) const {
    const std::vector<std::string> values = list(key);
    return values.empty() ? "" : values.back();
}

std::vector<std::string> Arguments::list(std::string_view key) const {
    const auto found = values_.find(key);
    return found == values_.end() ? std::vector<std::string>() : found->second;
}

std::int64_t Arguments::number(std::string_view key) const {
    const std::int64_t number = parse_integer(text(key)).value_or(-1);
    if (number < 0) {
        throw UsageError(concat(quote(key), " must be a whole number, not ", quote(text(key))));
    }
    return number;
}

Json Arguments::to_json(const Options& options) const {
    Json json = Json::object();
    for (const Option& option : options) {
        if (!has(option.key)) {
            continue;
        }
        if (!is_utf8(join(list(option.key), " "))) {
            throw UsageError(concat(quote(option.key), " is not UTF-8; set the terminal to that encoding"));
        }
        switch (option.kind) {
            case Option::Kind::number: json[option.key] = number(option.key); break;
            case Option::Kind::list: json[option.key] = list(option.key); break;
            case Option::Kind::flag: json[option.key] = is_on(option.key); break;
            default: json[option.key] = text(option.key);
        }
    }
    return json;
}

std::string Arguments::to_query(const Options& options) const {
    std::vector<std::string> parameters;
    for (const Option& option : options) {
        if (has(option.key)) {
            parameters.push_back(concat(option.key, "=", percent_encode(text(option.key))));
        }
    }
    return join(parameters, "&");
}

std::string path_segment(const std::string& operand) {
    // nginx would take these for steps in the path, and reach another route.
    for (const std::string_view part : split(operand, '/')) {
        if (part.empty() || part == "." || part == "..") {
            throw UsageError(concat(quote(operand), " is no code, name or id"));
        }
    }
    return percent_encode(operand);
}

int delete_each(Client& client, const Arguments& arguments, const std::string& key,
                const std::function<std::string(const std::string&)>& path_of) {
    int status = all_done;
    for (const std::string& operand : arguments.list(key)) {
        try {
            client.send({"DELETE", path_of(operand)});
            std::cout << (arguments.is_on("json") ? dump_json({{key, operand}, {"deleted", true}})
                                                  : "Deleted " + as_text(operand))
                      << '\n';
        } catch (const ApiError& error) {
            if (error.status != 400 && error.status != 404) {
                throw;
            }
            report_refusal(arguments, error);
            status = something_refused;
        }
    }
    return status;
}

std::ifstream open_input(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    const int fault = !file ? errno : std::filesystem::is_directory(path) ? EISDIR : 0;
    if (fault != 0) {
        throw UsageError(concat("cannot read ", path, ": ", std::strerror(fault)));
    }
    return file;
}

std::string read_secret(const std::string& path, std::string_view what) {
    std::string secret;
    if (path == "-") {
        secret = isatty(STDIN_FILENO) == 1 ? read_typed_secret(what) : first_line_of(std::cin);
    } else {
        std::ifstream file = open_input(path);
        secret = first_line_of(file);
    }
    if (secret.empty() || !is_utf8(secret)) {
        throw UsageError(concat(path == "-" ? "standard input" : path, " holds no ", what, " in UTF-8"));
    }
    return secret;
}

}  // namespace shortlink::cli
