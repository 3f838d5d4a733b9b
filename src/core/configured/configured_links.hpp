// The links that one level of the configuration holds, in two flat arrays. They are filled before nginx forks and
// never written again, so all workers share one copy. Any thread, once index() has run.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/link/link.hpp"
#include "core/settings/policy.hpp"

namespace shortlink {

// Views into the table.
struct ConfiguredLink {
    std::string_view code;
    std::string_view record;
    bool ignore_case = false;  // As the record says.
    // What a record leaves to the store.
    std::string_view password_hash{};
    std::int64_t clicks_allowed = 0;

    // With all that decides where it leads.
    Link to_link(std::string_view space) const;
};

class ConfiguredLinks {
public:
    // Hears of a code that two different links have. Links are numbered from 0, in the order of add().
    using Conflict = std::function<void(std::size_t earlier, std::size_t later, std::string_view code)>;

    // `outer` has the links of the levels around this one, and may be null.
    explicit ConfiguredLinks(std::shared_ptr<const ConfiguredLinks> outer = {}) : outer_(std::move(outer)) {}

    void add(const Link& link);
    // After the last add(). Of links that have the same code, the first one counts.
    void index(const Conflict& on_conflict);

    // The link with this code, or else the only one with another spelling that the policy lets it reach. This level
    // goes before the outer ones. Does not allocate for an ASCII code.
    std::optional<ConfiguredLink> find(std::string_view code, const Policy& policy) const;

    // This level's links, with their numbers.
    void for_each(const std::function<void(std::size_t, const ConfiguredLink&)>& visit) const;

private:
    std::optional<ConfiguredLink> find_here(std::string_view code, std::uint64_t hash, const Policy& policy) const;
    std::size_t first_slot(std::uint64_t hash) const;
    std::size_t next_slot(std::size_t slot) const { return slot + 1 == slots_.size() ? 0 : slot + 1; }
    std::string_view entries_from(std::uint64_t slot_value) const;
    std::size_t number_of(const ConfiguredLink& link) const;

    std::shared_ptr<const ConfiguredLinks> outer_;
    std::string entries_;  // One packed link after the other.
    std::size_t count_ = 0;
    // Open addressing. A slot holds part of the folded code's hash above the entry's offset plus one, or else zero.
    std::vector<std::uint64_t> slots_;
};

// The tables of the places that serve one namespace.
using ConfiguredTables = std::vector<std::shared_ptr<const ConfiguredLinks>>;

// What the first table that has the code says.
std::optional<ConfiguredLink> find_configured(const ConfiguredTables& tables, std::string_view code,
                                              const Policy& policy);

}  // namespace shortlink
