#include "core/base/store_clock.hpp"

#include <algorithm>

#include "core/base/log.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

// conf/prometheus/alerts.yml has the same limit.
constexpr std::chrono::seconds tolerated_skew{5};

std::chrono::microseconds offset_between(std::chrono::steady_clock::time_point instant, PreciseTime time) {
    return time.time_since_epoch() - std::chrono::floor<std::chrono::microseconds>(instant.time_since_epoch());
}

}  // namespace

// The offset moves only as far as the answer proves it wrong, so a slow answer does not disturb it.
void ClockQuestion::take_answer(PreciseTime time) const {
    if (store_clock == nullptr) {
        return;
    }
    const std::chrono::microseconds least = offset_between(std::chrono::steady_clock::now(), time);
    const std::chrono::microseconds most = offset_between(asked_at_, time);
    const std::chrono::microseconds known = store_clock->offset;
    if (!store_clock->is_measured) {
        store_clock->offset = least;
        store_clock->is_measured = true;
    } else if (known < least || known > most) {
        store_clock->offset = std::clamp(known, least, most);
    }
}

std::chrono::microseconds guess_store_time(PreciseTime last_contact, std::chrono::microseconds skew) {
    // The date is either as wrong as it was, or has been put right. The guess is the sooner time that is possible.
    const std::chrono::microseconds if_put_right = machine_time() - last_contact;
    const std::chrono::microseconds if_unchanged = if_put_right - skew;
    const auto [shorter, longer] = std::minmax(if_put_right, if_unchanged);
    // A date that has been set back must not make the outage look shorter.
    const std::chrono::microseconds silence = shorter.count() >= 0 ? shorter : std::chrono::abs(longer);
    if (std::chrono::microseconds unknown{}; store_clock != nullptr) {
        store_clock->offset.compare_exchange_strong(
            unknown, offset_between(std::chrono::steady_clock::now(), last_contact + silence));
    }
    return silence;
}

bool knows_store_time() { return store_clock == nullptr || store_clock->is_measured; }

std::chrono::microseconds clock_skew() {
    const PreciseTime date = machine_time();
    return date - store_time_at(std::chrono::steady_clock::now(), date);
}

bool is_clock_skewed() { return std::chrono::abs(clock_skew()) > tolerated_skew; }

void log_clock_skew() {
    const bool is_skewed = is_clock_skewed();
    if (store_clock == nullptr || store_clock->skew_is_logged == is_skewed ||
        store_clock->skew_is_logged.exchange(is_skewed) == is_skewed) {
        return;
    }
    const auto skew = std::chrono::round<std::chrono::seconds>(clock_skew());
    log(Severity::warning,
        is_skewed ? concat("this machine's clock is ", std::chrono::abs(skew).count(), " seconds ",
                           skew.count() > 0 ? "ahead of" : "behind", " the store's; the node goes by the store's clock")
                  : "this machine's clock agrees with the store's again");
}

}  // namespace shortlink
