// One try at a key or a password, under the node's limits on failures. Any thread.
//
// While a client is over a limit, even a right guess must be refused, or guessing could go on. So that one bad
// client does not lock out all behind its address, a secret that has worked from there before still works.
#pragma once

#include <string_view>
#include <vector>

#include "cache/rate_counters.hpp"
#include "cache/zone.hpp"
#include "core/base/problem.hpp"

namespace shortlink {

class Attempt {
public:
    // `client` is the caller's IP address as text.
    static Attempt at_key(Zone& zone, std::string_view client, std::string_view key);
    static Attempt at_password(Zone& zone, std::string_view client, std::string_view name);

    Refusal admit() const;
    void fail();
    void succeed();

    // Whether this key or name has worked from this client before.
    bool is_familiar() const;

private:
    struct Allowance {
        std::uint64_t key;
        Rate failures;
        bool spares_familiar;
    };

    Attempt(Zone& zone, std::string_view what, std::uint64_t familiar_key, std::vector<Allowance> allowances)
        : counters_(zone.rate_memory()), what_(what), familiar_key_(familiar_key), allowances_(std::move(allowances)) {}

    RateCounters counters_;
    std::string_view what_;
    std::uint64_t familiar_key_;
    std::vector<Allowance> allowances_;
};

}  // namespace shortlink
