#include "transfer/sheets/sheet_run.hpp"

#include <algorithm>
#include <iostream>

#include "core/text/text.hpp"
#include "transfer/links/file_lines.hpp"
#include "transfer/workbook/zip_archive.hpp"

namespace shortlink {
namespace {

constexpr std::size_t bytes_per_sheet_batch = 4 << 20;

std::size_t memory_of(const SheetRow& row) {
    std::size_t bytes = sizeof(SheetBatch::Entry) + row.source.size() + row.places.size() * sizeof(SheetRow::Place);
    for (const std::string& cell : row.cells) {
        bytes += sizeof(std::string) + cell.size();
    }
    return bytes;
}

}  // namespace

Json SheetBatch::take_questions() {
    Json questions = Json::array();
    for (std::size_t i = 0; i < entries.size(); ++i) {
        if (!entries[i].question.is_null()) {
            questions.push_back(std::move(entries[i].question));
            asked_.push_back(i);
        }
    }
    return questions;
}

void SheetBatch::set_answers(Json answers) {
    for (std::size_t i = 0; i < asked_.size(); ++i) {
        entries[asked_[i]].answer = std::move(answers.at(i));
    }
}

Result<SheetRun> SheetRun::open(std::istream& in, const ReadOptions& options, std::unique_ptr<SheetTask> task) {
    try {
        std::unique_ptr<SheetFile> file = is_zip_archive(in) ? open_xlsx_file(in, options) : open_csv_file(in, options);
        Result<SheetHeader> header = find_sheet_header(*file, *task);
        if (!header.ok()) {
            Problem problem = header.problem();
            problem.detail += file->note().empty() ? "" : "; " + file->note();
            return problem;
        }
        SheetRun run(std::move(file), std::move(task), std::move(*header));
        run.survey();
        return run;
    } catch (const UnreadableSheet& error) {
        return error.problem();
    }
}

// The results go where an earlier run put them, or into a column that has their heading and is empty, or else to the
// right of all cells. So none of the user's cells is ever replaced.
void SheetRun::survey() {
    std::vector<bool> is_filled(most_sheet_columns);
    std::size_t width = 0;
    std::int64_t last_row = 0;
    file_->rewind(header_.separator);
    while (const std::optional<SheetRow> row = file_->next()) {
        last_row = row->number;
        if (is_blank_row(*row) || (row->number < header_.number && !file_->is_workbook())) {
            continue;
        }
        width = std::max(width, row->cells.size());
        if (row->number > header_.number && !is_header(*row)) {
            ++data_rows_;
            for (std::size_t column = 0; column < row->cells.size(); ++column) {
                is_filled[column] = is_filled[column] || !row->cells[column].empty();
            }
        }
    }
    columns_ = columns_of_earlier_run(header_.cells, task_->headings());
    for (const std::string_view& heading : task_->headings().subspan(columns_.size())) {
        const std::vector<std::size_t> own = columns_of_earlier_run(header_.cells, {&heading, 1});
        columns_.push_back(!own.empty() && !is_filled[own.front()] ? own.front() : width++);
    }
    file_->set_size(width, last_row);
    file_->rewind(header_.separator);
}

// Files that were joined have it further down too.
bool SheetRun::is_header(const SheetRow& row) const {
    return row.number >= header_.number && row.cells == header_.cells;
}

Result<Json> SheetRun::question(const SheetRow& row) {
    if (!row.fault.empty()) {
        return unreadable(row.fault);
    }
    const Refusal refusal = file_->is_workbook() ? Refusal() : check_not_wider(row.cells, header_.cells.size());
    return refusal ? *refusal : task_->question(row);
}

SheetBatch SheetRun::next_batch(std::int64_t most_rows) {
    SheetBatch batch;
    std::size_t bytes = 0;
    for (std::optional<SheetRow> row;
         batch.data_rows < most_rows && bytes < bytes_per_sheet_batch && (row = file_->next());) {
        SheetBatch::Entry& entry = batch.entries.emplace_back(SheetBatch::Entry{std::move(*row)});
        bytes += memory_of(entry.row);
        entry.is_data = entry.row.number > header_.number && !is_blank_row(entry.row) && !is_header(entry.row);
        batch.data_rows += entry.is_data ? 1 : 0;
        if (const Refusal refusal = entry.is_data ? assign(entry.question, question(entry.row)) : Refusal()) {
            entry.answer = refused_row(*refusal);
        }
    }
    return batch;
}

std::vector<NewCell> SheetRun::new_cells(const SheetBatch::Entry& entry) const {
    std::vector<NewCell> cells;
    const bool needs_headings = !entry.is_data && is_header(entry.row);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        const std::string_view heading = task_->headings()[i];
        if (entry.is_data) {
            const auto value = entry.answer.find(heading == "error" ? "detail" : heading);
            const bool is_set = value != entry.answer.end() && !value->is_null();
            const bool is_number = is_set && value->is_number();
            cells.push_back({columns_[i],
                             is_number ? value->dump()
                             : is_set  ? value->get<std::string>()
                                       : "",
                             is_number});
        } else if (needs_headings && entry.row.cell(columns_[i]) != heading) {
            cells.push_back({columns_[i], std::string(heading)});
        }
    }
    std::ranges::sort(cells, {}, &NewCell::column);
    return cells;
}

void SheetRun::write(const SheetBatch& batch, std::ostream& draft) {
    std::string text;
    for (const SheetBatch::Entry& entry : batch.entries) {
        file_->write(entry.row, new_cells(entry), text);
    }
    if (!(draft << text)) {
        throw std::runtime_error("the result cannot be written to its temporary file");
    }
}

void SheetRun::finish(std::iostream& draft, std::ostream& out) {
    const bool is_whole = draft.flush() && draft.seekg(0);
    file_->finish(draft, out);
    if (!is_whole || draft.bad() || !out.flush()) {
        throw std::runtime_error("the result cannot be written to its temporary file");
    }
}

}  // namespace shortlink
