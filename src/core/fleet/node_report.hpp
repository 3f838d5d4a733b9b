// What a node says of itself, and what the store remembers of that. Plain data, so any thread.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/time.hpp"
#include "core/link/link.hpp"

namespace shortlink {

inline constexpr std::size_t longest_node_name = 255;
inline constexpr std::size_t node_id_length = 16;  // In hexadecimal digits.

inline bool is_node_id(std::string_view text) {
    return text.size() == node_id_length && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

// No node that is in contact lets more time pass between two reports.
inline constexpr std::chrono::seconds report_interval{5};

inline constexpr std::chrono::years longest_autonomy{100};

struct NodeReport {
    std::string id;
    bool is_edge = false;
    std::string name{};
    std::string version{};
    Position applied = 0;                  // All changes up to here count on all its workers, also after a restart.
    std::chrono::milliseconds autonomy{};  // How long it goes on answering once it is cut off.
    std::uint64_t spool_bytes = 0;
    std::uint64_t copy_links = 0;
    bool copy_is_complete = false;
};

enum class NodeStatus { ok, behind, lost };
inline constexpr std::array<std::string_view, 3> node_status_names{"ok", "behind", "lost"};

struct SeenNode {
    NodeReport report;
    PreciseTime seen_at;
};

}  // namespace shortlink
