#include "transfer/text/cell_time.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <vector>

#include "core/base/time_format.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {
namespace {

namespace chrono = std::chrono;

using Spellings = std::initializer_list<std::string_view>;

// The formats of dates as take_date_words() writes them. These can be read in one way only.
constexpr std::array unambiguous_dates{
    TimeFormat{"0000 0? 0?", "%Y %m %d"},  TimeFormat{"00000000", "%Y%m%d"},      TimeFormat{"0? aaa 0000", "%d %b %Y"},
    TimeFormat{"0? aaa 00", "%d %b %y"},   TimeFormat{"aaa 0? 0000", "%b %d %Y"}, TimeFormat{"aaa 0? 00", "%b %d %y"},
    TimeFormat{"0? 0000 aaa", "%d %Y %b"}, TimeFormat{"0? 00 aaa", "%d %y %b"},   TimeFormat{"0000 aaa 0?", "%Y %b %d"},
    TimeFormat{"0000 0? aaa", "%Y %d %b"}, TimeFormat{"aaa 0000 0?", "%b %Y %d"},
};
constexpr std::array day_first_dates{TimeFormat{"0? 0? 0000", "%d %m %Y"}, TimeFormat{"0? 0? 00", "%d %m %y"}};
constexpr std::array month_first_dates{TimeFormat{"0? 0? 0000", "%m %d %Y"}, TimeFormat{"0? 0? 00", "%m %d %y"}};
constexpr std::array year_first_dates{TimeFormat{"00 0? 0?", "%y %m %d"}};
// By DateOrder.
constexpr std::array<std::span<const TimeFormat>, 3> ordered_dates{day_first_dates, month_first_dates,
                                                                   year_first_dates};

constexpr std::array cell_clocks{TimeFormat{"0?:0?:0?", "%T"}, TimeFormat{"0?:0?", "%R"}};
constexpr std::array cell_offsets{TimeFormat{"0000", "%H%M"}, TimeFormat{"0?:0?", "%R"}, TimeFormat{"0?", "%H"}};

// Takes the first of the spellings that the text starts with off it.
bool skip_one_of(std::string_view& text, Spellings spellings) {
    const auto* found =
        std::ranges::find_if(spellings, [&](std::string_view start) { return text.starts_with(start); });
    text.remove_prefix(found == spellings.end() ? 0 : found->size());
    return found != spellings.end();
}

void skip_spaces(std::string_view& text) {
    while (skip_one_of(text, {" ", "\u00a0", "\u202f"})) {
    }
}

void skip_punctuation(std::string_view& text) {
    while (skip_one_of(text, {" ", "-", "/", ".", ",", "\u00a0", "\u202f", "年", "月", "日", "년", "월", "일"})) {
    }
}

std::string_view take_while(std::string_view& text, bool (*fits)(char)) {
    const std::string_view taken(text.begin(), std::find_if_not(text.begin(), text.end(), fits));
    text.remove_prefix(taken.size());
    return taken;
}

// People shorten names to any length from three letters on, as in "Sept" and "Thurs".
bool abbreviates(std::string_view word, Spellings names) {
    return word.size() >= 3 &&
           std::ranges::any_of(names, [&](std::string_view name) { return name.starts_with(word); });
}

// Takes the year, month and day off the text, and spells them plainly: "tuesday, march 5th, 2024" gives "mar 5 2024".
// Empty if the text does not start with three such words.
std::string take_date_words(std::string_view& text) {
    std::vector<std::string> words;
    while (words.size() < 3) {
        skip_punctuation(text);
        const std::string_view number = take_while(text, is_digit);
        const std::string_view name = number.empty() ? take_while(text, is_letter) : "";
        if (number.size() == 8 && words.empty()) {
            return std::string(number);
        }
        if (!number.empty()) {
            words.emplace_back(number);
            skip_one_of(text, {"st", "nd", "rd", "th"});
        } else if (abbreviates(name, {"january", "february", "march", "april", "may", "june", "july", "august",
                                      "september", "october", "november", "december"})) {
            words.emplace_back(name.substr(0, 3));
        } else if (!abbreviates(name, {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"})) {
            return "";
        }
    }
    return join(words, " ");
}

std::optional<chrono::local_days> take_cell_date(std::string_view& text, DateOrder order) {
    const std::string words = take_date_words(text);
    std::string_view rest = words;
    std::optional<chrono::local_days> date = take_date(rest, unambiguous_dates);
    if (!date) {
        date = take_date(rest, ordered_dates.at(static_cast<std::size_t>(order)));
    }
    if (!date || *date >= chrono::local_days()) {
        return date;
    }
    // No time here lies before 1970, but date::parse reads the year 69 as 1969.
    const chrono::year_month_day early(*date);
    const bool is_year_69 = early.year() == chrono::year(1969) && !contains(words, "1969");
    return is_year_69 ? std::optional(chrono::local_days(early + chrono::years(100))) : std::nullopt;
}

std::optional<chrono::seconds> take_cell_clock(std::string_view& text) {
    // Some countries write 10.30 for 10:30.
    std::string with_colons(text);
    std::ranges::replace(with_colons, '.', ':');
    std::string_view rest = with_colons;
    const std::optional<chrono::seconds> clock = take_clock(rest, cell_clocks);
    const std::string_view taken = std::string_view(with_colons).substr(0, text.size() - rest.size());
    text.remove_prefix(taken.size());
    const bool has_seconds = std::ranges::count(taken, ':') == 2;
    if (skip_one_of(text, {","}) || (has_seconds && skip_one_of(text, {"."}))) {
        take_while(text, is_digit);
    }
    skip_spaces(text);
    const bool is_afternoon = skip_one_of(text, {"pm", "p.m."});
    if (!clock || !(is_afternoon || skip_one_of(text, {"am", "a.m."}))) {
        return clock;
    }
    const std::int64_t hour = parse_integer(taken.substr(0, taken.find(':'))).value_or(0);
    if (hour < 1 || hour > 12) {
        return std::nullopt;
    }
    return *clock - chrono::hours(hour == 12 ? 12 : 0) + chrono::hours(is_afternoon ? 12 : 0);
}

Time in_utc(chrono::local_seconds local, const TimeZone& zone) {
    return zone ? zone(local) : Time(local.time_since_epoch());
}

// Reads Unix seconds or milliseconds, or a spreadsheet's days since 1899-12-30. Their ranges lie far apart, so the
// size of the number tells which it is.
std::optional<Time> read_time_number(std::string text, const TimeZone& zone) {
    std::replace(text.begin(), text.end(), ',', '.');
    double number = 0;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, number).ptr != end) {
        return std::nullopt;
    }
    constexpr double days_until_1970 = 25569;
    if (number >= days_until_1970 && number < 1e5) {
        return in_utc(chrono::local_seconds(chrono::seconds(std::llround((number - days_until_1970) * 86400))), zone);
    }
    const double seconds = number >= 1e11 ? number / 1000 : number;
    return seconds >= 1e8 && seconds < 1e10 ? std::optional(from_unix(static_cast<std::int64_t>(seconds)))
                                            : std::nullopt;
}

std::optional<Time> read_spelt_time(std::string_view text, DateOrder order, const TimeZone& zone) {
    const std::optional<chrono::local_days> date = take_cell_date(text, order);
    skip_punctuation(text);
    if (!date || text.empty()) {
        return date ? std::optional(in_utc(*date, zone)) : std::nullopt;
    }
    skip_one_of(text, {"t", "at "});
    const std::optional<chrono::seconds> clock = take_cell_clock(text);
    if (!clock) {
        return std::nullopt;
    }
    skip_spaces(text);
    if (text.empty()) {
        return in_utc(*date + *clock, zone);
    }
    const std::optional<chrono::minutes> offset = read_utc_offset(text);
    return offset ? std::optional(in_utc(*date + *clock - *offset, {})) : std::nullopt;
}

}  // namespace

std::optional<chrono::minutes> read_utc_offset(std::string_view text) {
    const std::string lower = ascii_lower(trim(text));
    std::string_view rest = lower;
    if (skip_one_of(rest, {"utc", "gmt", "z"}) && rest.empty()) {
        return chrono::minutes(0);
    }
    const bool is_west = skip_one_of(rest, {"-", "\u2212"});
    skip_one_of(rest, {"+"});
    const std::optional<chrono::seconds> offset = take_clock(rest, cell_offsets);
    // Go and JavaScript add the zone's name: `+0000 UTC`, `GMT+0100 (Central European Time)`.
    skip_spaces(rest);
    take_while(rest, is_letter);
    if (!offset || *offset >= chrono::hours(15) || !(rest.empty() || rest.starts_with('('))) {
        return std::nullopt;
    }
    return chrono::floor<chrono::minutes>(is_west ? -*offset : *offset);
}

std::optional<Time> read_cell_time(std::string_view text, DateOrder order, const TimeZone& zone) {
    const std::string lower = ascii_lower(trim(text));
    std::optional<Time> time = read_spelt_time(lower, order, zone);
    if (!time) {
        time = read_time_number(lower, zone);
    }
    return time && *time >= Time() && *time <= latest_time ? time : std::nullopt;
}

void DateOrderSurvey::see(std::string_view text, std::int64_t line) {
    // A date that starts with its whole year says nothing about the order.
    if (std::string_view rest = text; take_while(rest, is_digit).size() >= 4) {
        return;
    }
    std::array<std::optional<Time>, orders> times;
    std::bitset<orders> fits;
    for (std::size_t i = 0; i < orders; ++i) {
        times.at(i) = read_cell_time(text, static_cast<DateOrder>(i));
        fits[i] = times.at(i).has_value();
    }
    if (fits.none() || fitting_.none()) {
        return;
    }
    const auto named = [&] { return concat("line ", line, ": the date ", quote(text)); };
    fitting_ &= fits;
    if (fitting_.none()) {
        misfit_ = named();
    }
    for (std::size_t i = 0; i < orders; ++i) {
        for (std::size_t j = i + 1; j < orders; ++j) {
            if (times.at(i) != times.at(j) && disputed_.at(i).at(j).empty()) {
                disputed_.at(i).at(j) = named();
            }
        }
    }
}

Result<DateOrder> DateOrderSurvey::conclude(const ReadOptions& options) const {
    static constexpr std::array<std::string_view, orders> firsts{"day", "month", "year"};
    const auto choice = [&](std::size_t i, std::size_t j) {
        return concat("; say which with ", options.spell("date_order", date_order_names.at(i)), " or ",
                      options.spell("date_order", date_order_names.at(j)));
    };
    for (std::size_t i = 0; i < orders; ++i) {
        for (std::size_t j = i + 1; fitting_[i] && j < orders; ++j) {
            if (fitting_[j] && !disputed_.at(i).at(j).empty()) {
                return Problem{Error::invalid_request,
                               concat(disputed_.at(i).at(j), " can have the ", firsts.at(i), " or the ", firsts.at(j),
                                      " first", choice(i, j)),
                               "date_order"};
            }
        }
        if (fitting_[i]) {
            return static_cast<DateOrder>(i);
        }
    }
    return Problem{Error::invalid_request,
                   concat(misfit_, " has day and month in another order than the dates above it", choice(0, 1)),
                   "date_order"};
}

}  // namespace shortlink
