// How many links each owner made in each quarter hour, and how many of those are deleted by now. Not on the event loop.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "core/link/listing.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// Refers to the links, which must outlive it.
class LinkCounts {
public:
    void add(const Link& link, std::int64_t created, std::int64_t deleted);
    void save(Connection& db) const;

private:
    std::map<std::tuple<std::string_view, std::string_view, Time>, std::pair<std::int64_t, std::int64_t>> counts_;
};

std::uint64_t count_links(Connection& db, std::string_view space, const Owners& owners);
// In all namespaces. It leaves out the owners who never had a link.
std::map<std::string, std::uint64_t> count_links_of_each(Connection& db, const Owners& owners);
// Those that have ever had a link.
std::vector<std::string> list_namespaces(Connection& db);
// Only the quarter hours in which some were made. 1.0.0 counted by the hour.
std::map<Time, std::uint64_t> load_links_created(Connection& db, std::string_view space, const Owners& owners,
                                                 Time from, Time to);

}  // namespace shortlink
