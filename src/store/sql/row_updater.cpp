#include "store/sql/row_updater.hpp"

#include <algorithm>

#include "core/text/text.hpp"

namespace shortlink {
namespace {

// For each row, the server goes through a CASE from its start.
constexpr std::size_t most_rows_in_update = 100;
constexpr std::size_t most_bytes_in_update = 500'000;

}  // namespace

void RowUpdater::add(std::string_view space, std::string_view code, Assignments assignments) {
    if (assignments.columns.empty()) {
        return;
    }
    auto& [shape, batch] = *batches_.try_emplace({space, std::move(assignments.columns)}).first;
    for (const Sql::Value& value : assignments.values) {
        batch.bytes += code.size() + value.bytes.size();
    }
    batch.codes.push_back(code);
    batch.rows.push_back(std::move(assignments.values));
    if (db_.prefers_single_rows() || batch.rows.size() == most_rows_in_update || batch.bytes > most_bytes_in_update) {
        send(shape, std::exchange(batch, {}));
    }
}

void RowUpdater::finish() {
    for (auto& [shape, batch] : std::exchange(batches_, {})) {
        if (!batch.rows.empty()) {
            send(shape, std::move(batch));
        }
    }
}

void RowUpdater::send(const Shape& shape, Batch batch) {
    const auto& [space, columns] = shape;
    Sql sql(concat("UPDATE ", table_, db_.dialect().use_primary_key()));
    for (std::size_t column = 0; column < columns.size(); ++column) {
        sql.add(column == 0 ? " SET " : ", ").add(columns[column]);
        const auto is_as_first = [&](const auto& row) { return row[column] == batch.rows.front()[column]; };
        if (std::ranges::all_of(batch.rows, is_as_first)) {
            sql.add_value(" = ?", std::move(batch.rows.front()[column]));
            continue;
        }
        sql.add(" = CASE code");
        for (std::size_t row = 0; row < batch.rows.size(); ++row) {
            sql.add(" WHEN ?", batch.codes[row]).add_value(" THEN ?", std::move(batch.rows[row][column]));
        }
        sql.add(" END");
    }
    db_.execute(sql.add(" WHERE namespace = ? AND code IN ", space).add_list(batch.codes));
}

}  // namespace shortlink
