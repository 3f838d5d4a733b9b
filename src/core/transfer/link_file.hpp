// Reads the links in an export or in a list of URLs, in bounded memory. One thread at a time.
#pragma once

#include <functional>
#include <iosfwd>
#include <set>
#include <string>
#include <vector>

#include "core/json.hpp"
#include "core/transfer/table_layout.hpp"

namespace shortlink {

// A file is read twice, so that what is ambiguous about it shows before anything is imported.
class LinkFile {
public:
    // Gets a link's fields as JSON Lines has them, or the reason why its row cannot be read.
    using Visitor = std::function<void(std::int64_t line, Result<Json> fields)>;

    // The first reading. The stream must be able to seek, and outlive the result.
    static Result<LinkFile> survey(std::istream& in, ReadOptions options);

    // The second.
    void read(const Visitor& visit);

    FileFormat format() const { return format_; }
    std::int64_t rows() const { return rows_; }
    std::int64_t last_line() const { return last_line_; }
    // Sentences on what is left out. Complete after read().
    std::vector<std::string> notes() const;

private:
    LinkFile(std::istream& in, ReadOptions options) : in_(&in), options_(std::move(options)) {}

    Result<TextLines> start_at_rows();
    Refusal check_encoding();
    Refusal survey_rows();
    void read_table_row(const TextLine& line, TextLines& lines, const Visitor& visit);
    Refusal check_width(const Cells& cells, const TextLine& line) const;
    bool is_sum(const Cells& cells) const;
    bool is_wanted(Json& fields);

    std::istream* in_;
    ReadOptions options_;
    FileFormat format_ = FileFormat::csv;
    TableLayout layout_;
    std::int64_t rows_ = 0;
    std::int64_t last_line_ = 0;
    std::set<std::string> domains_;  // The first few.
    std::int64_t on_other_domains_ = 0;
    std::int64_t sum_line_ = 0;  // The last row of totals.
};

// The URL on a line of a plain list. Empty for a blank line or a comment.
std::string listed_url(std::string_view line);

}  // namespace shortlink
