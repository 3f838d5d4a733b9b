#include "copy/copy_writer.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <thread>
#include <tuple>

#include "copy/indexing.hpp"
#include "core/base/crypto.hpp"
#include "core/base/log.hpp"
#include "core/base/time.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

// Shares of the room, in percent. What is above them is for entries that have been replaced.
constexpr std::uint64_t share_for_scan = 60;
constexpr std::uint64_t share_for_new_links = 80;
constexpr std::uint64_t share_for_edits = 90;

constexpr std::uint64_t least_waste_to_compact = std::uint64_t{1} << 20U;
constexpr std::size_t bytes_in_one_write = std::size_t{256} << 10U;

OpenFile lock_copy_folder(const std::string& path, std::chrono::milliseconds patience) {
    OpenFile folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!folder && (mkdir(path.c_str(), 0700) == 0 || errno == EEXIST)) {
        folder = OpenFile(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    }
    const Instant deadline = current_instant() + patience;
    while (!folder || flock(folder.number(), LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK) {
            throw_file_error("open", path);
        }
        if (current_instant() >= deadline) {
            throw CopyIsBusy();
        }
        std::this_thread::sleep_for(std::chrono::microseconds(500));
    }
    return folder;
}

}  // namespace

CopyWriter::CopyWriter(LinkCopy& copy, std::chrono::milliseconds patience)
    : copy_(copy), paths_(copy.paths()), lock_(lock_copy_folder(paths_.folder, patience)), files_(copy.files()) {
    if (files_ && !files_->are_at(paths_)) {
        files_->head().is_replaced = true;
        files_ = copy_.files();
    }
    std::optional<CopyProgress> saved;
    if (files_ && copy_.is_ready(*files_)) {
        // A writer may have been killed half way.
        adopt(index_new_entries(paths_, files_));
        saved = files_->progress();
    }
    if (saved) {
        progress = committed_ = *saved;
    } else {
        verify();
    }
    measure_room();
}

void CopyWriter::put(CopyEntry entry) {
    const EntryPlace before = find(entry.key);
    const auto growth = [&] {
        const std::uint64_t slots = before.size > 0 ? 0 : 1 + (files_->head().has_spellings ? 1 : 0);
        return static_cast<std::int64_t>(encoded_size(entry) + slots * CopyIndex::bytes_per_slot) -
               static_cast<std::int64_t>(before.size);
    };
    const auto fits = [&](std::uint64_t share) {
        return growth() <= 0 || needed_bytes() + static_cast<std::uint64_t>(growth()) <= room_ / 100 * share;
    };
    if (before.size == 0 && !fits(share_for_new_links)) {
        call_full();
        return;
    }
    if (!fits(share_for_edits)) {
        call_full();
        entry = {EntryKind::listed, entry.key};
    } else if (encoded_size(entry) > largest_copy_entry) {
        entry = {EntryKind::listed, entry.key};
    }
    pending_growth_ += growth();
    append_entry(pending_, entry);
}

void CopyWriter::commit() {
    if (progress != committed_) {
        append_entry(pending_, {EntryKind::progress, {}, encode_progress(progress)});
    }
    if (pending_.empty()) {
        return;
    }
    const std::uint64_t end = files_->head().end;
    try {
        write_at(files_->entries, end, pending_, paths_.entries);
        adopt(index_new_entries(paths_, files_));
    } catch (const std::system_error&) {
        // Half an entry would be taken for damage.
        if (files_->entries.size() < end + pending_.size()) {
            std::ignore = ftruncate(files_->entries.number(), static_cast<off_t>(end));
        }
        throw;
    }
    pending_.clear();
    pending_growth_ = 0;
    committed_ = progress;
    has_written_ = true;
    files_->head().is_wasteful = needs_compaction();
    // Otherwise it can wait for a thread that holds nobody up.
    if (files_->head().is_wasteful && files_->size() > room_) {
        compact();
    }
}

void CopyWriter::compact() {
    if (files_->head().live_bytes < free_bytes_) {
        rewrite(true);
    } else {
        log(Severity::warning,
            concat("the copy in ", paths_.folder, " starts over, as the disk has no room to compact it"));
        start_over(progress.store_id, progress.cursor);
    }
}

void CopyWriter::start_over(std::uint64_t store_id, Position cursor) {
    progress = {store_id, cursor};
    begin_scan();
    rewrite(false);
}

void CopyWriter::begin_scan() {
    progress.extent = CopyExtent::building;
    progress.scan_id = random_number();
    progress.scan_after.clear();
}

bool CopyWriter::has_room_again() const { return needed_bytes() < room_ / 100 * share_for_scan; }

void CopyWriter::verify() {
    const bool with_spellings = copy_.options().with_spellings || (files_ && files_->head().has_spellings);
    adopt(index_anew(paths_, files_.get(), with_spellings));
    progress = committed_ = files_->progress().value();
    has_written_ = true;
}

void CopyWriter::adopt(std::shared_ptr<CopyFiles> files) {
    files_ = std::move(files);
    copy_.use(files_);
}

void CopyWriter::measure_room() {
    room_ = std::min(copy_.options().max_size, largest_copy);
    // Some file systems have no size, and report none.
    if (struct statvfs disk{}; fstatvfs(lock_.number(), &disk) == 0 && disk.f_blocks > 0) {
        free_bytes_ = disk.f_bavail * disk.f_frsize;
        // The other half is for a compaction, and for the click spool.
        room_ = std::min(room_, (files_->size() + free_bytes_) / 2);
    }
}

std::uint64_t CopyWriter::needed_bytes() const {
    const CopyIndex::Head& head = files_->head();
    return head.live_bytes + head.slots_used * CopyIndex::bytes_per_slot + static_cast<std::uint64_t>(pending_growth_);
}

void CopyWriter::call_full() {
    if (progress.extent != CopyExtent::full) {
        progress.extent = CopyExtent::full;
        const bool is_capped = room_ == copy_.options().max_size;
        log(Severity::warning,
            concat("the copy in ", paths_.folder, " is full, as ",
                   is_capped ? "it has reached the max_size of shortlink_copy" : "the disk has too little room",
                   "; links that it lacks are looked up at the origin"));
    }
}

bool CopyWriter::needs_compaction() const {
    const CopyIndex::Head& head = files_->head();
    const std::uint64_t waste = head.end - std::min<std::uint64_t>(head.end, head.live_bytes);
    const bool is_cramped = files_->size() > room_ / 100 * 95;
    return waste > (is_cramped ? room_ / 20 : std::max<std::uint64_t>(head.live_bytes, least_waste_to_compact));
}

void CopyWriter::rewrite(bool keeps_links) {
    const OpenFile file(open(paths_.new_entries.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    if (!file) {
        throw_file_error("write", paths_.new_entries);
    }
    std::string bytes(copy_signature);
    std::uint64_t written = 0;
    const auto flush = [&] {
        write_at(file, written, bytes, paths_.new_entries);
        written += std::exchange(bytes, {}).size();
    };
    // A scan must not bring back a link that is gone.
    const bool keeps_gone = progress.extent == CopyExtent::building;
    const auto keep = [&](const CopyEntry& entry, EntryPlace place) {
        if (entry.kind != EntryKind::progress && find(entry.key) == place &&
            (entry.kind != EntryKind::gone || keeps_gone)) {
            append_entry(bytes, entry);
        }
        if (bytes.size() >= bytes_in_one_write) {
            flush();
        }
    };
    try {
        if (keeps_links && for_each_entry(files_->entries, copy_signature.size(), keep) != files_->head().end) {
            verify();
            return;
        }
        append_entry(bytes, {EntryKind::progress, {}, encode_progress(progress)});
        flush();
    } catch (const std::system_error&) {
        unlink(paths_.new_entries.c_str());
        throw;
    }
    if (std::rename(paths_.new_entries.c_str(), paths_.entries.c_str()) != 0) {
        throw_file_error("rename", paths_.new_entries);
    }
    verify();
}

}  // namespace shortlink
