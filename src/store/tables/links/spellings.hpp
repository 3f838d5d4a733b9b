// Finds the links whose codes differ from given ones only in case, deleted links too. One thread, and not the event
// loop. It probes the primary key, so there is no index that a site on which case matters would have to keep.
#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "store/sql/connection.hpp"

namespace shortlink {

class Spellings {
public:
    Spellings() = default;
    // Takes link keys. A few statements serve many of them, and none is sent for none.
    Spellings(Connection& db, std::span<const std::string> keys);

    // The keys of the links with any spelling of a key that was asked for. Of more than two, some may be left out.
    const std::vector<std::string>& of(std::string_view key) const;
    // The key of the link that it reaches where case is ignored, if there is such a link at all.
    std::string reached_by(std::string_view key) const;

    // Notes that a link exists. One that was not asked for is passed over.
    void add(const std::string& key);

private:
    std::unordered_map<std::string, std::vector<std::string>> by_folded_key_;
};

}  // namespace shortlink
