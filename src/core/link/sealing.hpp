// Records without their secrets, for disks and for edges. Any thread.
//
// A sealed record still says whether its link has a password or viewers, but has stand-ins for the destinations that
// these guard, and names no viewer. The origin gives the rest to a visitor whom it has admitted.
#pragma once

#include <string>
#include <string_view>

#include "core/link/record.hpp"

namespace shortlink {

// Takes a sound record. One that guards nothing comes back as it is.
std::string sealed_record(std::string_view record);

// The same for one of the link's viewers, from whom only a password still keeps anything.
std::string sealed_for_viewer(std::string_view record);

bool is_sealed(const Record& record);

}  // namespace shortlink
