// The memory of a worker's click buffers, as a mapped file in the spool, so that it outlives a worker that is killed.
// Faults throw std::system_error.
//
// The worker holds a lock on the file, which the kernel frees when it dies. The file is never synced, so after a power
// cut it may show clicks that were stored long ago. Its name therefore says in which boot of the machine it was made.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>

#include "clicks/spool/click_buffer.hpp"
#include "core/base/open_file.hpp"

namespace shortlink {

// A page takes memory only once it has been used.
using ClickMemories = std::array<ClickMemory, 8>;

class BufferFile {
public:
    // The disk's blocks are reserved at once, since a write to a mapping has no way to fail.
    static std::unique_ptr<BufferFile> create(const std::string& folder);

    // Calls `take` with each buffer in which a dead worker has left entries, and then deletes that worker's file.
    static void recover(const std::string& folder, const std::function<void(const ClickMemory&)>& take);

    BufferFile(std::string path, OpenFile locked);
    BufferFile(const BufferFile&) = delete;
    BufferFile& operator=(const BufferFile&) = delete;
    ~BufferFile();

    ClickMemories& memories() { return *memories_; }
    // The memory stays usable.
    void remove() const;

private:
    std::string path_;
    OpenFile file_;
    ClickMemories* memories_;
};

}  // namespace shortlink
