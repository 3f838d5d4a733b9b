// Looks for cycles among the stored links and those that are about to be stored. It reads each link once, so it must
// not outlive a change to one. One thread, and not the event loop; throws StoreError.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/visitor/cycles.hpp"
#include "store/tables/links/link_table.hpp"

namespace shortlink {

class ChainCheck {
public:
    // The `pretended` links of a dry run count in place of the stored ones with their keys.
    ChainCheck(Connection& db, Time now, const LinksByKey* pretended = nullptr)
        : db_(db), now_(now), pretended_(pretended) {}

    // Notes a link that will be checked, so that the first steps of many are read together.
    void expect(const Link& link, const OwnSite& site);

    // Counts the link from now on, in place of a stored one with its key.
    void add(const Link& link);

    Refusal check(const Link& link, const OwnSite& site);

private:
    void read_expected(const OwnSite& site);
    void keep(Link&& link);
    std::optional<Link> find(const std::string& key, const OwnSite& site);
    std::vector<Link> under(const std::string& start, const OwnSite& site);

    Connection& db_;
    Time now_;
    const LinksByKey* pretended_;
    std::vector<std::string> expected_;
    std::set<std::string> read_keys_;
    std::set<std::string> read_starts_;
    std::map<std::string, Link> links_;
    std::map<std::string, std::vector<std::string>> spellings_;  // The keys of links_, by folded_key().
    std::size_t steps_ = 0;
    std::size_t tried_under_prefixes_ = 0;
};

}  // namespace shortlink
