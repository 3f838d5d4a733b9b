// Which column of a table holds which field of a link, by the headings that shorteners and people use. Any thread.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/transfer/csv.hpp"
#include "core/transfer/read_options.hpp"

namespace shortlink {

enum class CellKind { address, text, list, count, limit, time, yes_or_no, secret, json };

struct ColumnType {
    std::string_view field;  // As in JSON Lines, and the heading in our own CSV.
    CellKind kind;
    // Other headings, in lower case without spaces or punctuation. Where several are present, the first wins.
    std::string_view headings{};
};

// The columns of our own CSV, in order, and then those that only other shorteners have.
inline constexpr std::size_t exported_columns = 22;
inline constexpr std::array column_types{
    ColumnType{"code", CellKind::address, "shortcode keyword slug customslug backhalf alias shortkey key source"},
    ColumnType{"url", CellKind::address,
               "longurl destinationurl originalurl targeturl redirecturl longlink originallink destination target"},
    ColumnType{"title", CellKind::text, "linktitle pagetitle"},
    ColumnType{"tags", CellKind::list, "tag labels"},
    ColumnType{"clicks", CellKind::count,
               "totalclicks clickcount visits visitscount visitcount hits engagements totalengagements"},
    ColumnType{"created_at", CellKind::time, "datecreated created createdon createddate creationdate timestamp date"},
    ColumnType{"short_url", CellKind::address, "shortlink bitlink shortenedurl link"},
    ColumnType{"owner", CellKind::address},
    ColumnType{"campaign", CellKind::text},
    ColumnType{"channel", CellKind::text},
    ColumnType{"enabled", CellKind::yes_or_no, "active"},
    ColumnType{"redirect_status", CellKind::limit},
    ColumnType{"forward_query", CellKind::yes_or_no},
    ColumnType{"starts_at", CellKind::time, "validsince"},
    ColumnType{"expires_at", CellKind::time, "validuntil expires expiry expirationdate expirydate"},
    ColumnType{"expired_url", CellKind::address},
    ColumnType{"max_clicks", CellKind::limit, "maxvisits"},
    ColumnType{"spent_clicks", CellKind::count},
    ColumnType{"has_password", CellKind::secret, "password"},
    ColumnType{"viewers", CellKind::list},
    ColumnType{"rules", CellKind::json},
    ColumnType{"updated_at", CellKind::time},
    ColumnType{"custom_links", CellKind::list, "customlink custombitlinks custombitlink"},
    ColumnType{"domain", CellKind::address},
};

struct TableLayout {
    char separator = ',';
    Cells header{};                            // Empty for a file that has none.
    std::vector<const ColumnType*> columns{};  // Null where a column is not read.

    bool has(std::string_view field) const;
    // Whether this is our own export, whose cells mean exactly what they say.
    bool is_own() const { return has("spent_clicks") && has("forward_query"); }
};

// Looks for the header among the first lines, and leaves `lines` below it. Empty for a plain list of URLs.
Result<std::optional<TableLayout>> find_table_layout(TextLines& lines, const ReadOptions& options);

}  // namespace shortlink
