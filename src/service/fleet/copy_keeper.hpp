// Keeps the node's copy of the links level with the change log, and fills it from a scan. Any thread but the event
// loop, unless a member says otherwise. No member throws: a copy that cannot be written stays right as of its cursor,
// and catches up later.
#pragma once

#include <functional>

#include "cache/zone.hpp"
#include "copy/copy_writer.hpp"
#include "origin/origin.hpp"
#include "runtime/threads.hpp"

namespace shortlink {

enum class CopyMode {
    off,
    keys,     // Only which links exist: a filter.
    records,  // Every link.
};

// All zeros unless the node copies records.
struct CopyStatus {
    bool is_on = false;
    std::uint64_t links = 0;  // Without the deleted ones.
    std::uint64_t bytes = 0;
    bool is_complete = false;  // It holds every link up to its cursor.
    bool is_full = false;
    bool is_behind = false;  // The node has read further in the log.
    bool can_serve = false;  // It holds links that still count.
};

class CopyKeeper {
public:
    CopyKeeper(const Settings& settings, Zone& zone, Threads& threads, Origin& origin);

    // On the event loop, before the log is followed. Opens the copy, which after a restart means reading all of it.
    void start();

    // These are for any thread, and never block.
    CopyMode mode() const { return mode_; }
    std::shared_ptr<CopyFiles> files() { return mode_ == CopyMode::off ? nullptr : copy_.files(); }
    CopyStatus status();
    // An SQLite store is its own copy.
    bool has_local_store() const { return !settings_.store.sqlite_path.empty(); }

    // Where a node that has joined the log with this page must go on reading, so that the copy misses nothing.
    Position resume_at(const LogPage& joined);

    // Takes the page that follows the position `after`. It has its `links` if the mode is `records`.
    void follow(Position after, const LogPage& page);

    // Notes the links that this worker has made, so that the copy does not rule them out until the log brings them.
    void note_commit(const LogEntry& entry);

private:
    void remove_unused_folders() const;

    // On the keeper's thread. Each returns true if there is more to do at once.
    bool step();
    bool rest_unless(const std::function<bool()>& succeeds);
    bool catch_up(const CopyFiles& files);
    bool scan(const CopyFiles& files);

    // False if the work could not be done.
    bool write(std::chrono::milliseconds patience, const std::function<void(CopyWriter&)>& work);
    bool write_page(Position after, const LogPage& page, std::chrono::milliseconds patience);
    void put_changes(CopyWriter& writer, const LogPage& page) const;
    bool needs_upkeep(const CopyFiles& files) const;
    void look_after(CopyWriter& writer);

    const Settings& settings_;
    const CopyMode mode_;
    Freshness& freshness_;
    Conditions& conditions_;
    Threads& threads_;
    Origin& origin_;
    LinkCopy copy_;

    // The keeper's thread's own.
    Instant rests_until_;
    Instant looked_after_at_;
};

}  // namespace shortlink
