#include "store/sql/row_inserter.hpp"

#include "core/text/text.hpp"

namespace shortlink {

void RowInserter::finish() {
    std::vector<Sql::Value> cells = std::exchange(cells_, Sql()).take_values();
    if (cells.empty()) {
        return;
    }
    const std::string_view head = head_;
    const std::size_t bracket = head.find('(');
    const std::vector<std::string_view> columns = split(head.substr(bracket + 1, head.size() - bracket - 2), ',');

    Sql start(head.substr(0, bracket));
    std::vector<std::size_t> kept;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        std::size_t cell = column;
        while (cell < cells.size() && cells[cell].kind == Sql::Value::Kind::null) {
            cell += columns.size();
        }
        if (cell < cells.size() || !tail_.empty()) {
            start.add(kept.empty() ? "(" : ",").add(columns[column]);
            kept.push_back(column);
        }
    }
    const std::size_t cells_at_once = db_.prefers_single_rows() ? columns.size() : cells.size();
    for_each_chunk(std::span(cells), cells_at_once, [&](std::span<Sql::Value> rows) {
        Sql sql = start;
        for (std::size_t row = 0; row < rows.size(); row += columns.size()) {
            std::string_view lead = row == 0 ? ") VALUES (?" : "),(?";
            for (const std::size_t column : kept) {
                sql.add_value(std::exchange(lead, ",?"), std::move(rows[row + column]));
            }
        }
        affected_ += db_.execute(sql.add(")").add(tail_));
    });
}

}  // namespace shortlink
