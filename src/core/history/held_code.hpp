// A code that a link has had, by which its traces are found. Plain data, so any thread.
#pragma once

#include <string>

#include "core/base/time.hpp"

namespace shortlink {

struct HeldCode {
    std::string key;
    PreciseTime link_created_at;  // Tells the link from others that have had the code.
    PreciseTime until;
};

}  // namespace shortlink
