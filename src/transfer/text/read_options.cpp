#include "transfer/text/read_options.hpp"

#include <date/tz.h>

#include <algorithm>
#include <stdexcept>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "transfer/text/cell_time.hpp"
#include "transfer/text/text_lines.hpp"

namespace shortlink {
namespace {

template <typename Choice, std::size_t Count>
Result<Choice> read_choice(std::string_view name, std::string_view value,
                           const std::array<std::string_view, Count>& choices) {
    const auto* found = std::find(choices.begin(), choices.end(), ascii_lower(value));
    if (found == choices.end()) {
        return field_problem(
            name, concat("must be one of ", join({choices.begin(), choices.end()}, ", "), ", not ", quote(value)));
    }
    return static_cast<Choice>(found - choices.begin());
}

Result<char> read_separator(std::string_view value) {
    if (value.size() == 1 && contains(cell_separators, value)) {
        return value.front();
    }
    const Result<std::size_t> index = read_choice<std::size_t>("separator", value, cell_separator_names);
    return index.ok() ? Result<char>(cell_separators[*index]) : index.problem();
}

// A clock time that a change to or from summer time skips or repeats counts as the earlier instant.
Result<TimeZone> read_time_zone(std::string_view value) {
    if (const std::optional<std::chrono::minutes> offset = read_utc_offset(value)) {
        return TimeZone(
            [east = *offset](std::chrono::local_seconds local) { return Time(local.time_since_epoch() - east); });
    }
    try {
        const TimeZone named = [zone = date::locate_zone(std::string(value))](std::chrono::local_seconds local) {
            return zone->to_sys(date::local_seconds(local.time_since_epoch()), date::choose::earliest);
        };
        // The zone's file is read only now, and its folder holds other files too.
        named({});
        return named;
    } catch (const std::runtime_error&) {
        return field_problem(
            "timezone", concat("must be a name from tzdata such as Europe/Berlin, or an offset such as +02:00, not ",
                               quote(value)));
    }
}

}  // namespace

Refusal ReadOptions::set(std::string_view name, std::string_view value) {
    if (name == "format") {
        return assign(format, read_choice<FileFormat>(name, value, file_format_names));
    }
    if (name == "date_order") {
        return assign(date_order, read_choice<DateOrder>(name, value, date_order_names));
    }
    if (name == "separator") {
        return assign(separator, read_separator(value));
    }
    if (name == "encoding") {
        encoding = value;
        if (!is_known_encoding(encoding)) {
            return field_problem(name,
                                 concat("must be a name from `iconv -l` such as windows-1252, not ", quote(value)));
        }
    } else if (name == "timezone") {
        return assign(timezone, read_time_zone(value));
    } else if (name == "columns") {
        columns = value;
    } else if (name == "domain") {
        domain = ascii_lower(value);
    } else if (name == "sheet") {
        sheet = value;
    }
    return {};
}

std::string ReadOptions::spell(std::string_view name, std::string_view value) const {
    if (!on_command_line) {
        return concat(name, "=", value);
    }
    std::string flag(name);
    std::replace(flag.begin(), flag.end(), '_', '-');
    return concat("--", flag, " ", value);
}

}  // namespace shortlink
