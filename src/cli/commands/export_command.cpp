// export: joins the pages of v1/export into one file.
#include "cli/base/output.hpp"
#include "cli/base/output_file.hpp"
#include "cli/commands/link_commands.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink::cli {
namespace {

constexpr int links_per_page = 5000;

Options export_query_options() {
    return list_filter_options() +
           Options{{"bom", "--bom", Option::Kind::flag, "", "Start CSV with the byte-order mark that Excel needs"},
                   {"deleted", "!--no-deleted", Option::Kind::flag, "", "Leave deleted codes out"}};
}

std::string export_format(const Arguments& arguments) {
    const std::string file = ascii_lower(arguments.text("output"));
    const bool hints_at_json = arguments.is_on("json") || file.ends_with(".jsonl") || file.ends_with(".ndjson");
    std::string format = arguments.has("format") ? arguments.text("format") : hints_at_json ? "jsonl" : "csv";
    if (format != "csv" && format != "jsonl") {
        throw UsageError(concat("--format must be csv or jsonl, not ", quote(format)));
    }
    return format;
}

void write_pages(Client& client, const Arguments& arguments, OutputFile& output) {
    std::string path = concat("export?format=", export_format(arguments), "&limit=", links_per_page);
    if (const std::string query = arguments.to_query(export_query_options()); !query.empty()) {
        path += "&" + query;
    }
    Progress progress;
    std::string cursor;
    std::size_t bytes = 0;
    do {
        const Reply page =
            client.send({.method = "GET", .path = concat(path, "&cursor=", percent_encode(cursor)), .may_retry = true});
        progress.clear();
        output.append(page.body);
        bytes += page.body.size();
        progress.show(concat(bytes / 1000, " kB exported"));
        cursor = page.next_cursor;
    } while (!cursor.empty());
}

int run_export(Client& client, const Arguments& arguments) {
    OutputFile output(arguments.text("output"));
    write_pages(client, arguments, output);
    output.finish();
    return all_done;
}

}  // namespace

Command export_command() {
    using enum Option::Kind;
    return {
        {"export"},
        "Write links as CSV or JSON Lines",
        Options{{"output", "-o,--output", text, "PATH", "In place of standard output"},
                {"format", "--format", text, "csv|jsonl", "csv, unless --json is given or PATH ends in .jsonl"}} +
            export_query_options(),
        run_export,
        {},
        "Example: shortlinkctl export -o links.jsonl\nAn admin's export holds password hashes, so keep it private."};
}

}  // namespace shortlink::cli
