#include "service/fleet/state_path_watch.hpp"

#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

#include "cache/condition_table.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::seconds state_path_pause{1};
// A file system refuses files before its last block is gone.
constexpr std::uint64_t least_free_bytes = 65536;

// Empty if a file can be written there. Makes a folder that was removed again.
std::string objection_to_folder(const std::string& folder) {
    struct statvfs disk {};
    if ((access(folder.c_str(), W_OK | X_OK) != 0 &&
         (errno != ENOENT || (mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST))) ||
        statvfs(folder.c_str(), &disk) != 0) {
        const int error = errno;
        return concat(folder, ": ", std::generic_category().message(error));
    }
    // A file system without a limit gives zero as its total.
    const bool lacks_blocks = disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < least_free_bytes;
    const bool lacks_inodes = disk.f_files > 0 && disk.f_favail == 0;
    return lacks_blocks || lacks_inodes ? concat(folder, ": the disk is full") : "";
}

}  // namespace

void start_state_path_watch(const Settings& settings, Zone& zone, Threads& threads) {
    threads.repeat("sl-watch", state_path_pause, [&settings, &zone] {
        Conditions& conditions = zone.conditions();
        conditions.clear_lapsed(current_instant());
        conditions.report(Condition::state_path_unwritable, objection_to_folder(settings.state_path));
        return false;
    });
}

}  // namespace shortlink
