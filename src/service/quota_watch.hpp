// Knows which keys have used up their redirects, from the stored counts. Event loop only.
// A thread reads them once a second, and not at all while no key has such a quota.
#pragma once

#include "service/node.hpp"
#include "store/usage_table.hpp"

namespace shortlink {

class QuotaWatch {
public:
    explicit QuotaWatch(Node& node) : node_(node) {}

    void start();

    // How long the key's links stay stopped; zero if they redirect.
    std::chrono::seconds wait(std::int64_t key_id, Time now) const {
        const auto found = spent_.find(key_id);
        return found != spent_.end() && found->second > now ? found->second - now : std::chrono::seconds();
    }

private:
    void refresh();

    Node& node_;
    SpentQuotas spent_;

    // The thread's own.
    Position checked_version_ = 0;
    bool any_quota_ = false;
};

}  // namespace shortlink
