// Editing and deleting many links, with few requests.
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/base/batch_sender.hpp"
#include "cli/base/output.hpp"
#include "cli/commands/link_commands.hpp"
#include "cli/commands/link_options.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "transfer/text/text_lines.hpp"

namespace shortlink::cli {
namespace {

constexpr std::size_t codes_per_batch = 1000;

std::vector<std::string> codes_on_standard_input() {
    std::vector<std::string> codes;
    TextLines lines(std::cin, "");
    while (const std::optional<TextLine> line = lines.next()) {
        if (line->fault != TextLine::Fault::none) {
            throw UsageError(concat("line ", line->number, " ", line->describe_fault()));
        }
        if (!trim(line->text).empty()) {
            codes.emplace_back(trim(line->text));
        }
    }
    return codes;
}

// Sends `body` with one part of the codes after another, and prints a line for each code.
int send_codes(Client& client, const Arguments& arguments, const std::string& path, Json body, std::string_view done) {
    const std::vector<std::string> codes = arguments.has("code") ? arguments.list("code") : codes_on_standard_input();
    int status = all_done;
    const auto send = [&](std::span<const std::string> part) {
        body["codes"] = part;
        const Json reply = client.call({"POST", path, dump_json(body)});
        for (std::size_t i = 0; i < part.size(); ++i) {
            const Json& result = reply.at("results").at(i);
            if (arguments.is_on("json")) {
                std::cout << dump_json(result) << '\n';
            } else if (!result.contains("error")) {
                std::cout << done << ' ' << as_text(part[i]) << '\n';
            }
            report_warnings(result);
            if (result.contains("error")) {
                complain(concat(as_text(part[i]), ": ", as_text(result.at("detail"))));
                status = something_refused;
            }
        }
    };
    BatchSender sender;
    for (std::size_t start = 0; start < codes.size(); start += codes_per_batch) {
        sender.send(std::span(codes).subspan(start, std::min(codes_per_batch, codes.size() - start)), send,
                    [](const std::string& /*code*/, const ApiError& error) { throw error; });
    }
    return status;
}

Options batch_tag_options() {
    return {{"add_tags", "--add-tag", Option::Kind::list, "TAG", "Add a tag, and keep the others; may repeat"},
            {"remove_tags", "--remove-tag", Option::Kind::list, "TAG", "Take a tag off; may repeat"}};
}

int run_batch_edit(Client& client, const Arguments& arguments) {
    if (arguments.text("password_file") == "-" && !arguments.has("code")) {
        throw UsageError("standard input cannot hold both the password and the codes");
    }
    Json body = arguments.to_json(batch_tag_options());
    if (Json fields = read_fields_for_edit(arguments); !fields.empty()) {
        body["set"] = std::move(fields);
    }
    if (body.empty()) {
        throw UsageError("say what to change, as with --add-tag or --campaign; --help lists all");
    }
    return send_codes(client, arguments, "batch/edit", std::move(body), "Changed");
}

int run_batch_delete(Client& client, const Arguments& arguments) {
    return send_codes(client, arguments, "batch/delete", arguments.to_json(erase_options()), "Deleted");
}

}  // namespace

Command batch_command() {
    const Options codes{
        {"code", "CODE", Option::Kind::optional_operands, "", "Without any, one on each line of standard input"}};
    return {{"batch"},
            "Change or delete many links",
            {},
            nullptr,
            {{{"edit"},
              "Make the same change to many links",
              codes + link_options_for_edit() + batch_tag_options(),
              run_batch_edit,
              {},
              "Example: shortlinkctl batch edit spring summer --add-tag sale"},
             {{"delete"}, "Delete many links", codes + erase_options(), run_batch_delete}}};
}

}  // namespace shortlink::cli
