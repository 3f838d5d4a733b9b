#include "transfer/sheets/sheet_task.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/fields/reason_json.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "transfer/links/file_lines.hpp"
#include "transfer/links/headings.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_headings_listed = 20;

class ClicksTask : public SheetTask {
public:
    std::span<const std::string_view> headings() const override { return click_headings; }

    Refusal take_header(const Cells& header) override {
        for (column_ = header.size(); column_-- > 0;) {
            if (plain_heading(header[column_]) == "shorturl") {
                return {};
            }
        }
        return missing_column(header, "short_url");
    }

    Result<Json> question(const SheetRow& row) override {
        const std::string_view short_url = trim(row.cell(column_));
        return short_url.empty() ? Json() : Json(short_url);
    }

private:
    std::size_t column_ = 0;
};

}  // namespace

std::unique_ptr<SheetTask> clicks_task() { return std::make_unique<ClicksTask>(); }

std::vector<std::size_t> columns_of_earlier_run(const Cells& header, std::span<const std::string_view> headings) {
    std::vector<std::size_t> columns;
    for (const std::string_view heading : headings) {
        const auto found = std::find(header.rbegin(), header.rend(), heading);
        if (found == header.rend()) {
            return {};
        }
        columns.push_back(static_cast<std::size_t>(header.rend() - found) - 1);
    }
    return columns;
}

Problem missing_column(const Cells& header, std::string_view name) {
    return unreadable(concat("no column is headed ", quote(name), "; the sheet has ", list_headings(header)))
        .because("no_such_column", {{"column", name}});
}

Json refused_row(const Problem& problem) {
    Json answer{{"error", describe(problem.error).name}, {"detail", problem.detail}};
    if (!problem.field.empty()) {
        answer["field"] = problem.field;
    }
    add_reason(answer, "reason", problem.reason);
    return answer;
}

std::string list_headings(const Cells& header) {
    std::vector<std::string> named;
    for (const std::string& heading : header) {
        if (!is_blank_cell(heading) && named.size() < most_headings_listed) {
            named.push_back(quote(trim(heading)));
        }
    }
    return join(named, ", ");
}

}  // namespace shortlink
