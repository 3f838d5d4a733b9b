// What an import says about single rows. Rows of which it says the same share one note. One thread at a time.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/text/text.hpp"

namespace shortlink {

class RowNotes {
public:
    void start_row(std::int64_t line) { line_ = line; }

    void add(const std::string& sentence) {
        Rows& rows = rows_[rows_.size() < most_sentences || rows_.contains(sentence) ? sentence : std::string(others)];
        if (++rows.count <= most_lines_named) {
            rows.lines.push_back(concat(line_));
        }
    }

    std::vector<std::string> sentences() const {
        std::vector<std::string> notes;
        for (const auto& [sentence, rows] : rows_) {
            const std::size_t more = rows.count - rows.lines.size();
            notes.push_back(concat(rows.count == 1 ? "line " : "lines ", join(rows.lines, ", "),
                                   more > 0 ? concat(" and ", more, " more") : "", ": ", sentence));
        }
        return notes;
    }

private:
    static constexpr std::size_t most_sentences = 50;
    static constexpr std::size_t most_lines_named = 10;
    static constexpr std::string_view others = "a cell is not read, or the link is imported disabled, for other causes";

    struct Rows {
        std::size_t count = 0;
        std::vector<std::string> lines;
    };

    std::map<std::string, Rows> rows_;
    std::int64_t line_ = 0;
};

}  // namespace shortlink
