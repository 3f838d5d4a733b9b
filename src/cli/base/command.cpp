#include "cli/base/command.hpp"

#include <bsd/readpassphrase.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/base/client.hpp"
#include "cli/base/output.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "transfer/text/text_lines.hpp"

namespace shortlink::cli {
namespace {

std::string read_typed_secret(std::string_view what) {
    std::array<char, 4096> secret{};  // A terminal takes no longer line.
    const char* typed =
        readpassphrase(concat("Type the ", what, ": ").c_str(), secret.data(), secret.size(), RPP_ECHO_OFF);
    return typed == nullptr ? "" : typed;
}

// Reads through TextLines, since Windows tools write a byte-order mark.
std::string first_line_of(std::istream& in, std::string_view source, std::string_view what) {
    TextLines lines(in, "");
    std::optional<TextLine> line = lines.next();
    while (line && line->text.empty()) {
        line = lines.next();
    }
    if (line && line->fault == TextLine::Fault::too_long) {
        throw UsageError(concat(source, " holds no ", what, ": line ", line->number, " ", line->describe_fault()));
    }
    return line && line->fault == TextLine::Fault::none ? line->text : "";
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
    if (operand.empty() || operand == "." || contains(concat("/", operand, "/"), "/../")) {
        throw UsageError(concat(quote(operand), " is no code, name or id"));
    }
    return percent_encode(operand);
}

int delete_each(Client& client, const Arguments& arguments, const std::string& key,
                const std::function<std::string(const std::string&)>& path_of, std::string_view done) {
    int status = all_done;
    for (const std::string& operand : arguments.list(key)) {
        try {
            Progress progress;
            for (Reply reply; (reply = client.send({"DELETE", path_of(operand)})).status == 202;) {
                progress.show(
                    concat(as_text(operand), ": ", as_text(Json::parse(reply.body).at("links_left")), " links to go"));
            }
            progress.clear();
            std::cout << (arguments.is_on("json") ? dump_json({{key, operand}, {"deleted", true}})
                                                  : concat(done, " ", as_text(operand)))
                      << '\n';
        } catch (const ApiError& error) {
            if (error.status != 400 && error.status != 404 && error.status != 409) {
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
    const std::string source = path == "-" ? "standard input" : path;
    std::string secret;
    if (path == "-") {
        secret = isatty(STDIN_FILENO) == 1 ? read_typed_secret(what) : first_line_of(std::cin, source, what);
    } else {
        std::ifstream file = open_input(path);
        secret = first_line_of(file, source, what);
    }
    if (secret.empty() || !is_utf8(secret)) {
        throw UsageError(concat(source, " holds no ", what, " in UTF-8"));
    }
    return secret;
}

}  // namespace shortlink::cli
