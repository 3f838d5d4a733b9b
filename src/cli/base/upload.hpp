// Sends a file's links to v1/import as chunks of JSON Lines, and tells the user what became of them.
// Main thread. One chunk is on its way while the next is read, and they arrive in the file's order.
#pragma once

#include <future>
#include <nlohmann/json.hpp>
#include <set>
#include <span>

#include "cli/base/batch_sender.hpp"
#include "cli/base/output.hpp"
#include "cli/base/pretended_rows.hpp"

namespace shortlink::cli {

class Upload {
public:
    Upload(Client& client, const Arguments& arguments, std::int64_t last_line);

    void add(std::int64_t line, const Result<Json>& fields);

    // Prints the summary, and returns the exit status.
    int finish(const std::vector<std::string>& file_notes);

    // Sums up what was done before a failure.
    std::string summary_so_far() const;

private:
    struct Row {
        std::int64_t line;
        std::string json;  // Empty where there is a problem.
        Json problem{};

        std::size_t size() const { return json.size(); }
    };

    struct Outcome {
        std::int64_t created = 0;
        std::int64_t unchanged = 0;
        std::int64_t overwritten = 0;
        std::int64_t last_line = 0;
        std::vector<Json> rows{};  // The problems and the generated links.
        std::set<std::string> notes{};
    };

    void start_chunk();
    void await_chunk();
    // These four run on the chunk's own thread.
    Outcome send_chunk(std::vector<Row> rows);
    void send_batch(std::span<const Row> rows, Outcome& outcome);
    Json post(std::span<const Row> rows, const std::vector<std::string>& replayed);
    Json try_out(std::span<const Row> rows);
    void print_row(const Json& row);
    std::string counts() const;

    Client& client_;
    const Arguments& arguments_;
    std::string path_;
    std::int64_t last_line_;
    std::vector<Row> rows_;
    std::size_t bytes_ = 0;
    BatchSender sender_;
    std::string resume_;                      // From the latest report.
    std::optional<PretendedRows> pretended_;  // Only in a dry run.
    Outcome total_;
    std::int64_t refused_ = 0;
    bool has_codes_ = false;
    bool met_taken_code_ = false;
    Progress progress_;
    std::future<Outcome> in_flight_;  // Declared last, so that its thread ends before the other members are destroyed.
};

}  // namespace shortlink::cli
