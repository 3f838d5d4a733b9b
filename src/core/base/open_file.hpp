// An open file or folder. Any thread.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace shortlink {

class OpenFile {
public:
    explicit OpenFile(int number) : number_(number) {}
    OpenFile(OpenFile&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    OpenFile& operator=(OpenFile&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~OpenFile();

    explicit operator bool() const { return number_ >= 0; }
    int number() const { return number_; }

    // These throw std::system_error.
    OpenFile duplicate() const;
    std::uint64_t size() const;
    std::uint64_t inode() const;

private:
    int number_;
};

// A new file that only its owner may read. It has no name, so nothing stays of it. Not open if the system refuses.
OpenFile open_unnamed_file(const std::string& folder);

// All of the bytes, or a std::system_error that reads "cannot write PATH".
void write_at(const OpenFile& file, std::uint64_t offset, std::string_view bytes, std::string_view path);

// Makes the folder's list of names outlast a power cut, as far as the system lets it.
void sync_folder(const std::string& path);

// Throws a std::system_error for errno, which reads "cannot ACTION PATH".
[[noreturn]] void throw_file_error(std::string_view action, std::string_view path);

}  // namespace shortlink
