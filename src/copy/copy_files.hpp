// A file of entries together with its index, as a worker has them open. Any thread.
//
// The pair stays right as of its own cursor when a writer replaces it, so a reader may go on with it for a while.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "copy/copy_index.hpp"

namespace shortlink {

struct CopyPaths {
    explicit CopyPaths(const std::string& path)
        : folder(path),
          entries(path + "/links"),
          index(path + "/index"),
          new_entries(entries + ".new"),
          new_index(index + ".new") {}

    std::string folder;
    std::string entries;
    std::string index;
    // Renamed to the two above once they are whole.
    std::string new_entries;
    std::string new_index;
};

enum class DiskWait { allowed, refused };

struct CopyFiles {
    // Null unless a worker has them open.
    static std::shared_ptr<CopyFiles> attach(const CopyPaths& paths);

    // Whether these are still the files at those paths, and nothing has cut them short.
    bool are_at(const CopyPaths& paths) const;

    // The entry's views point into `buffer`. Empty if it cannot be read, or not without the wait that is refused.
    std::optional<CopyEntry> read(EntryPlace place, std::string& buffer, DiskWait wait) const;

    // Empty if it is damaged.
    std::optional<CopyProgress> progress() const;

    CopyIndex::Head& head() const { return index->head(); }
    // Of both files.
    std::uint64_t size() const { return head().end + index->size(); }

    OpenFile entries;
    std::unique_ptr<CopyIndex> index;
};

// Visits the entries from the offset `from` on, and returns where the sound ones end.
std::uint64_t for_each_entry(const OpenFile& file, std::uint64_t from,
                             const std::function<void(const CopyEntry&, EntryPlace)>& visit);

}  // namespace shortlink
