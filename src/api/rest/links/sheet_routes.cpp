// A link for each row of a sheet, and its clicks: for a whole file, or for a batch of rows that the caller has read.
#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <sstream>

#include "api/formats/link_json.hpp"
#include "api/rest/links/row_answers.hpp"
#include "api/rest/parameters.hpp"
#include "api/rest/routes.hpp"
#include "core/text/text.hpp"
#include "transfer/sheets/sheet_run.hpp"

namespace shortlink {
namespace {

// These bound the time and the memory of one request.
constexpr std::int64_t most_rows_in_sheet = 100'000;
constexpr std::int64_t most_rows_in_batch = 5000;

constexpr std::array<std::string_view, 3> sheet_read_options{"encoding", "separator", "sheet"};

Result<Response> answer_batch(const Json& body, const char* name, const RowAnswerer& answer) {
    const auto items = body.find(name);
    if (items == body.end() || !items->is_array()) {
        return field_problem(name, "must be a list");
    }
    if (std::ssize(*items) > most_rows_in_batch) {
        return field_problem(name, concat("holds ", items->size(), " items; the limit is ", most_rows_in_batch),
                             Error::too_large);
    }
    Json reply;
    reply["results"] = answer(*items);
    return json_response(200, reply);
}

Result<Response> post_batch_shorten(Call& call) {
    const Result<Json> body = call.json();
    if (Refusal refusal = body.ok() ? check_object(*body, "", {"set", "links"}) : body.problem()) {
        return *refusal;
    }
    const Result<RowAnswerer> answer = link_maker(call, body->value("set", Json::object()));
    return answer.ok() ? answer_batch(*body, "links", *answer) : answer.problem();
}

Result<Response> post_batch_clicks(Call& call) {
    const Result<Json> body = call.json();
    const Refusal refusal = body.ok() ? check_object(*body, "", {"short_urls"}) : body.problem();
    return refusal ? *refusal : answer_batch(*body, "short_urls", click_counter(call));
}

// Works on some of the rows only, and tells how far that is. A last call without a limit then finds their links.
Json work_on_part(SheetRun& run, std::int64_t offset, std::int64_t limit, const RowAnswerer& answer) {
    std::int64_t done = 0;
    while (done < std::min(offset, run.data_rows())) {
        done += run.next_batch(std::min(offset - done, most_rows_in_batch)).data_rows;
    }
    Json results = Json::array();
    for (const std::int64_t end = std::min(done + limit, run.data_rows()); done < end;) {
        SheetBatch batch = run.next_batch(end - done);
        batch.set_answers(answer(batch.take_questions()));
        done += batch.data_rows;
        for (SheetBatch::Entry& entry : batch.entries) {
            if (entry.is_data) {
                entry.answer["row"] = entry.row.number;
                entry.answer["cells"] = std::move(entry.row.cells);
                results.push_back(std::move(entry.answer));
            }
        }
    }
    return {{"rows", run.data_rows()},
            {"columns", run.header()},
            {"note", null_if_empty(run.file().note())},
            {"results", std::move(results)},
            {"next_offset", done < run.data_rows() ? Json(done) : Json()}};
}

Response work_on_whole(SheetRun& run, const RowAnswerer& answer) {
    std::stringstream draft;
    std::int64_t refused = 0;
    for (SheetBatch batch; !(batch = run.next_batch(most_rows_in_batch)).entries.empty();) {
        batch.set_answers(answer(batch.take_questions()));
        refused += std::ranges::count_if(batch.entries, &SheetBatch::Entry::is_refused);
        run.write(batch, draft);
    }
    std::stringstream file;
    run.finish(draft, file);
    return {200,
            run.file().content_type(),
            std::move(file).str(),
            {{"X-Rows", concat(run.data_rows())}, {"X-Refused-Rows", concat(refused)}}};
}

Result<Response> serve_sheet(const Call& call, const Form& query, std::unique_ptr<SheetTask> task,
                             const RowAnswerer& answer) {
    ReadOptions options{.most_unpacked_bytes = most_unpacked_bytes_in_request};
    for (const std::string_view name : sheet_read_options) {
        const std::optional<std::string_view> value = find_field(query, name);
        if (Refusal refusal = value ? options.set(name, *value) : Refusal()) {
            return *refusal;
        }
    }
    const Result<std::int64_t> offset = integer_parameter(query, "offset", 0, 0, most_rows_in_sheet);
    const Result<std::int64_t> limit =
        offset.ok() ? integer_parameter(query, "limit", most_rows_in_batch, 0, most_rows_in_batch) : offset;
    if (const Refusal refusal = limit.ok() ? check_body_is_file(call.request) : limit.problem()) {
        return *refusal;
    }
    std::istringstream body(call.request.body);
    Result<SheetRun> run = SheetRun::open(body, options, std::move(task));
    if (!run.ok()) {
        return run.problem();
    }
    if (run->data_rows() > most_rows_in_sheet) {
        return Problem{Error::too_large, concat("the sheet has ", run->data_rows(), " rows; the limit is ",
                                                most_rows_in_sheet, ", and shortlinkctl has none")}
            .because("too_many_rows");
    }
    const bool is_part = find_field(query, "offset") || find_field(query, "limit");
    return is_part ? json_response(200, work_on_part(*run, *offset, *limit, answer)) : work_on_whole(*run, answer);
}

Result<Response> post_sheet_shorten(Call& call) {
    constexpr std::array<std::string_view, 9> own{"url",   "url_column", "id_column", "encoding", "separator",
                                                  "sheet", "offset",     "limit",     "namespace"};
    Result<Form> all = parse_query(call.request.query);
    if (!all.ok()) {
        return all.problem();
    }
    // The other parameters are the links' fields, as in a form.
    const auto fields = std::stable_partition(
        all->begin(), all->end(), [&](const FormField& field) { return std::ranges::count(own, field.name) > 0; });
    const Result<Json> shared = form_to_json({fields, all->end()});
    const Result<Form> query = shared.ok() ? check_query({all->begin(), fields}, own, "") : shared.problem();
    const Result<RowAnswerer> answer = query.ok() ? link_maker(call, *shared) : query.problem();
    if (!answer.ok()) {
        return answer.problem();
    }
    const ShortenOptions options{text_parameter(*query, "url"), text_parameter(*query, "url_column"),
                                 text_parameter(*query, "id_column")};
    return serve_sheet(call, *query, shorten_task(options, {}), *answer);
}

Result<Response> post_sheet_clicks(Call& call) {
    const Result<Form> query = call.query({"encoding", "separator", "sheet", "offset", "limit"});
    return query.ok() ? serve_sheet(call, *query, clicks_task(), click_counter(call)) : query.problem();
}

}  // namespace

std::span<const Route> sheet_routes() {
    static constexpr std::array routes{
        Route{"POST", "v1/sheets/shorten", Needs::create, post_sheet_shorten},
        Route{"POST", "v1/sheets/clicks", Needs::read, post_sheet_clicks},
        Route{"POST", "v1/batch/shorten", Needs::create, post_batch_shorten},
        Route{"POST", "v1/batch/clicks", Needs::read, post_batch_clicks},
    };
    return routes;
}

}  // namespace shortlink
