#include "api/formats/cursors.hpp"

#include <functional>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

template <typename Cursor, typename Convert, typename Parse>
std::optional<Cursor> read_cursor(std::string_view text, Convert convert_number, Parse parse_tie_break) {
    const std::vector<std::string_view> parts = split(text, '-');
    if (parts.size() != 2) {
        return std::nullopt;
    }
    const std::optional<std::int64_t> number = parse_integer(parts[0]);
    const auto tie_break = parse_tie_break(parts[1]);
    if (!number || !tie_break) {
        return std::nullopt;
    }
    return Cursor{convert_number(*number), *tie_break};
}

PreciseTime time_of_microseconds(std::int64_t count) { return PreciseTime(std::chrono::microseconds(count)); }

}  // namespace

std::string format_cursor(const ListCursor& cursor) {
    return concat(cursor.created_at.time_since_epoch().count(), "-", to_hex(cursor.code));
}

// The letter keeps the cursor of one order from being taken for another's.
std::string format_cursor(const RankCursor& cursor) { return concat("c", cursor.clicks, "-", to_hex(cursor.code)); }

std::string format_cursor(const ClickCursor& cursor) {
    return concat(cursor.time.time_since_epoch().count(), "-", cursor.id);
}

std::string format_cursor(const BlockCursor& cursor) { return concat(cursor.position, "-", cursor.id); }

std::string format_cursor(const EventCursor& cursor) {
    return concat(cursor.id.number, ".", cursor.id.position, "-", to_hex(cursor.code));
}

template <>
std::optional<ListCursor> parse_cursor(std::string_view text) {
    return read_cursor<ListCursor>(text, time_of_microseconds, from_hex);
}

template <>
std::optional<RankCursor> parse_cursor(std::string_view text) {
    return text.starts_with('c') ? read_cursor<RankCursor>(text.substr(1), std::identity(), from_hex) : std::nullopt;
}

template <>
std::optional<ClickCursor> parse_cursor(std::string_view text) {
    return read_cursor<ClickCursor>(text, time_of_microseconds, parse_integer);
}

template <>
std::optional<BlockCursor> parse_cursor(std::string_view text) {
    return read_cursor<BlockCursor>(
        text, [](std::int64_t number) { return static_cast<Position>(number); }, parse_integer);
}

template <>
std::optional<EventCursor> parse_cursor(std::string_view text) {
    const std::size_t dot = text.find('.');
    const std::int64_t number = dot == std::string_view::npos ? -1 : parse_integer(text.substr(0, dot)).value_or(-1);
    const auto id_at = [&](std::int64_t position) {
        return EventId{static_cast<Position>(position), static_cast<std::uint64_t>(number)};
    };
    return number < 0 ? std::nullopt : read_cursor<EventCursor>(text.substr(dot + 1), id_at, from_hex);
}

}  // namespace shortlink
