// import: reads a file as v1/import would, but of any size.
#include <date/tz.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <iostream>

#include "cli/upload.hpp"
#include "core/text.hpp"
#include "core/transfer/cell_time.hpp"
#include "core/transfer/link_file.hpp"

namespace shortlink::cli {
namespace {

// A clock time that a change to or from summer time skips or repeats counts as the earlier instant.
TimeZone named_time_zone(const std::string& name) {
    try {
        return [zone = date::locate_zone(name)](std::chrono::local_seconds local) {
            return zone->to_sys(date::local_seconds(local.time_since_epoch()), date::choose::earliest);
        };
    } catch (const std::exception&) {
        throw UsageError(
            concat("--timezone must be a name from tzdata such as Europe/Berlin, or an offset such as "
                   "+02:00, not ",
                   quote(name)));
    }
}

ReadOptions read_options_from(const Arguments& arguments) {
    ReadOptions options{.on_command_line = true};
    for (const std::string_view name : read_option_names) {
        const std::string value = arguments.text(name);
        if (!arguments.has(name)) {
            continue;
        }
        if (name == "timezone" && !read_utc_offset(value)) {
            options.timezone = named_time_zone(value);
        } else if (const Refusal refusal = options.set(name, value)) {
            throw UsageError(refusal->detail);
        }
    }
    return options;
}

// A file is read twice, so what comes through a pipe is kept in a temporary file that has no name.
std::fstream spooled(std::istream& pipe) {
    std::string path = std::filesystem::temp_directory_path() / "shortlinkctl-XXXXXX";
    const int descriptor = mkstemp(path.data());
    std::fstream copy;
    if (descriptor >= 0) {
        copy.open(path, std::ios::in | std::ios::out | std::ios::binary);
        unlink(path.c_str());
        close(descriptor);
    }
    std::vector<char> block(65536);
    while (copy.is_open() && copy && pipe.read(block.data(), std::ssize(block)).gcount() > 0) {
        copy.write(block.data(), pipe.gcount());
    }
    if (!copy.is_open() || !copy.flush() || pipe.bad()) {
        throw std::runtime_error(concat("cannot copy the input to ", path, ": ", std::strerror(errno),
                                        "; set TMPDIR to a folder with room"));
    }
    return copy;
}

Result<LinkFile> survey_showing_progress(std::istream& in, const ReadOptions& options) {
    Progress progress;
    progress.show("Checking the file...");
    return LinkFile::survey(in, options);
}

int import_stream(Client& client, const Arguments& arguments, std::istream& in, const ReadOptions& options) {
    Result<LinkFile> file = survey_showing_progress(in, options);
    if (!file) {
        const Problem& problem = file.problem();
        throw ApiError(400, "nothing was imported: " + problem.detail,
                       dump_json({{"error", describe(problem.error).name}, {"detail", problem.detail}}));
    }
    Upload upload(client, arguments, file->last_line());
    try {
        file->read([&](std::int64_t line, const Result<Json>& fields) { upload.add(line, fields); });
        return upload.finish(file->notes());
    } catch (const std::exception&) {
        if (const std::string account = upload.account_so_far(); !account.empty()) {
            complain(account);
        }
        throw;
    }
}

int run_import(Client& client, const Arguments& arguments) {
    const ReadOptions options = read_options_from(arguments);
    const std::string path = arguments.text("file");
    std::ifstream file = path == "-" ? std::ifstream() : open_input(path);
    if (path != "-" && std::filesystem::is_regular_file(path)) {
        return import_stream(client, arguments, file, options);
    }
    std::fstream copy = spooled(path == "-" ? std::cin : file);
    return import_stream(client, arguments, copy, options);
}

}  // namespace

Command import_command() {
    using enum Option::Kind;
    return {
        {"import"},
        "Import an export of YOURLS, Shlink, Dub, Bitly or this program, or a list of URLs",
        {{"file", "FILE", operand, "", "- for standard input"},
         {"dry_run", "--dry-run", flag, "", "Report what would happen, and store nothing"},
         {"overwrite", "--overwrite", flag, "", "Change links whose code is taken by a different link"},
         {"format", "--format", text, "csv|jsonl|urls", "Recognised unless given"},
         {"encoding", "--encoding", text, "NAME", "Such as windows-1252; UTF-8 and UTF-16 are recognised"},
         {"separator", "--separator", text, "NAME", "comma, semicolon, tab or bar; recognised unless given"},
         {"date_order", "--date-order", text, "dmy|mdy|ymd", "For dates such as 01/02/2024"},
         {"timezone", "--timezone", text, "ZONE", "Of times that name none: Europe/Berlin or +02:00; UTC by default"},
         {"columns", "--columns", text, "LIST", "url=Target,code=Name; or code,url,-,clicks if there is no header"},
         {"domain", "--domain", text, "HOST", "Only the rows whose short link is on this host"}},
        run_import,
        {},
        "Example: shortlinkctl import --dry-run yourls.csv\nRunning an import again makes no duplicates."};
}

}  // namespace shortlink::cli
