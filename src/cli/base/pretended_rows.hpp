// The rows that a dry run would have stored so far, by the subject that the server names for each. The rows lie in a
// temporary file, and only their places are in memory. One thread at a time.
#pragma once

#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "cli/base/unnamed_file.hpp"

namespace shortlink::cli {

class PretendedRows {
public:
    PretendedRows();

    // `row` is a line of JSON Lines. One that overwrites an earlier row is merged with it.
    void add(const std::string& subject, const std::string& row);
    // The rows of those subjects that have one.
    std::vector<std::string> find(const std::set<std::string>& subjects) const;

private:
    struct Place {
        std::size_t start = 0;
        std::size_t length = 0;
    };

    UnnamedFile file_;
    std::unordered_map<std::string, Place> places_;
};

}  // namespace shortlink::cli
