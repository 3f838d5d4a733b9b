// The limit on the size of a whole link, which counts all texts in the table of its fields. Any thread.
#pragma once

#include <cstddef>

#include "core/base/problem.hpp"
#include "core/link/link.hpp"

namespace shortlink {

inline constexpr std::size_t largest_link = std::size_t{256} << 10U;

// A link that is already above the limit may be changed, but not grow.
Refusal check_size(const LinkOptions& options, const LinkOptions& before);

}  // namespace shortlink
