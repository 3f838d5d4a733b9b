// Folds the uploads of clicks when that is due, and converts the statistics of 1.0.0.
#pragma once

#include <functional>

#include "runtime/threads.hpp"
#include "store/store.hpp"

namespace shortlink {

// On the event loop. The worker asks the store only while `leads` is true, and one worker of all nodes does the work.
void start_folder(Store& store, Threads& threads, std::function<bool()> leads);

}  // namespace shortlink
