// Inserts many rows with few statements, each well below max_allowed_packet and SQLite's limit on values.
// One thread at a time.
#pragma once

#include <string>

#include "store/sql/connection.hpp"

namespace shortlink {

class RowInserter {
public:
    // `head` runs up to the column list's closing bracket. A column that is NULL in all rows of a statement is left out
    // of it, which spares the server its parsing, so NULL must be its default.
    //
    // `tail` is a Dialect::on_conflict(). With one, no column is left out, and `head` must name all that the table has:
    // after a conflict, Spider sends the next row with every column's value.
    RowInserter(Connection& db, std::string head, std::string tail = {})
        : db_(db), head_(std::move(head)), tail_(std::move(tail)) {}

    template <typename... Values>
    void add(const Values&... values) {
        cells_.add({}, values...);
        end_row();
    }

    // For a row whose columns are not known at compile time: add its values here, and then end it.
    Sql& cells() { return cells_; }
    void end_row() {
        if (cells_.values().size() > 20'000 || cells_.value_bytes() > 500'000) {
            finish();
        }
    }

    // Sends the rows that are left.
    void finish();
    // The sum of what Connection::execute() has returned.
    std::uint64_t affected() const { return affected_; }

private:
    Connection& db_;
    std::string head_;
    std::string tail_;
    Sql cells_;  // Values alone, row after row.
    std::uint64_t affected_ = 0;
};

}  // namespace shortlink
