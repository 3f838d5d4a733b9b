#include "core/time.hpp"

#include <array>
#include <ctime>

#include "core/text.hpp"

namespace shortlink {
namespace {

// Takes the pieces of a timestamp off the front of a text, and remembers whether one was missing.
class TimeScanner {
public:
    explicit TimeScanner(std::string_view text) : rest_(text) {}

    bool at_end() const { return rest_.empty(); }
    bool ok() const { return ok_; }
    void expect(std::string_view any_of) { ok_ = skip(any_of) && ok_; }

    bool skip(std::string_view any_of) {
        const bool found = !rest_.empty() && contains(any_of, rest_.substr(0, 1));
        rest_.remove_prefix(found ? 1 : 0);
        return found;
    }

    int number(int digits, int most) {
        int value = 0;
        for (int i = 0; i < digits; ++i) {
            const char digit = rest_.empty() ? '0' : rest_.front();
            expect("0123456789");
            value = value * 10 + (ok_ ? digit - '0' : 0);
        }
        ok_ = ok_ && value <= most;
        return value;
    }

private:
    std::string_view rest_;
    bool ok_ = true;
};

std::chrono::seconds scan_time_of_day(TimeScanner& in) {
    int seconds = in.number(2, 23) * 3600;
    in.expect(":");
    seconds += in.number(2, 59) * 60;
    if (in.skip(":")) {
        seconds += in.number(2, 60);
        if (in.skip(".")) {
            in.number(1, 9);
            while (in.skip("0123456789")) {
            }
        }
    }
    return std::chrono::seconds(seconds);
}

std::chrono::minutes scan_offset(TimeScanner& in) {
    if (in.skip("Zz")) {
        return {};
    }
    const bool west = in.skip("-");
    if (!west) {
        in.expect("+ ");  // An unescaped plus arrives as a space from a query string.
    }
    int minutes = in.number(2, 23) * 60;
    if (in.skip(":") || !in.at_end()) {
        minutes += in.number(2, 59);
    }
    return std::chrono::minutes(west ? -minutes : minutes);
}

}  // namespace

Time current_time() { return whole_seconds(current_precise_time()); }

PreciseTime current_precise_time() {
    return std::chrono::floor<std::chrono::microseconds>(std::chrono::system_clock::now());
}

Instant current_instant() { return std::chrono::floor<std::chrono::milliseconds>(std::chrono::steady_clock::now()); }

std::string format_time(Time time) {
    const std::time_t seconds = to_unix(time);
    std::tm parts{};
    gmtime_r(&seconds, &parts);
    std::array<char, 40> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

std::optional<Time> parse_time(std::string_view text) {
    TimeScanner in(text);
    const std::chrono::year year(in.number(4, 9999));
    in.expect("-");
    const int month = in.number(2, 12);
    in.expect("-");
    const std::chrono::year_month_day date = year / month / in.number(2, 31);
    if (!in.ok() || !date.ok()) {
        return std::nullopt;
    }
    Time time = std::chrono::sys_days(date);
    if (!in.at_end()) {
        in.expect("Tt ");
        time += scan_time_of_day(in);
        time -= scan_offset(in);
    }
    if (!in.ok() || !in.at_end() || time < Time() || time > latest_time) {
        return std::nullopt;
    }
    return time;
}

}  // namespace shortlink
