// One change to the copy, under a lock that keeps out all other threads and workers. It blocks, so it is not for the
// event loop once that serves. Throws std::system_error, and then the copy stays right as of its cursor.
#pragma once

#include <chrono>
#include <stdexcept>

#include "copy/link_copy.hpp"

namespace shortlink {

class CopyIsBusy : public std::runtime_error {
public:
    CopyIsBusy() : std::runtime_error("another worker is writing to it") {}
};

class CopyWriter {
public:
    // Makes or mends the files if need be. Throws CopyIsBusy if the lock takes longer than `patience`.
    CopyWriter(LinkCopy& copy, std::chrono::milliseconds patience);

    // What was put counts only after commit().
    EntryPlace find(std::string_view key) const { return files_->index->find(key); }

    // Where room is short, it leaves a new link out, or the record of one that has grown, and calls the copy full.
    void put(CopyEntry entry);
    // Writes what was put together with `progress`, and shows it to readers.
    void commit();

    // Drops all links, and begins a scan.
    void start_over(std::uint64_t store_id, Position cursor);
    void begin_scan();
    // For a full copy: whether so much room has come free that a scan is worth it.
    bool has_room_again() const;

    // Writes the file anew without the entries that were replaced.
    void compact();

    // Checks every entry, and cuts the file back to what is sound.
    void verify();

    bool has_written() const { return has_written_; }

    CopyProgress progress;

private:
    void adopt(std::shared_ptr<CopyFiles> files);
    void measure_room();
    std::uint64_t needed_bytes() const;
    void call_full();
    bool needs_compaction() const;
    // Writes a new file with the progress, and with the entries that count if it `keeps_links`.
    void rewrite(bool keeps_links);

    LinkCopy& copy_;
    const CopyPaths& paths_;
    OpenFile lock_;
    std::shared_ptr<CopyFiles> files_;
    CopyProgress committed_;
    std::string pending_;
    std::int64_t pending_growth_ = 0;
    bool has_written_ = false;
    std::uint64_t free_bytes_ = largest_copy;
    std::uint64_t room_ = 0;  // What the copy may take in all, by max_size and by the disk.
};

}  // namespace shortlink
