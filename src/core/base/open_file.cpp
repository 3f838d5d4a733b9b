#include "core/base/open_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "core/text/text.hpp"

namespace shortlink {
namespace {

struct stat status_of_open_file(int number) {
    struct stat status {};
    if (fstat(number, &status) != 0) {
        throw_file_error("examine", "an open file");
    }
    return status;
}

}  // namespace

OpenFile::~OpenFile() {
    if (number_ >= 0) {
        close(number_);
    }
}

OpenFile OpenFile::duplicate() const {
    OpenFile twin(fcntl(number_, F_DUPFD_CLOEXEC, 0));
    if (!twin) {
        throw_file_error("duplicate", "an open file");
    }
    return twin;
}

std::uint64_t OpenFile::size() const { return static_cast<std::uint64_t>(status_of_open_file(number_).st_size); }

std::uint64_t OpenFile::inode() const { return status_of_open_file(number_).st_ino; }

OpenFile open_unnamed_file(const std::string& folder) {
    std::string path = folder + "/.shortlink-XXXXXX";
    OpenFile file(mkostemp(path.data(), O_CLOEXEC));
    if (file) {
        unlink(path.c_str());
    }
    return file;
}

void write_at(const OpenFile& file, std::uint64_t offset, std::string_view bytes, std::string_view path) {
    while (!bytes.empty()) {
        const ssize_t written = pwrite(file.number(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (written < 0 && errno == EINTR) {
            continue;
        }
        if (written < 0) {
            throw_file_error("write", path);
        }
        bytes.remove_prefix(static_cast<std::size_t>(written));
        offset += static_cast<std::size_t>(written);
    }
}

void sync_folder(const std::string& path) {
    if (const OpenFile folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)); folder) {
        fsync(folder.number());
    }
}

void throw_file_error(std::string_view action, std::string_view path) {
    const int error = errno;
    throw std::system_error(error, std::generic_category(), concat("cannot ", action, " ", path));
}

}  // namespace shortlink
