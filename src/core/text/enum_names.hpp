// The names of an enumeration whose values count up from zero. Any thread.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace shortlink {

template <typename Enum, std::size_t count>
struct EnumNames {
    std::array<std::string_view, count> names;

    std::string_view of(Enum value) const { return names.at(static_cast<std::size_t>(value)); }

    std::optional<Enum> parse(std::string_view name) const {
        const auto found = std::ranges::find(names, name);
        return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
    }
};

}  // namespace shortlink
