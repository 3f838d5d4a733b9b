#include "copy/link_copy.hpp"

#include <algorithm>
#include <iterator>
#include <system_error>
#include <utility>

namespace shortlink {

std::shared_ptr<CopyFiles> LinkCopy::files() {
    const std::lock_guard lock(mutex_);
    if (!files_ || files_->head().is_replaced) {
        try {
            if (std::shared_ptr<CopyFiles> newer = CopyFiles::attach(paths_)) {
                replaced_.push_back(std::exchange(files_, std::move(newer)));
            }
        } catch (const std::system_error&) {
            // The next writer meets the same failure, and reports it.
        }
    }
    return files_;
}

void LinkCopy::use(std::shared_ptr<CopyFiles> files) {
    const std::lock_guard lock(mutex_);
    if (files != files_) {
        replaced_.push_back(std::exchange(files_, std::move(files)));
    }
}

void LinkCopy::close_replaced_files() {
    // They close after the lock is released.
    std::vector<std::shared_ptr<CopyFiles>> unused;
    const std::lock_guard lock(mutex_);
    const auto rest =
        std::partition(replaced_.begin(), replaced_.end(), [](const auto& files) { return files.use_count() > 1; });
    std::move(rest, replaced_.end(), std::back_inserter(unused));
    replaced_.erase(rest, replaced_.end());
}

}  // namespace shortlink
