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

#include "clicks/spool/click_buffer.hpp"
#include "core/base/open_file.hpp"
#include "core/base/time.hpp"

namespace shortlink {

// Of a file's entries.
inline constexpr std::size_t largest_spool_file = std::size_t{2} << 20U;

struct SpoolFile {
    std::string name;
    PreciseTime written_at;
    std::uint64_t clicks = 0;
    std::uint64_t space = 0;  // The bytes that it takes on the disk.
};

struct SpoolListing {
    std::vector<SpoolFile> files;  // Oldest first.
    std::uint64_t space = 0;       // This includes the files that were set aside.
};

class ClickSpool {
public:
    explicit ClickSpool(std::string folder) : folder_(std::move(folder)) {}

    static std::uint64_t file_size(std::string_view entries);

    // The file appears whole or not at all, and is on the disk when this returns.
    SpoolFile write(const ClickMemory& clicks) const;

    // The store's public key, kept for a start during an outage. Empty if there is none.
    std::string read_sealing_key() const;
    void save_sealing_key(std::string_view key) const;

    // Takes the right to upload, until the descriptor closes or the process dies. It is false if another process has
    // it.
    OpenFile try_lock() const;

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
    void write_file(std::string_view name, std::string_view head, std::string_view body) const;

    std::string folder_;
};

}  // namespace shortlink
