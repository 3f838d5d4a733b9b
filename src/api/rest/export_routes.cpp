// Exporting links as a file, whole or in pages.
#include <array>
#include <nlohmann/json.hpp>

#include "api/formats/archived_link.hpp"
#include "api/formats/export_cursor.hpp"
#include "api/rest/parameters.hpp"
#include "api/rest/routes.hpp"
#include "core/text/text.hpp"
#include "transfer/links/export_marks.hpp"
#include "transfer/links/link_row.hpp"

namespace shortlink {
namespace {

// These bound the time and the memory of one request.
constexpr std::int64_t most_links_in_whole_export = 100'000;
constexpr std::size_t largest_whole_export = 64 << 20;
constexpr std::int64_t most_links_in_export_page = 10'000;
constexpr std::size_t largest_export_page = 8 << 20;
constexpr std::int64_t links_per_export_step = 1000;

struct ExportJob {
    LinkFilter filter;
    bool is_csv = true;
    bool with_byte_order_mark = false;
    bool with_deleted = false;
    std::optional<ExportCursor> cursor{};  // Nothing on the first page.
};

Problem unknown_export_cursor() { return field_problem("cursor", "must be the X-Next-Cursor of an earlier page"); }

Problem export_too_large() {
    return {Error::too_large,
            "there are too many links for one reply; use shortlinkctl export, or ask for pages with limit="};
}

Result<ExportJob> read_export_query(const Form& query) {
    ExportJob job{read_link_filter(query)};
    const std::string_view format = find_field(query, "format").value_or("csv");
    if (format != "csv" && format != "jsonl") {
        return field_problem("format", "must be csv or jsonl");
    }
    job.is_csv = format == "csv";
    if (const std::optional<std::string_view> cursor = find_field(query, "cursor")) {
        job.cursor = parse_export_cursor(*cursor);
        if (!job.cursor) {
            return unknown_export_cursor();
        }
    }
    if (Refusal refusal = assign(job.with_byte_order_mark, boolean_parameter(query, "bom", false))) {
        return *refusal;
    }
    if (Refusal refusal = assign(job.with_deleted, boolean_parameter(query, "deleted", true))) {
        return *refusal;
    }
    // A deleted link keeps nothing that these filters could match.
    const bool is_filtered = job.filter.is_narrower_than_owner();
    job.with_deleted = job.with_deleted && !is_filtered;
    return job;
}

// One reply. Each row waits for the next one, since only then is it known not to be the last.
class ExportPage {
public:
    ExportPage(const Call& call, const ExportJob& job)
        : call_(call),
          job_(job),
          links_(call.services.link_export(call.request.scope, call.caller)),
          cursor_(job.cursor ? *job.cursor : ExportCursor{links_.start()}) {}

    // Goes on until the export ends, or has gone through that many links or come to that many bytes.
    Refusal fill(std::int64_t most_links, std::size_t most_bytes) {
        const std::int64_t most_rows = cursor_.rows + most_links;
        if (!cursor_.held_code.empty()) {
            const std::optional<Link> held = links_.find(cursor_.held_code);
            if (!held) {
                return unknown_export_cursor();
            }
            add({*held});
        }
        for (std::int64_t left = most_links + (held_ ? 0 : 1);
             !is_walk_done() && left > 0 && rows_.size() < most_bytes;) {
            const std::int64_t step = std::min(left, links_per_export_step);
            const ExportPlace::Stage stage = cursor_.place.stage;
            const Result<std::vector<Link>> links =
                links_.next(job_.filter, job_.with_deleted, cursor_.place, static_cast<std::size_t>(step));
            if (!links.ok()) {
                return links.problem();
            }
            // A search that finds little still takes time, so a step counts in full unless it was its stage's last.
            left -= cursor_.place.stage == stage ? step : std::ssize(*links);
            add(*links);
        }
        if (is_walk_done() && cursor_.rows < most_rows) {
            write_held(true);
        }
        return {};
    }

    bool is_last() const { return is_walk_done() && !held_; }
    std::string next_cursor() const { return format_export_cursor(cursor_); }

    std::string take_body() {
        std::string head;
        if (job_.is_csv && !job_.cursor) {
            head = job_.with_byte_order_mark ? "\xef\xbb\xbf" : "";
            append_csv_header(head, !is_last() || cursor_.rows > 0);
        }
        return std::move(rows_.insert(0, head));
    }

private:
    bool is_walk_done() const { return cursor_.place.stage == ExportPlace::Stage::done; }

    void add(const std::vector<Link>& links) {
        const std::vector<std::vector<Block>> blocks = links_.blocks_on(links);
        for (std::size_t i = 0; i < links.size(); ++i) {
            write_held(false);
            held_ = archive_link(links[i], blocks[i], call_.request.scope, call_.caller);
            cursor_.held_code = links[i].code;
        }
    }

    void write_held(bool is_last_row) {
        if (!held_) {
            return;
        }
        const std::string mark = export_mark(++cursor_.rows, is_last_row);
        if (job_.is_csv) {
            append_csv_link(rows_, std::move(*held_), mark);
        } else {
            append_json_link(rows_, *held_, mark);
        }
        held_.reset();
    }

    const Call& call_;
    const ExportJob& job_;
    LinkExport links_;
    ExportCursor cursor_;
    std::optional<Json> held_;
    std::string rows_;
};

Result<Response> get_export(Call& call) {
    const Result<Form> query = call.query(
        {"format", "bom", "deleted", "limit", "cursor", "q", "tag", "campaign", "channel", "external_id", "owner"});
    const Result<ExportJob> job = query.ok() ? read_export_query(*query) : query.problem();
    const Result<std::int64_t> limit =
        job.ok() ? integer_parameter(*query, "limit", most_links_in_whole_export, 1, most_links_in_export_page)
                 : job.problem();
    if (!limit.ok()) {
        return limit.problem();
    }
    const bool is_paged = find_field(*query, "limit").has_value();
    const LinkExport links = call.services.link_export(call.request.scope, call.caller);
    if (!is_paged && !job->cursor && links.surely_exceeds(job->filter, job->with_deleted, most_links_in_whole_export)) {
        return export_too_large();
    }
    ExportPage page(call, *job);
    if (Refusal refusal = page.fill(*limit, is_paged ? largest_export_page : largest_whole_export)) {
        return *refusal;
    }
    if (!page.is_last() && !is_paged) {
        return export_too_large();
    }
    Response response{200, job->is_csv ? "text/csv; charset=utf-8" : "application/x-ndjson", page.take_body()};
    response.headers.push_back(
        {"Content-Disposition", concat("attachment; filename=\"links.", job->is_csv ? "csv" : "jsonl", "\"")});
    if (!page.is_last()) {
        response.headers.push_back({"X-Next-Cursor", page.next_cursor()});
    }
    return response;
}

}  // namespace

std::span<const Route> export_routes() {
    static constexpr std::array routes{
        Route{"GET", "v1/export", Needs::read, get_export},
    };
    return routes;
}

}  // namespace shortlink
