#include "service/access/attempt.hpp"

#include "core/base/crypto.hpp"
#include "core/net/ip_range.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr Rate wrong_keys_per_client{40, std::chrono::minutes(1)};
constexpr Rate wrong_passwords_per_client_and_name{10, std::chrono::minutes(5)};
constexpr Rate wrong_passwords_per_client{40, std::chrono::minutes(5)};
constexpr Rate wrong_passwords_per_name{100, std::chrono::hours(1)};

// A success is remembered as a counter that one event fills.
constexpr Rate familiarity{1, std::chrono::days(30)};

}  // namespace

Attempt Attempt::at_key(Zone& zone, std::string_view client, std::string_view key) {
    const std::string subscriber = subscriber_of(client);
    return {zone,
            "wrong keys",
            zone.hash(digest({"familiar key", subscriber, key})),
            {{zone.hash("wrong keys " + subscriber), wrong_keys_per_client, true}}};
}

Attempt Attempt::at_password(Zone& zone, std::string_view client, std::string_view name) {
    const std::string subscriber = subscriber_of(client);
    return {zone,
            "failed logins",
            zone.hash(digest({"familiar name", subscriber, name})),
            {{zone.hash(digest({"failed logins", subscriber, name})), wrong_passwords_per_client_and_name, false},
             {zone.hash("failed logins from " + subscriber), wrong_passwords_per_client, true},
             {zone.hash(concat("failed logins as ", name)), wrong_passwords_per_name, true}}};
}

Refusal Attempt::admit() const {
    for (const Allowance& allowance : allowances_) {
        const std::chrono::seconds wait = counters_.wait(allowance.key, allowance.failures, current_instant());
        if (wait.count() > 0 && !(allowance.spares_familiar && is_familiar())) {
            return Problem{
                Error::too_many_requests, concat("there were too many ", what_, "; try again later"), {}, wait};
        }
    }
    return {};
}

void Attempt::fail() {
    for (const Allowance& allowance : allowances_) {
        counters_.count(allowance.key, allowance.failures, current_instant());
    }
}

void Attempt::succeed() { counters_.count(familiar_key_, familiarity, current_instant()); }

bool Attempt::is_familiar() const { return counters_.wait(familiar_key_, familiarity, current_instant()).count() > 0; }

}  // namespace shortlink
