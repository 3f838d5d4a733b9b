// Puts shared memory on huge pages, which spares a hit most of its walks of the page table. Linux gives shared
// memory none by default, but does on request since 6.1. Where it refuses, all works as before.
#pragma once

#include <cstddef>
#include <span>

#include "runtime/threads.hpp"

namespace shortlink {

// For shared memory that is still all zeros, before any process is forked. Takes no memory yet.
void prepare_huge_pages(std::span<std::byte> memory);

// In a worker, on a thread of its own. All of the memory is resident afterwards.
void gather_huge_pages(std::span<std::byte> memory, Threads& threads);

}  // namespace shortlink
