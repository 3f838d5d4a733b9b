// The outer layer of a backup, which docs/backups.md describes: compressed blocks, each of which has a checksum
// and names that of the one before it. Any thread.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "core/base/problem.hpp"

namespace shortlink {

// So a block fits nginx's default client_max_body_size.
inline constexpr std::size_t largest_block_content = std::size_t{512} << 10U;

struct BackupBlock {
    enum class Kind : char { head = 'H', rows = 'R', end = 'E' };

    Kind kind;
    std::string content;
    std::string previous;
    std::string checksum;
    std::string bytes;  // As in the file.
};

// Gives the blocks of one backup their bytes, in order.
class BlockChain {
public:
    std::string add(BackupBlock::Kind kind, std::string_view content);

private:
    std::string last_checksum_;
};

// Gives the next bytes, and fewer than `size` only at the end.
using ReadBytes = std::function<std::string(std::size_t size)>;

// It refers to `bytes`.
ReadBytes reader_of(std::string_view bytes);

// The details of these problems follow the input's name: "is cut short".

// The bytes are one block and nothing else.
Result<BackupBlock> decode_block(std::string_view bytes);
// Reads a whole backup. Stops at the first block that is unsound or out of place, and at a refusal by `visit`.
Refusal for_each_block(const ReadBytes& read, const std::function<Refusal(const BackupBlock&)>& visit);

}  // namespace shortlink
