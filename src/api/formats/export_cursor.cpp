#include "api/formats/export_cursor.hpp"

#include "api/formats/cursors.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

// A listing's cursor starts with neither of these.
constexpr std::string_view among_deleted = "deleted-";  // The last code follows, in hexadecimal.
constexpr std::string_view in_change_log = "log-";      // The number of changes follows.
constexpr std::string_view past_all_links = "done";

std::string format_export_stage(const ExportPlace& place) {
    switch (place.stage) {
        case ExportPlace::Stage::live: return place.after_live ? format_cursor(*place.after_live) : "";
        case ExportPlace::Stage::deleted: return concat(among_deleted, to_hex(place.after_deleted));
        case ExportPlace::Stage::deleted_meanwhile: return concat(in_change_log, place.changes_seen);
        default: return std::string(past_all_links);
    }
}

std::optional<ExportPlace> parse_export_stage(std::string_view text) {
    using enum ExportPlace::Stage;
    if (text == past_all_links) {
        return ExportPlace{done};
    }
    if (text.starts_with(among_deleted)) {
        const std::optional<std::string> code = from_hex(text.substr(among_deleted.size()));
        return code ? std::optional(ExportPlace{.stage = deleted, .after_deleted = *code}) : std::nullopt;
    }
    if (text.starts_with(in_change_log)) {
        const std::int64_t seen = parse_integer(text.substr(in_change_log.size())).value_or(-1);
        const ExportPlace place{.stage = deleted_meanwhile, .changes_seen = static_cast<std::size_t>(seen)};
        return seen >= 0 ? std::optional(place) : std::nullopt;
    }
    const std::optional<ListCursor> after = parse_cursor<ListCursor>(text);
    return after ? std::optional(ExportPlace{live, after}) : std::nullopt;
}

}  // namespace

std::string format_export_cursor(const ExportCursor& cursor) {
    return concat(format_export_stage(cursor.place), ".", cursor.place.log_position, ".", cursor.rows, ".",
                  to_hex(cursor.held_code), ".", cursor.place.last_event.position, ".", cursor.place.last_event.number);
}

std::optional<ExportCursor> parse_export_cursor(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, '.');
    std::optional<ExportPlace> place = parse_export_stage(text.substr(0, text.find('.')));
    if (!place || parts.size() != 6) {
        return place && parts.size() == 1 ? std::optional(ExportCursor{*place}) : std::nullopt;
    }
    const std::int64_t position = parse_integer(parts[1]).value_or(-1);
    const std::int64_t rows = parse_integer(parts[2]).value_or(-1);
    const std::optional<std::string> held_code = from_hex(parts[3]);
    const std::int64_t event_position = parse_integer(parts[4]).value_or(-1);
    const std::int64_t event_number = parse_integer(parts[5]).value_or(-1);
    if (position < 0 || event_position < 0 || event_number < 0 || rows < 0 || rows > INT32_MAX || !held_code) {
        return std::nullopt;
    }
    place->log_position = static_cast<Position>(position);
    place->last_event = {static_cast<Position>(event_position), static_cast<std::uint64_t>(event_number)};
    return ExportCursor{*place, rows, *held_code};
}

}  // namespace shortlink
