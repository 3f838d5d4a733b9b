// A row of a CSV file or a worksheet, with the text that it was read from. Plain data, so any thread.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/problem.hpp"
#include "transfer/text/csv.hpp"

namespace shortlink {

inline constexpr std::size_t most_sheet_columns = 1000;

struct SheetRow {
    // Where a cell stands in `source`.
    struct Place {
        std::size_t column;
        std::size_t start;
        std::size_t end;
    };

    std::int64_t number = 0;  // As a spreadsheet shows it.
    Cells cells{};
    std::string fault{};   // Why its cells cannot be trusted.
    std::string source{};  // The sources of all rows together are the whole file, so the last row may have no cells.
    std::vector<Place> places{};

    std::string_view cell(std::size_t column) const {
        return column < cells.size() ? cells[column] : std::string_view();
    }
};

// What the readers of such rows throw for a fault in the file. Whoever opens the file first hands on its problem.
class UnreadableSheet : public std::runtime_error {
public:
    explicit UnreadableSheet(const std::string& detail, Error error = Error::invalid_request)
        : UnreadableSheet(Problem{error, detail}) {}
    explicit UnreadableSheet(const Problem& problem)
        : std::runtime_error(problem.detail), problem_(std::make_shared<const Problem>(problem)) {}

    Problem problem() const { return *problem_; }

private:
    std::shared_ptr<const Problem> problem_;  // Shared, so that copying the exception cannot throw.
};

}  // namespace shortlink
