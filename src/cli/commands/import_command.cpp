// import: reads a file of any size in the same way as v1/import.
#include "cli/base/input_file.hpp"
#include "cli/base/upload.hpp"
#include "transfer/links/link_file.hpp"

namespace shortlink::cli {
namespace {

Result<LinkFile> survey_showing_progress(std::istream& in, const ReadOptions& options) {
    Progress progress;
    progress.show("Checking the file...");
    return LinkFile::survey(in, options);
}

int import_stream(Client& client, const Arguments& arguments, std::istream& in, const ReadOptions& options) {
    Result<LinkFile> file = survey_showing_progress(in, options);
    if (!file.ok()) {
        refuse_file(file.problem(), "nothing was imported");
    }
    Upload upload(client, arguments, file->last_line());
    try {
        file->read([&](std::int64_t line, const Result<Json>& fields) { upload.add(line, fields); });
        return upload.finish(file->notes());
    } catch (const std::exception&) {
        if (const std::string summary = upload.summary_so_far(); !summary.empty()) {
            complain(summary);
        }
        throw;
    }
}

int run_import(Client& client, const Arguments& arguments) {
    const ReadOptions options = read_options_from(arguments);
    return import_stream(client, arguments, *open_seekable_input(arguments.text("file")), options);
}

}  // namespace

Command import_command() {
    using enum Option::Kind;
    return {
        {"import"},
        "Import an export of YOURLS, Shlink, Dub, Bitly or this program, a list of URLs, or a redirect map",
        Options{
            {"file", "FILE", operand, "", "- for standard input"},
            {"dry_run", "--dry-run", flag, "", "Report what would happen, and store nothing"},
            {"overwrite", "--overwrite", flag, "", "Change links whose code is taken by a different link"},
            {"partial", "--partial", flag, "", "Take an export although rows are missing, as after filtering it"},
            {"format", "--format", text, "NAME",
             "csv, xlsx, jsonl, json, urls, nginx-map or redirects; recognised unless given"},
            {"date_order", "--date-order", text, "dmy|mdy|ymd", "For dates such as 01/02/2024"},
            {"timezone", "--timezone", text, "ZONE",
             "Of times that name none: Europe/Berlin or +02:00; UTC by default"},
            {"columns", "--columns", text, "LIST", "url=Target,code=Name; or code,url,-,clicks if there is no header"},
            {"domain", "--domain", text, "HOST", "Only the rows whose short link is on this host"}} +
            table_options(),
        run_import,
        {},
        "Example: shortlinkctl import --dry-run yourls.csv\nRunning an import again makes no duplicates."};
}

}  // namespace shortlink::cli
