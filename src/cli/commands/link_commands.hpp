// create, get, edit, delete and list, and what other commands share with them. Main thread.
#pragma once

#include "cli/base/command.hpp"

namespace shortlink::cli {

std::vector<Command> link_commands();
std::vector<Command> history_commands();

Options erase_options();

// --limit, --all and --cursor, and what the first two say to print_pages().
Options paging_options();
std::int64_t most_listed(const Arguments& arguments);

Options list_filter_options();

// After `v1/`.
std::string link_path(const std::string& code);

}  // namespace shortlink::cli
