#include "transfer/sheets/sheet_header.hpp"

#include <algorithm>
#include <tuple>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "transfer/links/file_lines.hpp"

namespace shortlink {
namespace {

constexpr std::size_t rows_searched_for_header = 50;
constexpr std::ptrdiff_t digits_in_shortest_phone = 5;

std::ptrdiff_t filled_cells(const SheetRow& row) {
    return std::ssize(row.cells) - std::ranges::count_if(row.cells, is_blank_cell);
}

// A URL, a mail address or a phone number. A year or a date may well head a column.
bool is_plainly_data(const std::string& cell) {
    const std::string_view text = trim(cell);
    const bool is_address = contains(text, "@") && contains(text.substr(text.find('@')), ".") && !contains(text, " ");
    const bool is_date = text.size() == 10 && text[4] == '-' && text[7] == '-';
    const bool is_phone = text.find_first_not_of("0123456789+-() ") == std::string_view::npos && !is_date &&
                          std::ranges::count_if(text, is_digit) >= digits_in_shortest_phone;
    return contains(text, "://") || is_address || is_phone;
}

bool holds_data(const SheetRow& row) { return std::ranges::any_of(row.cells, is_plainly_data); }

std::vector<SheetRow> first_filled_rows(SheetFile& file, char separator) {
    std::vector<SheetRow> rows;
    file.rewind(separator);
    for (std::optional<SheetRow> row; rows.size() < rows_searched_for_header && (row = file.next());) {
        const bool names_separator = rows.empty() && ascii_lower(row->cell(0)).starts_with("sep=");
        if (!is_blank_row(*row) && !names_separator) {
            rows.push_back(std::move(*row));
        }
    }
    return rows;
}

// The first row that is no title. A title fills at most half as many cells as the table's rows do, or has an empty row
// below it and then more words.
const SheetRow& first_row_of_table(const std::vector<SheetRow>& rows) {
    std::vector<std::ptrdiff_t> widths;
    std::ranges::transform(rows, std::back_inserter(widths), filled_cells);
    std::ranges::sort(widths);
    const std::ptrdiff_t usual = widths[widths.size() / 2];
    for (std::size_t i = 0; i + 1 < rows.size(); ++i) {
        const bool stands_apart = rows[i + 1].number > rows[i].number + 1 && filled_cells(rows[i]) == 1;
        const bool is_title = filled_cells(rows[i]) * 2 <= usual || stands_apart;
        if (!is_title || holds_data(rows[i + 1]) || (holds_data(rows[i]) && usual == 1)) {
            return rows[i];
        }
    }
    return rows.front();
}

struct HeaderChoice {
    SheetHeader header;
    Refusal refusal;
    bool has_columns = false;  // Those that the task reads.
    std::ptrdiff_t rows_as_wide = 0;

    auto merit() const { return std::tuple(has_columns, rows_as_wide, header.cells.size()); }
};

HeaderChoice choose_header(const std::vector<SheetRow>& rows, char separator, SheetTask& task) {
    const SheetRow* header = &first_row_of_table(rows);
    Refusal refusal = task.take_header(header->cells);
    for (auto row = rows.begin(); refusal && row != rows.end(); ++row) {
        if (!task.take_header(row->cells)) {
            header = &*row;
            refusal.reset();
        }
    }
    const bool has_columns = !refusal;
    // A task that reads no column takes any row, and the first recipient must not be lost as a heading.
    if (holds_data(*header) && (refusal || !task.take_header({}))) {
        refusal = unreadable(concat("row ", header->number, " holds ",
                                    quote(*std::ranges::find_if(header->cells, is_plainly_data)),
                                    ", which is no heading; put a row with the names of the columns above it"))
                      .because("no_header");
    }
    const auto is_as_wide = [&](const SheetRow& row) { return row.cells.size() == header->cells.size(); };
    return {{separator, header->number, header->cells},
            refusal,
            has_columns,
            header->cells.size() > 1 ? std::ranges::count_if(rows, is_as_wide) : 0};
}

}  // namespace

bool is_blank_row(const SheetRow& row) { return std::ranges::all_of(row.cells, holds_nothing); }

Result<SheetHeader> find_sheet_header(SheetFile& file, SheetTask& task) {
    std::optional<HeaderChoice> best;
    Problem fault = unreadable("the sheet is empty");
    for (const char separator : file.separators()) {
        try {
            if (const std::vector<SheetRow> rows = first_filled_rows(file, separator); !rows.empty()) {
                HeaderChoice choice = choose_header(rows, separator, task);
                best = !best || choice.merit() > best->merit() ? std::move(choice) : best;
            }
        } catch (const UnreadableSheet& error) {
            // With another separator, its rows may have fewer cells.
            fault = error.problem();
        }
    }
    if (!best) {
        return fault;
    }
    if (const Refusal refusal = best->refusal ? best->refusal : task.take_header(best->header.cells)) {
        return *refusal;
    }
    return best->header;
}

}  // namespace shortlink
