// nodes and sync, and the flag --sync of other commands. Main thread.
#pragma once

#include "cli/base/command.hpp"

namespace shortlink::cli {

std::vector<Command> node_commands();

// Gives --sync to all commands below this one that change something.
void offer_sync(Command& command);

// Runs the command, and then waits for all nodes if --sync was given. Returns the exit status.
int run_and_sync(const Command& command, Client& client, const Arguments& arguments);

}  // namespace shortlink::cli
