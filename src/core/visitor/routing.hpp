// Which of a link's destinations a visitor gets, and how their query is put onto it. Any thread.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/link/link.hpp"
#include "core/visitor/accept_language.hpp"

namespace shortlink {

// What rules can ask about.
struct Visitor {
    Device device = Device::desktop;
    std::string_view language{};  // The preferred_language().
    std::string_view country{};
    std::uint32_t lot = 0;  // From draw_lot(). It decides their side of a split.
};

// A hash that is the same on every node and in every release, so that a visitor stays on one side of a split.
std::uint32_t draw_lot(std::string_view link_key, std::string_view address, std::string_view user_agent);

// Whether a rule with these conditions holds for the visitor.
bool meets_conditions(const Visitor& visitor, Device device, std::string_view language, std::string_view country);

inline bool takes_everyone(const Rule& rule) {
    return rule.device == Device::any && rule.language.empty() && rule.country.empty();
}

// The URL of the first of a Record's rules that holds. Does not allocate.
std::optional<std::string_view> apply_rules(std::string_view rules, const Visitor& visitor);

// Adds `query`, which must not be empty, after the URL's own query and before its fragment. Returns the pieces to join.
std::array<std::string_view, 4> with_query(std::string_view url, std::string_view query);

// No client can send a space, a control byte or a `#` in a query, but nginx's `rewrite` and `set` can put one there.
bool is_forwardable(std::string_view query);
std::string make_forwardable(std::string_view query);

}  // namespace shortlink
