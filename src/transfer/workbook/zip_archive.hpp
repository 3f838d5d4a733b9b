// The parts of a ZIP archive that lies in a stream, on libzip. One thread at a time; throws UnreadableSheet.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>

struct zip;
struct zip_file;

namespace shortlink {

// Leaves the stream at its start.
bool is_zip_archive(std::istream& in);

// Unpacks one part, a piece at a time. The archive must outlive it.
class ZipPart {
public:
    ZipPart(zip_file* file, std::string name, std::uint64_t size);

    // Valid until the next call, and empty at the end.
    std::string_view next_piece();
    const std::string& name() const { return name_; }

private:
    std::unique_ptr<zip_file, int (*)(zip_file*)> file_;
    std::string name_;
    std::uint64_t left_;  // Of the size that the archive states.
    std::string piece_;
};

class ZipArchive {
public:
    // The stream must be able to seek, and outlive the archive.
    explicit ZipArchive(std::istream& in);

    // As the archive states it. A part that is longer fails as soon as that shows.
    std::uint64_t unpacked_size() const;
    bool has(const std::string& name) const;
    ZipPart open(const std::string& name) const;

    // Writes the archive to `out`, with `content` in place of one part. The other parts keep their very bytes.
    void copy_with(const std::string& name, std::istream& content, std::ostream& out) const;

private:
    std::istream& in_;
    std::unique_ptr<zip, void (*)(zip*)> zip_;
};

}  // namespace shortlink
