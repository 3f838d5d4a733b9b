// The folder in which clicks wait for the store. Any thread but the event loop; faults throw std::system_error.
//
// A file is named `MILLISECONDS-RANDOM-CLICKS.clicks`, and that name is its identity in the store. It holds a line
// that names the format, an XXH3 checksum of its name and its entries, and the entries of one ClickBuffer.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/time.hpp"

namespace shortlink {

struct SpoolFile {
    std::string name;
    PreciseTime written_at;
    std::uint64_t clicks = 0;
    std::uint64_t space = 0;  // On the disk.
};

struct SpoolListing {
    std::vector<SpoolFile> files;  // Oldest first.
    std::uint64_t space = 0;       // With the files that were set aside.
};

// An open file or folder.
class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept;
    ~Descriptor();

    explicit operator bool() const { return number_ >= 0; }
    int number() const { return number_; }

private:
    int number_;
};

class ClickSpool {
public:
    explicit ClickSpool(std::string folder) : folder_(std::move(folder)) {}

    static std::uint64_t file_size(std::string_view entries);

    // The file appears whole or not at all.
    SpoolFile write(std::string_view entries, std::uint64_t clicks, PreciseTime now) const;

    // The right to upload, which one process has at a time, and loses when it dies. False if another has it.
    Descriptor try_lock() const;

    // Also clears away what killed writers left, and damaged files once they are old.
    SpoolListing list() const;

    // Puts the file's entries into `entries`. False if it is damaged.
    bool read(const SpoolFile& file, std::string& entries) const;

    void remove(const SpoolFile& file) const;
    // Keeps a damaged file for a week under another name, which it returns.
    std::string set_aside(const SpoolFile& file) const;

    const std::string& folder() const { return folder_; }

private:
    std::string path_of(std::string_view name) const;

    std::string folder_;
};

}  // namespace shortlink
