// Reads the links in an export, a workbook, a list of URLs or a redirect map, one at a time. One thread at a time. Its
// memory grows only with the deleted codes, the prefixes, the rows that have a click limit and no code, and the rules
// of a
// `_redirects`.
#pragma once

#include <functional>
#include <iosfwd>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "core/base/json.hpp"
#include "transfer/links/export_marks.hpp"
#include "transfer/links/redirect_files.hpp"
#include "transfer/links/table_layout.hpp"
#include "transfer/text/cell_time.hpp"
#include "transfer/text/json_items.hpp"
#include "transfer/workbook/worksheet_text.hpp"

namespace shortlink {

// A file is read twice, so that what is ambiguous about it shows before anything is imported.
class LinkFile {
public:
    using Visitor = RowVisitor;

    // Reads the file once to find its format and check it. The stream must be able to seek, and outlive the result.
    static Result<LinkFile> survey(std::istream& in, ReadOptions options);

    // Reads the file again, and hands over its links. Those that give way to more exact ones come last.
    void read(const Visitor& visit);

    FileFormat format() const { return worksheet_ ? FileFormat::xlsx : format_; }
    std::int64_t rows() const { return rows_; }
    // In JSON that is all on one line, the links count as its lines.
    std::int64_t last_line() const { return format_ == FileFormat::json && last_line_ == 1 ? rows_ : last_line_; }
    // Sentences on what is left out. Complete after read().
    std::vector<std::string> notes() const;

private:
    LinkFile(std::istream& in, ReadOptions options) : in_(&in), options_(std::move(options)) {}

    Result<TextLines> start_at_rows();
    Refusal survey_text();
    void open_worksheet();
    Refusal check_encoding();
    Refusal survey_rows();
    Refusal survey_lines(TextLines& lines);
    void survey_table_row(const TextLine& line, TextLines& lines, DateOrderSurvey& dates);
    void survey_object(const TextLine& object);
    Refusal read_document(const JsonItems::Visitor& visit);
    void read_rows(const Visitor& visit);
    void read_object(const TextLine& object, const Visitor& visit);
    std::int64_t shown_number(std::int64_t line) const { return worksheet_ ? worksheet_->row_at(line) : line; }
    void read_redirect_file(TextLines& lines, const Visitor& visit);
    void read_lines(const Visitor& visit);
    void survey_code(std::string_view code, std::int64_t line, bool is_deleted);
    bool is_overruled_below(std::int64_t line, const Json& fields) const;
    bool is_unfinished(const TextLine& line) const { return line.end == 0 && line.number == last_line_; }
    void read_table_row(const TextLine& line, TextLines& lines, const Visitor& visit);
    Refusal check_width(const Cells& cells, const TextLine& line) const;
    bool says_deleted(const Cells& cells) const;
    bool is_sum(const Cells& cells) const;
    bool is_redirect_file() const { return format_ == FileFormat::nginx_map || format_ == FileFormat::redirects; }
    bool is_wanted(Json& fields);

    std::istream* in_;  // For a workbook, the text of its sheet.
    std::unique_ptr<WorksheetText> worksheet_;
    ReadOptions options_;
    FileFormat format_ = FileFormat::csv;
    TableLayout layout_;
    std::int64_t rows_ = 0;
    std::int64_t last_line_ = 0;
    std::set<std::string> domains_;  // The first few.
    std::int64_t on_other_domains_ = 0;
    std::int64_t sum_line_ = 0;  // The last row of totals.
    std::vector<std::string> line_notes_;
    RowNotes row_notes_;
    ExportMarks marks_;
    struct LastRow {
        std::int64_t line;
        bool is_deleted;
    };
    std::map<std::string, LastRow, std::less<>> last_rows_;  // Of each code that some row calls deleted.
    std::int64_t revived_meanwhile_ = 0;
    std::int64_t deleted_meanwhile_ = 0;
    bool has_next_page_ = false;
    bool ends_inside_character_ = false;
};

}  // namespace shortlink
