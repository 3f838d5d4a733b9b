// Where a page ends, as text that needs no escaping in a query: a number, a hyphen, and what breaks a tie. Any thread.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "core/account/block.hpp"
#include "core/base/json.hpp"
#include "core/history/event.hpp"
#include "core/link/listing.hpp"
#include "core/net/form.hpp"
#include "core/visitor/logged_click.hpp"

namespace shortlink {

std::string format_cursor(const ListCursor& cursor);
std::string format_cursor(const RankCursor& cursor);
std::string format_cursor(const ClickCursor& cursor);
std::string format_cursor(const BlockCursor& cursor);
std::string format_cursor(const EventCursor& cursor);

// For the same types.
template <typename Cursor>
std::optional<Cursor> parse_cursor(std::string_view text);

template <>
std::optional<ListCursor> parse_cursor(std::string_view text);
template <>
std::optional<RankCursor> parse_cursor(std::string_view text);
template <>
std::optional<ClickCursor> parse_cursor(std::string_view text);
template <>
std::optional<BlockCursor> parse_cursor(std::string_view text);
template <>
std::optional<EventCursor> parse_cursor(std::string_view text);

// The parameter `cursor`. Nothing if it was not sent.
template <typename Cursor>
Result<std::optional<Cursor>> cursor_parameter(const Form& query) {
    const std::optional<std::string_view> text = find_field(query, "cursor");
    std::optional<Cursor> cursor = text ? parse_cursor<Cursor>(*text) : std::nullopt;
    if (text && !cursor) {
        return field_problem("cursor", "must be the next_cursor of an earlier page");
    }
    return cursor;
}

// The value of `next_cursor`, which is null on the last page.
template <typename Cursor>
Json cursor_to_json(const std::optional<Cursor>& next) {
    return next ? Json(format_cursor(*next)) : Json();
}

}  // namespace shortlink
