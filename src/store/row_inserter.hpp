// Inserts many rows with few statements, each well below max_allowed_packet and SQLite's limit on values.
// One thread at a time.
#pragma once

#include <string>

#include "store/connection.hpp"

namespace shortlink {

class RowInserter {
public:
    // `head` runs up to the column list's closing bracket; `tail` follows the rows. A column that is NULL in all
    // rows of a statement is left out of it, which spares the server its parsing, so NULL must be its default.
    RowInserter(Connection& db, std::string head, std::string tail = {})
        : db_(db), head_(std::move(head)), tail_(std::move(tail)) {}

    template <typename... Values>
    void add(const Values&... values) {
        cells_.add({}, values...);
        if (cells_.values().size() > 20'000 || cells_.value_bytes() > 500'000) {
            finish();
        }
    }

    // Sends the rows that are left.
    void finish();

private:
    Connection& db_;
    std::string head_;
    std::string tail_;
    Sql cells_;  // Values alone, row after row.
};

}  // namespace shortlink
