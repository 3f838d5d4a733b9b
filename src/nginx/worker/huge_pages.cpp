#include "nginx/worker/huge_pages.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <system_error>

namespace shortlink {
namespace {

constexpr std::size_t huge_page_size = std::size_t{2} << 20U;

// MADV_POPULATE_READ and MADV_COLLAPSE, which older headers lack.
constexpr int advice_to_populate = 22;
constexpr int advice_to_collapse = 25;

std::span<std::byte> whole_huge_pages(std::span<std::byte> memory) {
    const std::size_t lead = -reinterpret_cast<std::uintptr_t>(memory.data()) % huge_page_size;
    memory = memory.subspan(std::min(lead, memory.size()));
    return memory.first(memory.size() / huge_page_size * huge_page_size);
}

}  // namespace

// A huge page needs an aligned offset in its mapping, and not only an aligned address. So that part is mapped anew,
// in place. nginx unmaps the zone's whole range in the end.
void prepare_huge_pages(std::span<std::byte> memory) {
    const std::span<std::byte> pages = whole_huge_pages(memory);
    if (pages.empty()) {
        return;
    }
    if (mmap(pages.data(), pages.size(), PROT_READ | PROT_WRITE, MAP_FIXED | MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE,
             -1, 0) == MAP_FAILED) {
        throw std::system_error(errno, std::generic_category(), "cannot map the shared memory zone");
    }
    madvise(pages.data(), pages.size(), MADV_HUGEPAGE);
}

void gather_huge_pages(std::span<std::byte> memory, Threads& threads) {
    threads.start("sl-pages", [pages = whole_huge_pages(memory), &threads] {
        for (std::size_t at = 0; at < pages.size() && !threads.stopping(); at += huge_page_size) {
            // The kernel leaves a range alone unless some of it is resident.
            madvise(&pages[at], 1, advice_to_populate);
            if (madvise(&pages[at], huge_page_size, advice_to_collapse) != 0 && errno != EAGAIN) {
                return;
            }
        }
    });
}

}  // namespace shortlink
