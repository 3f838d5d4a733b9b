// Brings the index level with the file of entries. Only with the copy's lock held, and so not on the event loop once
// it serves. Throws std::system_error.
#pragma once

#include <memory>

#include "copy/copy_files.hpp"

namespace shortlink {

// Makes a new index from the whole file, and takes the place of `old`, which may be null. A file that is missing is
// begun, and a damaged one is cut back to what is sound.
std::shared_ptr<CopyFiles> index_anew(const CopyPaths& paths, const CopyFiles* old, bool with_spellings);

// Indexes the entries that were appended since the last time. Returns other files if the index had to grow.
std::shared_ptr<CopyFiles> index_new_entries(const CopyPaths& paths, const std::shared_ptr<CopyFiles>& files);

}  // namespace shortlink
