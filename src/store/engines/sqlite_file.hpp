// The file of an SQLite database. Only in a worker, since SQLite's locks do not survive a fork. Any thread.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "store/sql/connection.hpp"

namespace shortlink {

// Once the file or its write-ahead log is found deleted or replaced, every statement fails for good: a write would
// be lost, and a second log beside the first would damage the file. It must outlive its connections.
class SqliteFile {
public:
    // `must_exist` is asked when the first connection finds no file.
    explicit SqliteFile(
        std::string path, std::function<bool()> must_exist = [] { return false; })
        : path_(std::move(path)), must_exist_(std::move(must_exist)) {}

    // The first call may make the file. `timeout` bounds the wait for another connection's write lock.
    std::unique_ptr<Connection> connect(std::chrono::milliseconds timeout);

    bool is_lost();

private:
    void open_first(std::chrono::milliseconds timeout);
    void throw_if_lost();

    const std::string path_;
    std::function<bool()> must_exist_;
    std::mutex opening_;
    // While it is open, SQLite keeps the write-ahead log, and no other file can get either inode.
    std::unique_ptr<Connection> first_;
    std::vector<std::pair<std::string, ino_t>> inodes_;
    std::atomic<bool> is_open_{false};
    std::atomic<bool> is_lost_{false};
};

}  // namespace shortlink
