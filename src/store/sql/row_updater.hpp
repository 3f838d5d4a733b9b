// Gives many rows values of their own with few statements, in a table whose primary key is a namespace and a code.
// One thread at a time.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "store/sql/connection.hpp"

namespace shortlink {

struct Assignments {
    std::vector<std::string_view> columns;  // Literals.
    std::vector<Sql::Value> values;
};

class RowUpdater {
public:
    RowUpdater(Connection& db, std::string_view table) : db_(db), table_(table) {}

    // Each row once. The namespace and the code must last until finish().
    void add(std::string_view space, std::string_view code, Assignments assignments);

    // Sends the rows that are left.
    void finish();

private:
    // Rows share a statement if they have the same namespace and columns.
    using Shape = std::pair<std::string_view, std::vector<std::string_view>>;

    struct Batch {
        std::vector<std::string_view> codes;
        std::vector<std::vector<Sql::Value>> rows;
        std::size_t bytes = 0;
    };

    void send(const Shape& shape, Batch batch);

    Connection& db_;
    std::string_view table_;
    std::map<Shape, Batch> batches_;
};

}  // namespace shortlink
