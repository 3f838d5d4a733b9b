// export: joins the pages of v1/export into one file.
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <iostream>

#include "cli/link_commands.hpp"
#include "cli/output.hpp"
#include "core/crypto.hpp"
#include "core/text.hpp"

namespace shortlink::cli {
namespace {

namespace fs = std::filesystem;

constexpr int links_per_page = 5000;

Options export_query_options() {
    return list_filter_options() +
           Options{{"bom", "--bom", Option::Kind::flag, "", "Start CSV with the byte-order mark that Excel needs"},
                   {"deleted", "!--no-deleted", Option::Kind::flag, "", "Leave deleted codes out of JSON Lines"}};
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

void write_pages(Client& client, const Arguments& arguments, std::ostream& out, const std::string& name) {
    std::string path = concat("export?format=", export_format(arguments), "&limit=", links_per_page);
    if (const std::string query = arguments.to_query(export_query_options()); !query.empty()) {
        path += "&" + query;
    }
    Progress progress;
    std::string cursor;
    std::size_t bytes = 0;
    do {
        const Reply page =
            client.send({.method = "GET", .path = concat(path, "&cursor=", percent_encode(cursor)), .patient = true});
        progress.clear();
        if (!(out << page.body).flush()) {
            throw std::runtime_error(concat("cannot write to ", name, ": ", std::strerror(errno)));
        }
        bytes += page.body.size();
        progress.show(concat(bytes / 1000, " kB exported"));
        cursor = page.next_cursor;
    } while (!cursor.empty());
}

void write_file(Client& client, const Arguments& arguments, const fs::path& path, const std::string& name) {
    std::ofstream out(path, std::ios::binary);
    if (!out) {
        throw std::runtime_error(concat("cannot write to ", name, ": ", std::strerror(errno)));
    }
    write_pages(client, arguments, out, name);
}

int run_export(Client& client, const Arguments& arguments) {
    const std::string name = arguments.text("output");
    if (name.empty() || name == "-") {
        write_pages(client, arguments, std::cout, "standard output");
        return all_done;
    }
    if (fs::exists(name) && !fs::is_regular_file(name)) {
        write_file(client, arguments, name, name);
        return all_done;
    }
    // An export may hold password hashes, and one that fails must not take the place of the last good one.
    umask(077);
    const fs::path target = fs::weakly_canonical(name);
    const fs::path partial = concat(target.string(), ".partial-", random_text(6));
    try {
        write_file(client, arguments, partial, name);
        fs::rename(partial, target);
    } catch (...) {
        unlink(partial.c_str());
        throw;
    }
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
        "Example: shortlinkctl export -o links.jsonl\nOnly JSON Lines holds all that is needed to restore the links."};
}

}  // namespace shortlink::cli
