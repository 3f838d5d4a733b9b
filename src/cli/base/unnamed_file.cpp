#include "cli/base/unnamed_file.hpp"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <stdexcept>

#include "core/base/crypto.hpp"
#include "core/text/text.hpp"

namespace shortlink::cli {
namespace {

// Signals wait while this exists, so that none ends the program while a file has a temporary name.
class HeldSignals {
public:
    HeldSignals() {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, &before_);
    }
    ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;

private:
    sigset_t before_{};
};

// On a file system without O_TMPFILE, such as NFS, the file cannot get a name again, and has to be copied.
OpenFile open_linkable_file(const std::filesystem::path& folder) {
    OpenFile file(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR));
    const HeldSignals held;
    return file ? std::move(file) : open_unnamed_file(folder);
}

// Returns errno, or zero.
int copy_to_new_file(int from, std::size_t size, const std::string& path) {
    const int to = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (to < 0) {
        return errno;
    }
    off_t done = 0;
    while (static_cast<std::size_t>(done) < size &&
           sendfile(to, from, &done, size - static_cast<std::size_t>(done)) > 0) {
    }
    const int fault = static_cast<std::size_t>(done) == size && fsync(to) == 0 ? 0 : errno;
    close(to);
    return fault;
}

}  // namespace

UnnamedFile::UnnamedFile(const std::filesystem::path& folder, std::string description)
    : description_(std::move(description)), file_(open_linkable_file(folder)) {
    if (!file_) {
        fail(errno);
    }
}

void UnnamedFile::append(std::string_view bytes) {
    write_at(file_, size_, bytes, "to " + description_);
    size_ += bytes.size();
}

std::string UnnamedFile::read(std::size_t start, std::size_t length) const {
    std::string bytes(length, '\0');
    if (pread(file_.number(), bytes.data(), length, static_cast<off_t>(start)) != std::ssize(bytes)) {
        fail(errno);
    }
    return bytes;
}

void UnnamedFile::save_as(const std::filesystem::path& target) const {
    if (fsync(file_.number()) != 0) {
        fail(errno);
    }
    // A new link cannot take the place of a file, as a rename does.
    const std::string temporary = target.parent_path() / (".shortlinkctl-" + random_text(8));
    const std::string self = concat("/proc/self/fd/", file_.number());
    const HeldSignals held;
    const bool is_linked = linkat(AT_FDCWD, self.c_str(), AT_FDCWD, temporary.c_str(), AT_SYMLINK_FOLLOW) == 0;
    int fault = is_linked ? 0 : copy_to_new_file(file_.number(), size_, temporary);
    if (fault == 0 && rename(temporary.c_str(), target.c_str()) != 0) {
        fault = errno;
    }
    if (fault != 0) {
        unlink(temporary.c_str());
        fail(fault);
    }
}

void UnnamedFile::fail(int fault) const {
    throw std::runtime_error(concat("cannot write to ", description_, ": ", std::strerror(fault)));
}

}  // namespace shortlink::cli
