// Keeps the search index close to the store, so that a search has little to wait for.
#pragma once

#include "cache/freshness.hpp"
#include "runtime/threads.hpp"
#include "store/search/search_index.hpp"
#include "store/store.hpp"

namespace shortlink {

// Starts a thread that works while this worker leads. All four must outlive it.
void start_index_keeper(SearchIndex& index, Store& store, const Freshness& freshness, Threads& threads);

}  // namespace shortlink
