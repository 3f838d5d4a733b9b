#include "core/transfer/cell_time.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <vector>

#include "core/text.hpp"

namespace shortlink {
namespace {

namespace chrono = std::chrono;

// Takes the pieces of a date off the front of a lower-case text.
class DateScanner {
public:
    explicit DateScanner(std::string_view text) : rest_(text) {}

    std::string_view rest() const { return rest_; }
    std::string_view digits() { return take_while(is_digit); }
    std::string_view letters() { return take_while(is_letter); }

    bool skip(std::string_view start) {
        const bool found = rest_.starts_with(start);
        rest_.remove_prefix(found ? start.size() : 0);
        return found;
    }

    bool skip_any(std::initializer_list<std::string_view> starts) {
        return std::any_of(starts.begin(), starts.end(), [&](std::string_view start) { return skip(start); });
    }

    void skip_spaces() {
        while (skip_any({" ", "\u00a0", "\u202f"})) {
        }
    }

    void skip_punctuation() {
        while (skip_any({" ", "-", "/", ".", ",", "\u00a0", "\u202f", "年", "月", "日", "년", "월", "일"})) {
        }
    }

private:
    std::string_view take_while(bool (*fits)(char)) {
        const std::string_view taken(rest_.begin(), std::find_if_not(rest_.begin(), rest_.end(), fits));
        rest_.remove_prefix(taken.size());
        return taken;
    }

    std::string_view rest_;
};

// Negative unless the text has from one to `most` digits.
int small_number(std::string_view digits, std::size_t most = 2) {
    return digits.size() > most ? -1 : static_cast<int>(parse_integer(digits).value_or(-1));
}

// From one; zero for a word that is not one of the names, or its first three letters or more.
int place_among(std::string_view word, std::initializer_list<std::string_view> names) {
    const auto* found = std::find_if(names.begin(), names.end(), [&](auto name) { return name.starts_with(word); });
    return word.size() < 3 || found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

int month_named(std::string_view word) {
    return place_among(word, {"january", "february", "march", "april", "may", "june", "july", "august", "september",
                              "october", "november", "december"});
}

std::optional<chrono::local_days> make_date(std::string_view year, int month, std::string_view day) {
    int number = small_number(year, 4);
    if (year.size() == 2) {
        number += number < 70 ? 2000 : 1900;
    }
    if (number < 1970 || month < 1 || small_number(day) < 1) {
        return std::nullopt;
    }
    const chrono::year_month_day date = chrono::year(number) / month / small_number(day);
    return date.ok() ? std::optional(chrono::local_days(date)) : std::nullopt;
}

std::optional<chrono::local_days> scan_date(DateScanner& in, DateOrder order) {
    std::vector<std::string_view> numbers;
    int month = 0;
    while (numbers.size() + (month > 0 ? 1 : 0) < 3) {
        in.skip_punctuation();
        if (const std::string_view digits = in.digits(); digits.size() == 8 && numbers.empty()) {
            numbers = {digits.substr(0, 4), digits.substr(4, 2), digits.substr(6)};
        } else if (!digits.empty()) {
            numbers.push_back(digits);
            in.skip_any({"st", "nd", "rd", "th"});
        } else if (const std::string_view word = in.letters(); month == 0 && month_named(word) > 0) {
            month = month_named(word);
        } else if (place_among(word, {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}) ==
                   0) {
            return std::nullopt;
        }
    }
    const bool year_first = numbers[0].size() == 4 || (order == DateOrder::ymd && month == 0);
    if (month > 0) {
        return numbers.size() > 2 ? std::nullopt
                                  : make_date(numbers[year_first ? 0 : 1], month, numbers[year_first ? 1 : 0]);
    }
    if (year_first) {
        return make_date(numbers[0], small_number(numbers[1]), numbers[2]);
    }
    const std::size_t day = order == DateOrder::dmy ? 0 : 1;
    return make_date(numbers[2], small_number(numbers[1 - day]), numbers[day]);
}

std::optional<chrono::seconds> scan_clock(DateScanner& in) {
    int hour = small_number(in.digits());
    const int minute = in.skip_any({":", "."}) ? small_number(in.digits()) : -1;
    const int second = in.skip_any({":", "."}) ? small_number(in.digits()) : 0;
    if (in.skip_any({".", ","})) {
        in.digits();
    }
    in.skip_spaces();
    if (const bool afternoon = in.skip_any({"pm", "p.m."}); afternoon || in.skip_any({"am", "a.m."})) {
        hour = hour < 1 || hour > 12 ? -1 : hour % 12 + (afternoon ? 12 : 0);
    }
    if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 60) {
        return std::nullopt;
    }
    return chrono::seconds(hour * 3600 + minute * 60 + second);
}

Time in_utc(chrono::local_seconds local, const TimeZone& zone) {
    return zone ? zone(local) : Time(local.time_since_epoch());
}

// Unix seconds or milliseconds, or a spreadsheet's days since 1899-12-30. Their ranges lie far apart.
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
    DateScanner in(text);
    const std::optional<chrono::local_days> date = scan_date(in, order);
    in.skip_punctuation();
    if (!date || in.rest().empty()) {
        return date ? std::optional(in_utc(*date, zone)) : std::nullopt;
    }
    in.skip_any({"t", "at "});
    const std::optional<chrono::seconds> clock = scan_clock(in);
    if (!clock) {
        return std::nullopt;
    }
    in.skip_spaces();
    if (in.rest().empty()) {
        return in_utc(*date + *clock, zone);
    }
    const std::optional<chrono::minutes> offset = read_utc_offset(in.rest());
    return offset ? std::optional(in_utc(*date + *clock - *offset, {})) : std::nullopt;
}

}  // namespace

std::optional<chrono::minutes> read_utc_offset(std::string_view text) {
    const std::string lower = ascii_lower(trim(text));
    DateScanner in(lower);
    if (in.skip_any({"utc", "gmt", "z"}) && in.rest().empty()) {
        return chrono::minutes(0);
    }
    const bool west = in.skip_any({"-", "\u2212"});
    in.skip("+");
    const std::string_view digits = in.digits();
    const int hours = small_number(digits.size() == 4 ? digits.substr(0, 2) : digits);
    const int minutes = small_number(digits.size() == 4 ? digits.substr(2) : in.skip(":") ? in.digits() : "0");
    // Go and JavaScript add the zone's name: `+0000 UTC`, `GMT+0100 (Central European Time)`.
    in.skip_spaces();
    in.letters();
    if (hours < 0 || hours > 14 || minutes < 0 || minutes > 59 || !(in.rest().empty() || in.skip("("))) {
        return std::nullopt;
    }
    return chrono::minutes((hours * 60 + minutes) * (west ? -1 : 1));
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
    if (DateScanner(text).digits().size() >= 4) {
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
