#include "copy/copy_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>

namespace shortlink {
namespace {

constexpr std::size_t bytes_in_one_read = std::size_t{256} << 10U;

bool is_file_at(const OpenFile& file, const std::string& path) {
    struct stat status {};
    return stat(path.c_str(), &status) == 0 && status.st_ino == file.inode();
}

}  // namespace

std::shared_ptr<CopyFiles> CopyFiles::attach(const CopyPaths& paths) {
    std::unique_ptr<CopyIndex> index = CopyIndex::attach(paths.index);
    OpenFile entries(open(paths.entries.c_str(), O_RDWR | O_CLOEXEC));
    if (!index || !entries || index->head().is_replaced || index->head().entries_inode != entries.inode()) {
        return nullptr;
    }
    return std::make_shared<CopyFiles>(CopyFiles{std::move(entries), std::move(index)});
}

bool CopyFiles::are_at(const CopyPaths& paths) const {
    const std::uint64_t end = head().end;
    return !head().is_replaced && is_file_at(entries, paths.entries) && is_file_at(index->file(), paths.index) &&
           head().entries_inode == entries.inode() && entries.size() >= end;
}

std::optional<CopyEntry> CopyFiles::read(EntryPlace place, std::string& buffer, DiskWait wait) const {
    buffer.resize(place.size);
    const iovec target{buffer.data(), buffer.size()};
    const ssize_t got = preadv2(entries.number(), &target, 1, static_cast<off_t>(place.offset),
                                wait == DiskWait::refused ? RWF_NOWAIT : 0);
    return got == static_cast<ssize_t>(buffer.size()) ? decode_entry(buffer) : std::nullopt;
}

std::optional<CopyProgress> CopyFiles::progress() const {
    const EntryPlace place = head().progress;
    if (place.size == 0) {
        return CopyProgress();
    }
    std::string buffer;
    const std::optional<CopyEntry> entry = read(place, buffer, DiskWait::allowed);
    return entry && entry->kind == EntryKind::progress ? decode_progress(entry->body) : std::nullopt;
}

std::uint64_t for_each_entry(const OpenFile& file, std::uint64_t from,
                             const std::function<void(const CopyEntry&, EntryPlace)>& visit) {
    const std::uint64_t end = std::min(file.size(), largest_copy);
    std::string buffer;
    for (std::size_t wanted = bytes_in_one_read; from < end;) {
        buffer.resize(std::min<std::uint64_t>(wanted, end - from));
        if (pread(file.number(), buffer.data(), buffer.size(), static_cast<off_t>(from)) !=
            static_cast<ssize_t>(buffer.size())) {
            break;
        }
        std::string_view rest = buffer;
        while (const std::optional<CopyEntry> entry = decode_entry(rest.substr(0, claimed_size(rest)))) {
            const std::size_t size = encoded_size(*entry);
            visit(*entry, {from, size, static_cast<std::uint64_t>(entry->kind)});
            from += size;
            rest.remove_prefix(size);
        }
        // An entry that the buffer cut short is read again, and is damaged only if it fails at the buffer's start.
        const std::size_t next = claimed_size(rest);
        if (rest.size() == buffer.size() && (next <= wanted || next > largest_copy_entry)) {
            break;
        }
        wanted = std::clamp(next, bytes_in_one_read, largest_copy_entry);
    }
    return from;
}

}  // namespace shortlink
