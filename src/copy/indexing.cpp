#include "copy/indexing.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "core/base/log.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

class Indexer {
public:
    Indexer(const CopyPaths& paths, std::shared_ptr<CopyFiles> files) : paths_(paths), files_(std::move(files)) {}

    // Returns the files that it ends with, whose index is at `new_index` if they are not those that it began with.
    std::shared_ptr<CopyFiles> run() {
        const std::uint64_t end =
            for_each_entry(files_->entries.duplicate(), files_->head().end,
                           [this](const CopyEntry& entry, EntryPlace place) { add(entry, place); });
        if (const std::uint64_t size = files_->entries.size(); end < size) {
            log(Severity::warning, concat("the copy ", paths_.entries, " is damaged or was cut off at byte ", end,
                                          " of ", size, "; what followed is fetched again"));
            if (ftruncate(files_->entries.number(), static_cast<off_t>(end)) != 0) {
                throw_file_error("shorten", paths_.entries);
            }
        }
        files_->head().end = end;
        return files_;
    }

private:
    void add(const CopyEntry& entry, EntryPlace place) {
        if (entry.kind == EntryKind::progress) {
            take_progress(*decode_progress(entry.body), place);
            return;
        }
        if (files_->index->is_crowded()) {
            files_ = std::make_shared<CopyFiles>(
                CopyFiles{files_->entries.duplicate(), files_->index->grown(paths_.new_index)});
        }
        // After a writer was killed, the same entries come a second time.
        if (const EntryPlace before = files_->index->put(entry.key, place);
            has_record(before.kind()) && before.offset < place.offset) {
            blank(entry.key, before);
        }
    }

    void take_progress(const CopyProgress& progress, EntryPlace place) {
        CopyIndex::Head& head = files_->head();
        head.progress = place;
        head.store_id = progress.store_id;
        head.extent = progress.extent;
        head.cursor = progress.cursor;
    }

    // So the file keeps no destination that was since deleted or protected, and none comes back if its end is lost.
    void blank(std::string_view key, EntryPlace place) const {
        if (const std::size_t least = encoded_size({EntryKind::listed, key}); least <= place.size) {
            std::string bytes;
            append_entry(bytes, {EntryKind::listed, key, std::string(place.size - least, '\0')});
            write_at(files_->entries, place.offset, bytes, paths_.entries);
        }
    }

    const CopyPaths& paths_;
    std::shared_ptr<CopyFiles> files_;
};

// In this order, a worker that is killed in between leaves no index that passes for the current one.
void publish_index(const CopyPaths& paths, const CopyFiles* old) {
    if (old != nullptr) {
        old->head().is_replaced = true;
    }
    if (std::rename(paths.new_index.c_str(), paths.index.c_str()) != 0) {
        throw_file_error("rename", paths.new_index);
    }
}

OpenFile open_entries(const std::string& path) {
    OpenFile file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    if (!file) {
        throw_file_error("open", path);
    }
    std::string signature(copy_signature.size(), '\0');
    if (pread(file.number(), signature.data(), signature.size(), 0) < 0 || signature != copy_signature) {
        if (file.size() > 0) {
            log(Severity::warning, concat("the copy ", path, " is damaged at its start; all links are fetched again"));
        }
        if (ftruncate(file.number(), 0) != 0) {
            throw_file_error("shorten", path);
        }
        write_at(file, 0, copy_signature, path);
    }
    return file;
}

}  // namespace

std::shared_ptr<CopyFiles> index_anew(const CopyPaths& paths, const CopyFiles* old, bool with_spellings) {
    OpenFile entries = open_entries(paths.entries);
    // The last index tells the size that is needed, and its room on the disk may be all that there is.
    std::error_code none;
    const std::uint64_t last_size = std::filesystem::file_size(paths.index, none);
    const std::uint64_t size = none ? 0 : std::min(last_size, entries.size());
    unlink(paths.index.c_str());
    unlink(paths.new_entries.c_str());

    auto files = std::make_shared<CopyFiles>(
        CopyFiles{std::move(entries), CopyIndex::create(paths.new_index, size, with_spellings)});
    files->head().entries_inode = files->entries.inode();
    files->head().end = copy_signature.size();
    files = Indexer(paths, std::move(files)).run();
    publish_index(paths, old);
    return files;
}

std::shared_ptr<CopyFiles> index_new_entries(const CopyPaths& paths, const std::shared_ptr<CopyFiles>& files) {
    std::shared_ptr<CopyFiles> indexed = Indexer(paths, files).run();
    if (indexed != files) {
        publish_index(paths, files.get());
    }
    return indexed;
}

}  // namespace shortlink
