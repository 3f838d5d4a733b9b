#include "clicks/spool/spool.hpp"

#define XXH_INLINE_ALL
#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <memory>
#include <system_error>

#include "core/base/crypto.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::string_view spool_format = "shortlink clicks 2\n";
constexpr std::string_view first_spool_format = "shortlink clicks 1\n";
constexpr std::string_view sealing_key_file = "store.pub";
constexpr std::size_t spool_head_size = spool_format.size() + sizeof(XXH64_canonical_t);
constexpr std::uint64_t disk_block = 4096;

std::uint64_t in_disk_blocks(std::uint64_t size) { return (size + disk_block - 1) / disk_block * disk_block; }

std::string spool_checksum(std::string_view name, std::string_view entries) {
    XXH64_canonical_t checksum;
    XXH64_canonicalFromHash(
        &checksum, XXH3_64bits_withSeed(entries.data(), entries.size(), XXH3_64bits(name.data(), name.size())));
    return {reinterpret_cast<const char*>(&checksum), sizeof checksum};
}

// False if the file ends first, or the disk cannot give it back.
bool read_whole(const OpenFile& file, std::string& bytes, const std::string& path) {
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t got = ::read(file.number(), bytes.data() + done, bytes.size() - done);
        if (got == 0 || (got < 0 && errno == EIO)) {
            return false;
        }
        if (got < 0 && errno != EINTR) {
            throw_file_error("read", path);
        }
        done += static_cast<std::size_t>(std::max<ssize_t>(got, 0));
    }
    return true;
}

// A name of another form gives zeros, and its file fails the checksum.
SpoolFile describe_spool_file(std::string_view name, std::uint64_t size) {
    const std::vector<std::string_view> parts = split(name.substr(0, name.find('.')), '-');
    const auto number = [&](std::size_t index, std::int64_t most) {
        return parts.size() == 3 ? std::clamp<std::int64_t>(parse_integer(parts[index]).value_or(0), 0, most) : 0;
    };
    return {std::string(name), PreciseTime(std::chrono::milliseconds(number(0, to_unix(latest_time) * 1000))),
            static_cast<std::uint64_t>(number(2, largest_spool_file)), in_disk_blocks(size)};
}

}  // namespace

std::uint64_t ClickSpool::file_size(std::string_view entries) { return spool_head_size + entries.size(); }

std::string ClickSpool::path_of(std::string_view name) const { return concat(folder_, "/", name); }

void ClickSpool::write_file(std::string_view name, std::string_view head, std::string_view body) const {
    const std::string partial = concat(path_of(to_hex(random_bytes(8))), ".clicks.partial");
    const OpenFile file(open(partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    const std::string name_in_errors = "a spool file in " + folder_;
    try {
        if (!file) {
            throw_file_error("write", name_in_errors);
        }
        write_at(file, 0, head, name_in_errors);
        write_at(file, head.size(), body, name_in_errors);
        if (fdatasync(file.number()) != 0 || rename(partial.c_str(), path_of(name).c_str()) != 0) {
            throw_file_error("write", name_in_errors);
        }
    } catch (const std::system_error&) {
        unlink(partial.c_str());
        throw;
    }
    // The file counts from here on, so a failure to make its name durable is no failure to write it.
    sync_folder(folder_);
}

SpoolFile ClickSpool::write(const ClickMemory& clicks) const {
    const std::string name = clicks.file_name();
    write_file(name, concat(spool_format, spool_checksum(name, clicks.entries())), clicks.entries());
    return describe_spool_file(name, file_size(clicks.entries()));
}

std::string ClickSpool::read_sealing_key() const {
    std::string hex;
    std::ifstream(path_of(sealing_key_file)) >> hex;
    return from_hex(hex).value_or("");
}

void ClickSpool::save_sealing_key(std::string_view key) const { write_file(sealing_key_file, to_hex(key), "\n"); }

OpenFile ClickSpool::try_lock() const {
    OpenFile folder(open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (folder && flock(folder.number(), LOCK_EX | LOCK_NB) == 0) {
        return folder;
    }
    if (errno != EWOULDBLOCK) {
        throw_file_error("lock the spool", folder_);
    }
    return OpenFile(-1);
}

SpoolListing ClickSpool::list() const {
    const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(folder_.c_str()), closedir);
    const int descriptor = folder ? dirfd(folder.get()) : -1;
    if (descriptor < 0) {
        throw_file_error("list the spool", folder_);
    }
    SpoolListing listing;
    const Time now = current_time();
    while (const dirent* entry = readdir(folder.get())) {
        const std::string_view name = entry->d_name;
        struct stat status {};
        if (!contains(name, ".clicks") || fstatat(descriptor, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISREG(status.st_mode)) {
            continue;
        }
        const auto size = static_cast<std::uint64_t>(status.st_size);
        const std::chrono::seconds age = now - from_unix(status.st_mtime);
        if (name.ends_with(".clicks")) {
            listing.space += listing.files.emplace_back(describe_spool_file(name, size)).space;
        } else if ((name.ends_with(".clicks.partial") && age > std::chrono::hours(1)) ||
                   (name.ends_with(".clicks.damaged") && age > std::chrono::days(7))) {
            unlinkat(descriptor, entry->d_name, 0);
        } else if (name.ends_with(".clicks.damaged")) {
            listing.space += in_disk_blocks(size);
        }
    }
    std::sort(listing.files.begin(), listing.files.end(),
              [](const SpoolFile& a, const SpoolFile& b) { return a.written_at < b.written_at; });
    return listing;
}

bool ClickSpool::read(const SpoolFile& file, std::string& entries) const {
    const std::string path = path_of(file.name);
    const OpenFile opened(open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC));
    struct stat status {};
    if (!opened || fstat(opened.number(), &status) != 0) {
        throw_file_error("read", path);
    }
    const auto size = static_cast<std::size_t>(status.st_size);
    if (size < spool_head_size || size > spool_head_size + largest_spool_file) {
        return false;
    }
    std::string head(spool_head_size, '\0');
    entries.resize(size - spool_head_size);
    return read_whole(opened, head, path) && read_whole(opened, entries, path) &&
           (head.starts_with(spool_format) || head.starts_with(first_spool_format)) &&
           head.ends_with(spool_checksum(file.name, entries));
}

void ClickSpool::remove(const SpoolFile& file) const {
    const std::string path = path_of(file.name);
    if (unlink(path.c_str()) != 0 && errno != ENOENT) {
        throw_file_error("remove", path);
    }
}

std::string ClickSpool::set_aside(const SpoolFile& file) const {
    const std::string path = path_of(file.name);
    std::string aside = path + ".damaged";
    if (rename(path.c_str(), aside.c_str()) != 0) {
        throw_file_error("rename", path);
    }
    utimensat(AT_FDCWD, aside.c_str(), nullptr, 0);
    return aside;
}

}  // namespace shortlink
