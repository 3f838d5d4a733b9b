// shorten and clicks: read a sheet of any size, ask the API about its rows in batches, and write it back.
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <future>
#include <iostream>

#include "cli/base/batch_sender.hpp"
#include "cli/base/input_file.hpp"
#include "cli/base/output.hpp"
#include "cli/base/output_file.hpp"
#include "cli/commands/link_options.hpp"
#include "core/text/text.hpp"
#include "transfer/sheets/sheet_run.hpp"

namespace shortlink::cli {
namespace {

constexpr std::int64_t rows_per_request = 2000;
// The server prepares one batch while it commits another.
constexpr std::size_t requests_at_once = 2;
constexpr std::int64_t most_refusals_shown = 20;
constexpr std::int64_t most_warned_rows_shown = 5;

// One connection to a batch route. One thread at a time.
class RowChannel {
public:
    // `opening` is the body up to its list of questions.
    RowChannel(Client client, std::string path, std::string opening)
        : client_(std::move(client)), path_(std::move(path)), opening_(std::move(opening)) {}

    SheetBatch answer(SheetBatch batch) {
        std::vector<std::string> questions;
        for (const Json& question : batch.take_questions()) {
            questions.push_back(dump_json(question));
        }
        Json answers = Json::array();
        sender_.send<std::string>(
            questions,
            [&](std::span<const std::string> part) { std::ranges::move(ask(part), std::back_inserter(answers)); },
            [&](const std::string& /*question*/, const ApiError& error) {
                answers.push_back(refused_row({Error::too_large, error.what()}));
            });
        batch.set_answers(std::move(answers));
        return batch;
    }

    Json::array_t ask(std::span<const std::string> questions) {
        const std::string body = concat(opening_, "[", join({questions.begin(), questions.end()}, ","), "]}");
        Json reply = client_.call({.method = "POST", .path = path_, .body = body, .may_retry = true});
        return std::move(reply.at("results").get_ref<Json::array_t&>());
    }

private:
    Client client_;
    std::string path_;
    std::string opening_;
    BatchSender sender_;
};

struct RowCounts {
    std::int64_t rows = 0;
    std::int64_t refused = 0;
    std::int64_t warned = 0;
    std::int64_t found = 0;
    std::int64_t elsewhere = 0;
    std::int64_t clicked = 0;

    void add(const SheetBatch& batch, Progress& progress) {
        rows += batch.data_rows;
        for (const SheetBatch::Entry& entry : batch.entries) {
            if (entry.is_refused() && ++refused <= most_refusals_shown) {
                progress.clear();
                complain(concat("row ", entry.row.number, ": ", as_text(entry.answer.at("detail"))));
            }
            if (entry.answer.contains("warnings") && ++warned <= most_warned_rows_shown) {
                progress.clear();
                for (const Json& warning : entry.answer.at("warnings")) {
                    complain(concat("warning: row ", entry.row.number, ": ", as_text(warning.at("detail"))));
                }
            }
            if (const auto earlier = entry.answer.find("found"); earlier != entry.answer.end()) {
                ++found;
                elsewhere += *earlier == "elsewhere" ? 1 : 0;
            }
            clicked += entry.answer.is_object() && entry.answer.value("clicks", std::int64_t{0}) > 0 ? 1 : 0;
        }
    }
};

// What sets the two commands apart.
struct SheetJob {
    std::unique_ptr<SheetTask> task;
    std::string path;
    std::string opening;
    std::string_view consequence_of_refusal;
};

RowCounts answer_rows(const Client& client, const SheetJob& job, SheetRun& run, std::ostream& draft) {
    std::vector<RowChannel> channels;
    while (channels.size() < requests_at_once) {
        // An empty batch shows a wrong address, key or field at once. After it, a connection waits out an outage.
        channels.emplace_back(client.another(), job.path, job.opening).ask({});
    }
    Progress progress;
    RowCounts counts;
    std::deque<std::future<SheetBatch>> in_flight;
    const auto write_oldest = [&] {
        const SheetBatch batch = in_flight.front().get();
        in_flight.pop_front();
        counts.add(batch, progress);
        run.write(batch, draft);
        progress.show_bar(counts.rows, run.data_rows(), concat(counts.rows, " of ", run.data_rows(), " rows"));
    };
    progress.show_bar(0, run.data_rows(), "");
    std::size_t sent = 0;
    for (SheetBatch batch; !(batch = run.next_batch(rows_per_request)).entries.empty(); ++sent) {
        if (in_flight.size() == channels.size()) {
            write_oldest();
        }
        in_flight.push_back(
            std::async(std::launch::async, &RowChannel::answer, &channels[sent % channels.size()], std::move(batch)));
    }
    while (!in_flight.empty()) {
        write_oldest();
    }
    return counts;
}

void check_output_kind(const std::string& name, bool is_workbook) {
    const std::string ending = ascii_lower(std::filesystem::path(name).extension().string());
    if (is_workbook ? ending == ".csv" : ending == ".xlsx") {
        throw UsageError(concat("the result has the format of the input, so it cannot be ", name));
    }
    if (is_workbook && is_standard_output(name) && isatty(STDOUT_FILENO) == 1) {
        throw UsageError("the result is a workbook; name a file for it with -o");
    }
}

RowCounts work_through(const Client& client, const Arguments& arguments, SheetJob job) {
    const ReadOptions options = read_options_from(arguments);
    const std::unique_ptr<std::istream> in = open_seekable_input(arguments.text("file"));
    Result<SheetRun> run = [&] {
        Progress progress;
        progress.show("Checking the file...");
        return SheetRun::open(*in, options, std::move(job.task));
    }();
    if (!run.ok()) {
        refuse_file(run.problem(), job.consequence_of_refusal);
    }
    check_output_kind(arguments.text("output"), run->file().is_workbook());
    OutputFile output(arguments.text("output"));
    std::fstream draft = scratch_stream();
    std::fstream whole = scratch_stream();
    const RowCounts counts = answer_rows(client, job, *run, draft);
    run->finish(draft, whole);
    output.append(whole.seekg(0));
    output.finish();
    if (const std::string note = run->file().note(); !note.empty()) {
        complain("note: " + as_text(note));
    }
    return counts;
}

// Standard output may hold the sheet.
int sum_up(const Arguments& arguments, const RowCounts& counts, Json figures, const std::string& sentence) {
    figures.update({{"rows", counts.rows}, {"refused", counts.refused}});
    (is_standard_output(arguments.text("output")) ? std::cerr : std::cout)
        << (arguments.is_on("json") ? dump_json(figures)
                                    : concat(counts.rows, counts.rows == 1 ? " row: " : " rows: ", sentence, ", ",
                                             counts.refused, " refused"))
        << '\n';
    return counts.refused > 0 ? something_refused : all_done;
}

int run_shorten(Client& client, const Arguments& arguments) {
    const ShortenOptions options{arguments.text("url"), arguments.text("url_column"), arguments.text("id_column")};
    Json fields = read_fields_for_create(arguments);
    fields.erase("url");
    const RowCounts counts =
        work_through(client, arguments,
                     {shorten_task(options, {.on_command_line = true}), "batch/shorten",
                      concat(R"({"set":)", dump_json(fields), R"(,"links":)"), "no link was made"});
    if (counts.warned > most_warned_rows_shown) {
        complain(concat("warning: further rows with warnings: ", counts.warned - most_warned_rows_shown));
    }
    if (counts.elsewhere > 0) {
        complain(concat("note: rows whose link was there already, and leads elsewhere than they say: ",
                        counts.elsewhere, "; another --campaign gives them new links"));
    }
    const std::int64_t created = counts.rows - counts.refused - counts.found;
    return sum_up(arguments, counts, {{"created", created}, {"found", counts.found}},
                  concat(created, " created, ", counts.found, " found again"));
}

int run_clicks(Client& client, const Arguments& arguments) {
    const RowCounts counts =
        work_through(client, arguments, {clicks_task(), "batch/clicks", R"({"short_urls":)", "nothing was written"});
    return sum_up(arguments, counts, {{"clicked", counts.clicked}}, concat(counts.clicked, " clicked"));
}

}  // namespace

std::vector<Command> sheet_commands() {
    using enum Option::Kind;
    const Options files = Options{{"file", "FILE", operand, "", "CSV or .xlsx; - for standard input"},
                                  {"output", "-o,--output", text, "PATH", "In place of standard output"}} +
                          table_options();
    const Options rows{
        {"url", "--url", text, "URL", "For all rows. It may name columns: https://shop.example/?c={coupon}"},
        {"url_column", "--url-column", text, "NAME", "The column of destinations; recognised unless given"},
        {"id_column", "--id-column", text, "NAME", "The column that tells recipients apart; all cells by default"}};
    Options fields = link_options_for_create();
    std::erase_if(fields, [](const Option& option) { return option.key == "code" || option.key == "external_id"; });
    return {
        {{"shorten"},
         "Give each row of a sheet a link of its own, in the columns short_url and error",
         files + rows + fields,
         run_shorten,
         {},
         "Example: shortlinkctl shorten recipients.xlsx -o sent.xlsx --campaign spring --id-column phone\n"
         "Running it again, as after an interruption, gives the same links."},
        {{"clicks"},
         "Add each link's clicks to a sheet that has the column short_url",
         files,
         run_clicks,
         {},
         "Example: shortlinkctl clicks sent.xlsx -o clicked.xlsx"},
    };
}

}  // namespace shortlink::cli
