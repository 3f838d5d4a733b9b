// backup and restore. Both check the whole file before it counts. Main thread.
#pragma once

#include "cli/base/command.hpp"

namespace shortlink::cli {

std::vector<Command> backup_commands();

}  // namespace shortlink::cli
