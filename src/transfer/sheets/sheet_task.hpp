// What is asked about each row of a sheet, and how the answer goes into it. One thread at a time.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json.hpp"
#include "transfer/text/read_options.hpp"
#include "transfer/text/sheet_row.hpp"

namespace shortlink {

inline constexpr std::array<std::string_view, 2> shortened_headings{"short_url", "error"};
inline constexpr std::array<std::string_view, 3> click_headings{"clicks", "first_clicked_at", "last_clicked_at"};

class SheetTask {
public:
    virtual ~SheetTask() = default;

    // Of the columns that it fills. Each is a member of an answer, but for `error`, which is a problem's detail.
    virtual std::span<const std::string_view> headings() const = 0;

    // Finds the columns that it reads. It is tried on each row that may be the header, and last on the one that is.
    virtual Refusal take_header(const Cells& header) = 0;

    // Rows come in their order. Null where there is nothing to ask.
    virtual Result<Json> question(const SheetRow& row) = 0;
};

// Empty means "not given".
struct ShortenOptions {
    std::string url{};  // May name columns, in braces.
    std::string url_column{};
    std::string id_column{};
};

// Asks `{"url", "external_id"}` for each row. Its memory grows by about 40 bytes a row. `spelling` words its advice.
std::unique_ptr<SheetTask> shorten_task(ShortenOptions options, const ReadOptions& spelling);

// Asks the row's short URL.
std::unique_ptr<SheetTask> clicks_task();

// The last column under each of the headings, as an earlier run left them. Empty unless the header has them all.
std::vector<std::size_t> columns_of_earlier_run(const Cells& header, std::span<const std::string_view> headings);

// A problem as the answer for a row.
Json refused_row(const Problem& problem);

Problem missing_column(const Cells& header, std::string_view name);

// Such as `"phone", "name"`.
std::string list_headings(const Cells& header);

}  // namespace shortlink
