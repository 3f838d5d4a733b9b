#include "cli/base/upload.hpp"

#include <algorithm>
#include <iostream>

#include "core/text/text.hpp"

namespace shortlink::cli {
namespace {

constexpr std::size_t bytes_per_chunk = 1'000'000;  // Below nginx's default client_max_body_size.
constexpr std::size_t rows_per_chunk = 4000;
constexpr std::size_t rows_per_overwriting_chunk = 500;  // Each change is a transaction of its own.
constexpr std::size_t most_notes = 100;

Json row_problem(std::int64_t line, const Problem& problem) {
    return {{"line", line}, {"error", describe(problem.error).name}, {"detail", problem.detail}};
}

}  // namespace

Upload::Upload(Client& client, const Arguments& arguments, std::int64_t last_line)
    : client_(client),
      arguments_(arguments),
      path_(concat("import?format=jsonl", arguments.is_on("dry_run") ? "&dry_run=true" : "",
                   arguments.is_on("overwrite") ? "&overwrite=true" : "")),
      last_line_(last_line) {
    if (arguments.is_on("dry_run")) {
        pretended_.emplace();
    }
    progress_.show_bar(0, last_line_, "");
}

void Upload::add(std::int64_t line, const Result<Json>& fields) {
    Row row = fields.ok() ? Row{line, dump_json(*fields) + "\n"} : Row{line, "", row_problem(line, fields.problem())};
    has_codes_ = has_codes_ || (fields.ok() && fields->contains("code"));
    if (bytes_ + row.json.size() > bytes_per_chunk ||
        rows_.size() == (arguments_.is_on("overwrite") ? rows_per_overwriting_chunk : rows_per_chunk)) {
        start_chunk();
    }
    bytes_ += row.json.size();
    rows_.push_back(std::move(row));
}

void Upload::start_chunk() {
    await_chunk();
    if (!rows_.empty()) {
        in_flight_ = std::async(std::launch::async, &Upload::send_chunk, this, std::exchange(rows_, {}));
    }
    bytes_ = 0;
}

void Upload::await_chunk() {
    if (!in_flight_.valid()) {
        return;
    }
    const Outcome outcome = in_flight_.get();
    total_.created += outcome.created;
    total_.unchanged += outcome.unchanged;
    total_.overwritten += outcome.overwritten;
    total_.last_line = outcome.last_line;
    if (total_.notes.size() < most_notes) {
        total_.notes.insert(outcome.notes.begin(), outcome.notes.end());
    }
    progress_.clear();
    for (const Json& row : outcome.rows) {
        print_row(row);
    }
    std::cout.flush();
    progress_.show_bar(total_.last_line, last_line_, counts());
}

Upload::Outcome Upload::send_chunk(std::vector<Row> rows) {
    Outcome outcome{.last_line = rows.back().line};
    for (const Row& row : rows) {
        if (row.json.empty()) {
            outcome.rows.push_back(row.problem);
        }
    }
    std::erase_if(rows, [](const Row& row) { return row.json.empty(); });
    sender_.send<Row>(
        rows, [&](std::span<const Row> batch) { send_batch(batch, outcome); },
        [&](const Row& row, const ApiError& error) {
            outcome.rows.push_back(row_problem(row.line, {Error::too_large, error.what()}));
        });
    std::stable_sort(outcome.rows.begin(), outcome.rows.end(),
                     [](const Json& a, const Json& b) { return a["line"] < b["line"]; });
    return outcome;
}

Json Upload::post(std::span<const Row> rows, const std::vector<std::string>& replayed) {
    const std::string path = concat(path_, resume_.empty() ? "" : "&resume=" + resume_,
                                    pretended_ ? concat("&replay=", replayed.size()) : "");
    ApiRequest request{"POST", path, join(replayed, ""), "application/x-ndjson", true};
    for (const Row& row : rows) {
        request.body += row.json;
    }
    return client_.call(request);
}

// The server keeps nothing of a dry run. So rows that meet earlier ones are sent once more, with those in front.
Json Upload::try_out(std::span<const Row> rows) {
    Json report = post(rows, {});
    std::set<std::string> subjects;
    for (const Json& row : report.at("subjects")) {
        subjects.insert(row.at("subject").get<std::string>());
    }
    if (const std::vector<std::string> earlier = pretended_->find(subjects); !earlier.empty()) {
        report = post(rows, earlier);
    }
    for (const Json& row : report.at("subjects")) {
        if (row.at("stored").get<bool>()) {
            const std::size_t index = std::min(row.at("line").get<std::size_t>() - 1, rows.size() - 1);
            pretended_->add(row.at("subject").get<std::string>(), rows[index].json);
        }
    }
    return report;
}

void Upload::send_batch(std::span<const Row> rows, Outcome& outcome) {
    Json report = pretended_ ? try_out(rows) : post(rows, {});
    resume_ = report.value("resume", "");
    outcome.created += report.at("created").get<std::int64_t>();
    outcome.unchanged += report.at("unchanged").get<std::int64_t>();
    outcome.overwritten += report.at("overwritten").get<std::int64_t>();
    outcome.notes.merge(report.at("notes").get<std::set<std::string>>());
    for (const char* list : {"problems", "links"}) {
        for (Json& row : report.at(list)) {
            // The server counts the lines of the body, and the user those of the file.
            row["line"] = rows[std::min(row.at("line").get<std::size_t>() - 1, rows.size() - 1)].line;
            outcome.rows.push_back(std::move(row));
        }
    }
}

void Upload::print_row(const Json& row) {
    const bool is_refused = row.contains("error");
    refused_ += is_refused ? 1 : 0;
    met_taken_code_ = met_taken_code_ || (is_refused && as_text(row.at("error")) == describe(Error::code_taken).name);
    if (arguments_.is_on("json")) {
        print_json(row);
    } else if (is_refused) {
        complain(concat("line ", as_text(row.at("line")), ": ", as_text(row.at("detail"))));
    } else {
        std::cout << (row.at("short_url").is_null() ? "(new)" : as_text(row.at("short_url"))) << '\t'
                  << as_text(row.at("url")) << '\n';
    }
}

std::string Upload::counts() const {
    return concat(total_.created, " created, ", total_.unchanged, " unchanged, ",
                  arguments_.is_on("overwrite") ? concat(total_.overwritten, " overwritten, ") : "", refused_,
                  " refused");
}

std::string Upload::summary_so_far() const {
    return total_.last_line == 0 ? ""
                                 : concat("stopped after line ", total_.last_line, " with ", counts(),
                                          "; run the same command again to go on");
}

int Upload::finish(const std::vector<std::string>& file_notes) {
    start_chunk();
    await_chunk();
    progress_.clear();
    std::vector<std::string> notes = file_notes;
    notes.insert(notes.end(), total_.notes.begin(), total_.notes.end());
    if (met_taken_code_ && !arguments_.is_on("overwrite")) {
        notes.emplace_back("--overwrite changes the links that differ to what the file says");
    }
    const bool dry_run = arguments_.is_on("dry_run");
    if (arguments_.is_on("json")) {
        print_json({{"dry_run", dry_run},
                    {"created", total_.created},
                    {"unchanged", total_.unchanged},
                    {"overwritten", total_.overwritten},
                    {"refused", refused_},
                    {"notes", notes}});
    } else {
        for (const std::string& note : notes) {
            complain("note: " + note);
        }
        // For a list of URLs, standard output holds the short URLs alone.
        (has_codes_ ? std::cout : std::cerr) << (dry_run ? "Dry run, nothing stored: " : "") << counts() << '\n';
    }
    return refused_ > 0 ? something_refused : all_done;
}

}  // namespace shortlink::cli
