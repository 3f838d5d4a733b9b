// Takes a sheet through a task: hands out its rows' questions in batches, and writes the rows back with the answers.
// shortlinkctl and the API both work through this. One thread at a time.
#pragma once

#include <iosfwd>
#include <memory>
#include <nlohmann/json.hpp>
#include <vector>

#include "transfer/sheets/sheet_header.hpp"

namespace shortlink {

struct SheetBatch {
    struct Entry {
        SheetRow row;
        bool is_data = false;  // Not a title, a header or an empty row.
        Json question{};       // Null where there is none.
        Json answer{};         // An object, which is a problem if it has `error` and `detail`.

        bool is_refused() const { return answer.contains("error"); }
    };

    std::vector<Entry> entries{};
    std::int64_t data_rows = 0;

    // Moves the questions out, as a list.
    Json take_questions();
    // In the order of the questions.
    void set_answers(Json answers);

private:
    std::vector<std::size_t> asked_;
};

class SheetRun {
public:
    // Reads the whole file once, so that a fault in it shows before any link is made. It is CSV or a workbook, in a
    // stream that can seek and outlives the result.
    static Result<SheetRun> open(std::istream& in, const ReadOptions& options, std::unique_ptr<SheetTask> task);

    const SheetFile& file() const { return *file_; }
    const Cells& header() const { return header_.cells; }
    std::int64_t data_rows() const { return data_rows_; }

    // Has no entries at the end. It is shorter where rows are large.
    SheetBatch next_batch(std::int64_t most_rows);

    // Takes the answered batches in their order. The draft is scratch space for the whole result.
    void write(const SheetBatch& batch, std::ostream& draft);
    void finish(std::iostream& draft, std::ostream& out);

private:
    SheetRun(std::unique_ptr<SheetFile> file, std::unique_ptr<SheetTask> task, SheetHeader header)
        : file_(std::move(file)), task_(std::move(task)), header_(std::move(header)) {}

    void survey();
    bool is_header(const SheetRow& row) const;
    Result<Json> question(const SheetRow& row);
    std::vector<NewCell> new_cells(const SheetBatch::Entry& entry) const;

    std::unique_ptr<SheetFile> file_;
    std::unique_ptr<SheetTask> task_;
    SheetHeader header_;
    std::vector<std::size_t> columns_;  // For each of the task's headings.
    std::int64_t data_rows_ = 0;
};

}  // namespace shortlink
