// Rules for the browsers inside apps, and for the browsers and systems that are newer than Debian's uap-core. They are
// tried before uap-core's. Any thread.
#pragma once

#include <vector>

#include "clicks/headers/uap_rules.hpp"

namespace shortlink {

std::vector<UapRule> own_browser_rules();
std::vector<UapRule> own_system_rules();

}  // namespace shortlink
