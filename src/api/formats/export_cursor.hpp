// Where a page of an export ends, as the text of X-Next-Cursor. Any thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "service/links/link_export.hpp"

namespace shortlink {

struct ExportCursor {
    ExportPlace place{};
    std::int64_t rows = 0;  // On the pages so far.
    // A page leaves its last link to the next one, so that there is always a row to carry the end's mark.
    std::string held_code{};
};

std::string format_export_cursor(const ExportCursor& cursor);
std::optional<ExportCursor> parse_export_cursor(std::string_view text);

}  // namespace shortlink
