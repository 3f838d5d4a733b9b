// The rows of a workbook's sheet, one at a time. One thread at a time; throws UnreadableSheet.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include "transfer/text/sheet_row.hpp"
#include "transfer/workbook/workbook.hpp"
#include "transfer/workbook/xml_reader.hpp"

namespace shortlink {

// Stands for a formula whose result the workbook does not hold, in the style of a spreadsheet's own errors.
inline constexpr std::string_view uncalculated_formula = "#UNCALCULATED!";

class WorksheetRows : private XmlHandler {
public:
    explicit WorksheetRows(const Workbook& book) : book_(book), reader_(book.open_sheet(), *this) {}

    // A row's source is the XML from the end of the row before. Rows that the file leaves out are not given.
    std::optional<SheetRow> next();

    // What stands before the names of the sheet's elements, such as `x:`.
    const std::string& prefix() const { return prefix_; }

private:
    struct OpenCell {
        std::size_t column = 0;
        std::size_t start = 0;
        std::size_t style = 0;
        std::string type{};
        std::string value{};
        bool has_formula = false;
        bool in_guide = false;
    };

    void on_start(const XmlTag& tag) override;
    void on_end(const XmlTag& tag) override;
    void on_text(std::string_view piece) override;
    void on_bytes(std::string_view piece) override;
    void start_row(const XmlTag& tag);
    void start_cell(const XmlTag& tag);
    void end_cell(std::size_t end);
    void end_row(std::size_t end);

    const Workbook& book_;
    XmlReader reader_;
    std::deque<SheetRow> ready_;
    std::string prefix_;
    std::string bytes_;            // From `bytes_start_` on.
    std::size_t bytes_start_ = 0;  // This and the next are places in the part.
    std::size_t source_start_ = 0;
    std::uint64_t text_bytes_ = 0;
    std::int64_t last_number_ = 0;
    std::optional<SheetRow> row_;
    std::optional<OpenCell> cell_;
    bool in_data_ = false;
    bool in_value_ = false;
};

}  // namespace shortlink
