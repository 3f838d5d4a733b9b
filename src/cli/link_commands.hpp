// create, get, edit, delete and list, and what other commands share with them. Main thread.
#pragma once

#include "cli/command.hpp"

namespace shortlink::cli {

std::vector<Command> link_commands();

Options list_filter_options();

// After `v1/`.
std::string link_path(const std::string& code);

}  // namespace shortlink::cli
