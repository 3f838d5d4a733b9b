#include "service/saved_position.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "core/log.hpp"
#include "core/text.hpp"

namespace shortlink {

Position SavedPosition::load(std::uint64_t store_id) const {
    Position position = 0;
    std::ifstream file(path(store_id));
    return file >> position ? position : 0;
}

// One short write in place, so that workers that save at once leave one whole line.
void SavedPosition::save(std::uint64_t store_id, Position position) {
    if (std::exchange(saved_, position) == position) {
        return;
    }
    const std::string line = concat(position, "\n");
    const int file = open(path(store_id).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    const int error = file < 0 || write(file, line.data(), line.size()) < 0 ? errno : 0;
    if (file >= 0) {
        close(file);
    }
    if (error != 0 && !std::exchange(complained_, true)) {
        log(Severity::warning, concat("cannot write ", path(store_id), ": ", std::generic_category().message(error)));
    }
}

std::string SavedPosition::path(std::uint64_t store_id) const {
    return concat(folder_, "/log-", store_id, ".position");
}

}  // namespace shortlink
