// How a prefix passes the rest of a path on to its destination. Any thread; never allocates.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace shortlink {

// A destination, parted at the final `*` of its path.
struct AroundStar {
    std::string_view before;
    std::string_view after;  // The query and the fragment.
};

// Empty if the destination has no path that ends in a star. So a star never stands for a part of the host.
std::optional<AroundStar> split_at_star(std::string_view destination);

// What the star of a prefix code stands for, in a decoded path that the prefix matches.
std::string_view rest_of_path(std::string_view path, std::string_view prefix_code);

// Escapes the rest so that it is part of a path and nothing else. `sent_path` is the path before nginx decoded it, and
// the escapes that the visitor wrote there are kept. `room` has three bytes for each of the rest's.
std::string_view escape_rest(std::string_view rest, std::string_view sent_path, std::span<char> room);

}  // namespace shortlink
