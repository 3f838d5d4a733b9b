// A node's copy of the links, in a folder that all its workers share. Any thread.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "copy/copy_files.hpp"

namespace shortlink {

class LinkCopy {
public:
    struct Options {
        std::string folder;
        std::uint64_t max_size = largest_copy;
        bool with_spellings = false;  // Whether some lookups ignore case.
    };

    // Opens nothing yet.
    explicit LinkCopy(const Options& options) : options_(options), paths_(options.folder) {}

    // The newest files that some worker has made ready, or null. Reads nothing, and waits for no writer.
    std::shared_ptr<CopyFiles> files();

    // Whether they can be used as they are. If not, a CopyWriter mends them.
    bool is_ready(const CopyFiles& files) const {
        return files.are_at(paths_) && (files.head().has_spellings || !options_.with_spellings);
    }

    const Options& options() const { return options_; }
    const CopyPaths& paths() const { return paths_; }

    // For a writer that has made or found newer files.
    void use(std::shared_ptr<CopyFiles> files);

    // Closing a file that was deleted frees its blocks, which may wait for the disk. So no reader is the last to hold
    // one.
    void close_replaced_files();

private:
    const Options options_;
    const CopyPaths paths_;
    std::mutex mutex_;
    std::shared_ptr<CopyFiles> files_;
    std::vector<std::shared_ptr<CopyFiles>> replaced_;
};

}  // namespace shortlink
