// Hints to the kernel's scheduler about the calling thread. They need no privilege, and may be ignored.
#pragma once

namespace shortlink {

// The thread does not interrupt another when it wakes.
void give_way_to_others();

// For a thread that does little between waits for a server. From Linux 6.12, it then runs as soon as it wakes.
void ask_for_short_turns();

}  // namespace shortlink
