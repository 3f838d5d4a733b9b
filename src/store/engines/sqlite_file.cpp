#include "store/engines/sqlite_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "core/text/text.hpp"
#include "store/engines/sqlite_connection.hpp"

namespace shortlink {
namespace {

// Zero if there is no such file.
ino_t inode_of(const std::string& path) {
    struct stat status {};
    return stat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

// SQLite keeps its other files beside the one that a symbolic link leads to.
std::string beside(const std::string& path, std::string_view suffix) {
    std::error_code ignored;
    return concat(std::filesystem::weakly_canonical(path, ignored).string(), suffix);
}

// SQLite would make a new file readable by all. It gives a new -wal and -shm the rights of the file.
// This runs before the worker's first connection, since closing a descriptor drops the process's locks on the file.
void make_private(const std::string& path) {
    if (inode_of(path) == 0) {
        if (const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR); file >= 0) {
            close(file);
        }
    }
    for (const std::string& name : {path, beside(path, "-wal"), beside(path, "-shm")}) {
        if (struct stat status{};
            stat(name.c_str(), &status) == 0 && S_ISREG(status.st_mode) && (status.st_mode & S_IRWXO) != 0) {
            chmod(name.c_str(), status.st_mode & (S_IRWXU | S_IRWXG));
        }
    }
}

}  // namespace

std::unique_ptr<Connection> SqliteFile::connect(std::chrono::milliseconds timeout) {
    if (!is_open_) {
        open_first(timeout);
    }
    throw_if_lost();
    return connect_sqlite(path_, timeout, [this] { throw_if_lost(); });
}

bool SqliteFile::is_lost() {
    const auto has_changed = [](const auto& file) { return inode_of(file.first) != file.second; };
    if (is_open_ && std::any_of(inodes_.begin(), inodes_.end(), has_changed)) {
        is_lost_ = true;
    }
    return is_lost_;
}

void SqliteFile::open_first(std::chrono::milliseconds timeout) {
    const std::lock_guard lock(opening_);
    if (is_open_) {
        return;
    }
    if (inode_of(path_) == 0 && must_exist_()) {
        is_lost_ = true;
    }
    throw_if_lost();
    make_private(path_);
    std::unique_ptr<Connection> first = connect_sqlite(path_, timeout, [] {});
    // The first read opens the write-ahead log.
    first->query(Sql("PRAGMA schema_version"));
    inodes_ = {{path_, inode_of(path_)}, {beside(path_, "-wal"), inode_of(beside(path_, "-wal"))}};
    first_ = std::move(first);
    is_open_ = true;
}

void SqliteFile::throw_if_lost() {
    if (is_lost()) {
        throw StoreError(StoreError::Kind::unreachable,
                         concat("SQLite ", path_, ": the file or its -wal was deleted or replaced while nginx ran"));
    }
}

}  // namespace shortlink
