#include "clicks/spool/buffer_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>

#include "core/base/crypto.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::string_view buffer_file_ending = ".buffers";

// With the version of ClickMemory's layout.
std::string ending_in_this_boot() {
    std::string boot;
    std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
    return concat("-", boot, "-1", buffer_file_ending);
}

}  // namespace

BufferFile::BufferFile(std::string path, OpenFile locked)
    : path_(std::move(path)),
      file_(std::move(locked)),
      memories_(static_cast<ClickMemories*>(
          mmap(nullptr, sizeof(ClickMemories), PROT_READ | PROT_WRITE, MAP_SHARED, file_.number(), 0))) {
    if (memories_ == MAP_FAILED) {
        throw_file_error("map", path_);
    }
    // Or each first write to a page would read ahead.
    madvise(memories_, sizeof(ClickMemories), MADV_RANDOM);
}

BufferFile::~BufferFile() { munmap(memories_, sizeof(ClickMemories)); }

void BufferFile::remove() const { unlink(path_.c_str()); }

// It gets its name only once it is locked, or it would pass for a dead worker's.
std::unique_ptr<BufferFile> BufferFile::create(const std::string& folder) {
    const std::string stem = concat(folder, "/", to_hex(random_bytes(8)));
    const std::string partial = stem + ".clicks.partial";
    const std::string path = stem + ending_in_this_boot();
    OpenFile file(open(partial.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    const auto reserve_room = [&] {
        errno = posix_fallocate(file.number(), 0, sizeof(ClickMemories));
        return errno == 0;
    };
    if (!file || flock(file.number(), LOCK_EX) != 0 || !reserve_room() || rename(partial.c_str(), path.c_str()) != 0) {
        const int error = errno;
        unlink(partial.c_str());
        errno = error;
        throw_file_error("make a file for clicks in", folder);
    }
    return std::make_unique<BufferFile>(path, std::move(file));
}

void BufferFile::recover(const std::string& folder, const std::function<void(const ClickMemory&)>& take) {
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder)) {
        const std::string& path = entry.path().native();
        if (!path.ends_with(buffer_file_ending)) {
            continue;
        }
        OpenFile file(open(path.c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC));
        struct stat status {};
        // Without a link, another worker has just recovered it.
        if (!file || flock(file.number(), LOCK_EX | LOCK_NB) != 0 || fstat(file.number(), &status) != 0 ||
            status.st_nlink == 0) {
            continue;
        }
        if (!path.ends_with(ending_in_this_boot()) || status.st_size != sizeof(ClickMemories)) {
            unlink(path.c_str());
            continue;
        }
        BufferFile left(path, std::move(file));
        for (ClickMemory& memory : left.memories()) {
            if (!memory.entries().empty()) {
                take(memory);
                memory.fill = ClickMemory::Fill{};
            }
        }
        left.remove();
    }
}

}  // namespace shortlink
