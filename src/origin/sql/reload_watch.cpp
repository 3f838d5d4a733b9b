#include "origin/sql/reload_watch.hpp"

#include <algorithm>
#include <utility>

#include "store/tables/links/key_scan.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::milliseconds reload_look_pause{500};
constexpr std::chrono::hours longest_reload{24};

}  // namespace

bool ReloadWatch::sees_new_links_table(Connection& db, const LogPage& page) {
    const std::lock_guard lock(mutex_);
    const Instant now = current_instant();
    if (!page.has_gap && std::ranges::any_of(page.entries, &LogEntry::has_reset)) {
        table_made_at_ = when_links_table_was_made(db);
        last_look_ = now + longest_reload;
        return false;
    }
    if (now < next_look_ || now > last_look_) {
        return false;
    }
    next_look_ = now + reload_look_pause;
    const std::string made_at = when_links_table_was_made(db);
    return !made_at.empty() && std::exchange(table_made_at_, made_at) != made_at;
}

}  // namespace shortlink
