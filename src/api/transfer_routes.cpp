// Importing and exporting files of links.
#include <array>
#include <nlohmann/json.hpp>
#include <sstream>

#include "api/importer.hpp"
#include "api/route.hpp"
#include "core/transfer/link_file.hpp"
#include "core/transfer/link_row.hpp"
#include "store/deleted_links.hpp"

namespace shortlink {
namespace {

// These bound the time and the memory of one request.
constexpr std::int64_t most_links_in_file = 100'000;
constexpr std::size_t largest_whole_export = 64 << 20;
constexpr std::int64_t most_links_in_export_page = 10'000;
constexpr std::size_t largest_export_page = 8 << 20;
constexpr std::int64_t links_per_export_step = 1000;

// Followed by the last deleted code in hexadecimal. No cursor of a listing starts so.
constexpr std::string_view among_deleted = "deleted-";

Result<bool> switch_parameter(const Form& query, std::string_view name, bool fallback) {
    const std::string_view value = find_field(query, name).value_or(fallback ? "true" : "false");
    if (value != "true" && value != "1" && value != "false" && value != "0") {
        return field_problem(name, "must be true or false");
    }
    return value == "true" || value == "1";
}

Refusal read_import_query(const Call& call, Importer::Mode& mode, ReadOptions& options) {
    const Result<Form> query = call.query(
        {"dry_run", "overwrite", "format", "encoding", "separator", "date_order", "timezone", "columns", "domain"});
    if (!query) {
        return query.problem();
    }
    for (const std::string_view name : read_option_names) {
        const std::optional<std::string_view> value = find_field(*query, name);
        if (Refusal refusal = value ? options.set(name, *value) : Refusal()) {
            return refusal;
        }
    }
    const Refusal refusal = assign(mode.dry_run, switch_parameter(*query, "dry_run", false));
    return refusal ? refusal : assign(mode.overwrite, switch_parameter(*query, "overwrite", false));
}

Result<Response> post_import(Call& call) {
    Importer::Mode mode;
    ReadOptions options;
    if (Refusal refusal = read_import_query(call, mode, options)) {
        return *refusal;
    }
    if (ascii_lower(call.request.header("content-type")).starts_with("multipart/")) {
        return Problem{Error::invalid_request,
                       "send the file itself as the body, as curl --data-binary does, not a form"};
    }
    std::istringstream body(call.request.body);
    Result<LinkFile> file = LinkFile::survey(body, std::move(options));
    if (!file) {
        return file.problem();
    }
    if (file->rows() > most_links_in_file) {
        return Problem{Error::too_large, concat("the file has ", file->rows(), " rows; the limit is ",
                                                most_links_in_file, ", and shortlinkctl import has none")};
    }
    Importer importer(call, mode);
    file->read([&](std::int64_t line, Result<Json> fields) { importer.add(line, std::move(fields)); });
    Json report = importer.finish(file->notes());
    report["format"] = file_format_names.at(static_cast<std::size_t>(file->format()));
    return json_response(200, report);
}

// An export on its way: the live links, newest first, and then the deleted ones.
struct ExportJob {
    LinkFilter filter;
    bool is_csv = true;
    bool with_mark = false;
    bool with_deleted = false;
    std::optional<std::string> cursor{};  // Empty text at the start; nothing at the end.
};

Result<ExportJob> read_export_query(const Form& query) {
    const auto text = [&](std::string_view name) { return std::string(find_field(query, name).value_or("")); };
    ExportJob job{{"", or_null(text("owner")), text("tag"), text("campaign"), text("q")}};
    job.is_csv = text("format") != "jsonl";
    job.cursor = text("cursor");
    if (job.is_csv && !text("format").empty() && text("format") != "csv") {
        return field_problem("format", "must be csv or jsonl");
    }
    if (Refusal refusal = assign(job.with_mark, switch_parameter(query, "bom", false))) {
        return *refusal;
    }
    if (Refusal refusal = assign(job.with_deleted, switch_parameter(query, "deleted", true))) {
        return *refusal;
    }
    job.with_deleted = job.with_deleted && !job.is_csv && (text("tag") + text("campaign") + text("q")).empty();
    return job;
}

Result<std::vector<Link>> next_exported_links(const Call& call, ExportJob& job, std::size_t count) {
    const std::string cursor = job.cursor.value_or("");
    const bool is_past_live = job.with_deleted && cursor.starts_with(among_deleted);
    const auto after_code = is_past_live ? from_hex(cursor.substr(among_deleted.size())) : std::nullopt;
    const std::optional<ListCursor> after = parse_cursor(cursor);
    if (!cursor.empty() && !after && !after_code) {
        return field_problem("cursor", "must be the X-Next-Cursor of an earlier page");
    }
    if (after_code) {
        const std::optional<std::string> owner = call.caller.admin ? job.filter.owner : call.caller.name;
        std::vector<Link> links = call.node.store.read(Purpose::general, [&](Connection& db) {
            return list_deleted_links(db, call.request.scope.space, owner, *after_code, count);
        });
        job.cursor =
            links.size() < count ? std::nullopt : std::optional(concat(among_deleted, to_hex(links.back().code)));
        return links;
    }
    Result<LinkPage> page = call.links().list(job.filter, after, count);
    if (!page) {
        return page.problem();
    }
    job.cursor = page->next ? format_cursor(*page->next) : or_null(std::string(job.with_deleted ? among_deleted : ""));
    return std::move(page->links);
}

// Goes on until the export ends, or has gone through that many links or come to that many bytes.
Result<std::string> write_export(const Call& call, ExportJob& job, std::int64_t most_links, std::size_t most_bytes) {
    std::string out;
    if (job.is_csv && job.cursor == "") {
        out = job.with_mark ? "\xef\xbb\xbf" : "";
        append_csv_header(out);
    }
    for (std::int64_t left = most_links; job.cursor && left > 0 && out.size() < most_bytes;) {
        const std::int64_t step = std::min(left, links_per_export_step);
        const Result<std::vector<Link>> links = next_exported_links(call, job, static_cast<std::size_t>(step));
        if (!links) {
            return links.problem();
        }
        // A search that finds little still takes time, so a step counts in full unless it was the last.
        left -= job.cursor == among_deleted ? std::ssize(*links) : step;
        for (const Link& link : *links) {
            const Json fields = archive_link(link, call.request.scope, call.caller, !job.is_csv);
            if (job.is_csv) {
                append_csv_link(out, fields);
            } else {
                out += dump_json(fields) + "\n";
            }
        }
    }
    return out;
}

Result<Response> get_export(Call& call) {
    const Result<Form> query =
        call.query({"format", "bom", "deleted", "limit", "cursor", "q", "tag", "campaign", "owner"});
    Result<ExportJob> job = query ? read_export_query(*query) : query.problem();
    const Result<std::int64_t> limit =
        job ? integer_parameter(*query, "limit", most_links_in_file, 1, most_links_in_export_page) : job.problem();
    if (!limit) {
        return limit.problem();
    }
    const bool is_paged = find_field(*query, "limit").has_value();
    Result<std::string> body = write_export(call, *job, *limit, is_paged ? largest_export_page : largest_whole_export);
    if (!body) {
        return body.problem();
    }
    if (job->cursor && !is_paged) {
        return Problem{Error::too_large,
                       "there are too many links for one reply; use shortlinkctl export, or ask for pages with limit="};
    }
    Response response{200, job->is_csv ? "text/csv; charset=utf-8" : "application/x-ndjson", std::move(*body)};
    response.headers.push_back(
        {"Content-Disposition", concat("attachment; filename=\"links.", job->is_csv ? "csv" : "jsonl", "\"")});
    if (job->cursor) {
        response.headers.push_back({"X-Next-Cursor", *job->cursor});
    }
    return response;
}

}  // namespace

std::span<const Route> transfer_routes() {
    static constexpr std::array routes{
        Route{"POST", "v1/import", Needs::key, post_import},
        Route{"GET", "v1/export", Needs::key, get_export},
    };
    return routes;
}

}  // namespace shortlink
