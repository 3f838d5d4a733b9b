#include "transfer/backup/backup_blocks.hpp"

#include <endian.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <optional>

#include "core/base/crypto.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

// It ends in the version of the format, and counts as part of the first block.
constexpr std::string_view backup_signature = "ngx_shortlink backup 1\n";
constexpr std::string_view backup_signature_stem = backup_signature.substr(0, backup_signature.rfind(' ') + 1);

// The kind, the size of the data, and the previous checksum.
constexpr std::size_t block_lead_size = 1 + sizeof(std::uint32_t) + digest_size;

std::string deflated(std::string_view content) {
    uLongf size = compressBound(content.size());
    std::string data(size, '\0');
    if (compress2(reinterpret_cast<Bytef*>(data.data()), &size, reinterpret_cast<const Bytef*>(content.data()),
                  content.size(), Z_BEST_SPEED) != Z_OK) {
        throw std::bad_alloc();
    }
    data.resize(size);
    return data;
}

std::optional<std::string> inflated(std::string_view data) {
    uLongf size = largest_block_content;
    std::string content(size, '\0');
    if (uncompress(reinterpret_cast<Bytef*>(content.data()), &size, reinterpret_cast<const Bytef*>(data.data()),
                   data.size()) != Z_OK) {
        return std::nullopt;
    }
    content.resize(size);
    return content;
}

Problem unsound_backup(std::string detail) { return {Error::invalid_request, std::move(detail)}; }

Problem cut_backup(std::uint64_t size) {
    return unsound_backup(concat("is cut short: it ends after ", size, " bytes, before the end of the backup"));
}

Problem damaged_backup(std::uint64_t offset, std::string_view what) {
    return unsound_backup(concat("is damaged: the block at byte ", offset, " ", what));
}

Refusal check_backup_signature(std::string_view start) {
    if (start == backup_signature) {
        return {};
    }
    if (backup_signature.starts_with(start)) {
        return start.empty() ? unsound_backup("is empty") : cut_backup(start.size());
    }
    if (start.starts_with(backup_signature.substr(0, backup_signature.size() - 1)) && start.ends_with('\r')) {
        return unsound_backup("is damaged: its line ends were converted, as by a transfer in text mode");
    }
    if (start.starts_with(backup_signature_stem)) {
        return unsound_backup("is damaged, or has a format that needs a newer ngx_shortlink");
    }
    return unsound_backup(
        "is no backup by shortlinkctl, or its start is damaged; unpack it first if it is compressed or encrypted, "
        "and use import for a file of links");
}

// `offset` is that of the block, for messages.
Result<BackupBlock> read_backup_block(const ReadBytes& read, std::uint64_t offset, bool is_head) {
    std::string bytes = is_head ? read(backup_signature.size()) : "";
    if (Refusal refusal = is_head ? check_backup_signature(bytes) : Refusal()) {
        return *refusal;
    }
    const std::size_t lead_at = bytes.size();
    const std::size_t data_at = lead_at + block_lead_size;
    bytes += read(block_lead_size);
    if (bytes.size() < data_at) {
        return cut_backup(offset + bytes.size());
    }
    std::uint32_t size = 0;
    std::memcpy(&size, &bytes[lead_at + 1], sizeof size);
    size = le32toh(size);
    if (size > compressBound(largest_block_content)) {
        return damaged_backup(offset, "has an impossible size");
    }
    const std::size_t checksum_at = data_at + size;
    bytes += read(size + digest_size);
    if (bytes.size() < checksum_at + digest_size) {
        return cut_backup(offset + bytes.size());
    }
    const std::string_view all = bytes;
    if (digest({all.substr(0, checksum_at)}) != all.substr(checksum_at)) {
        return damaged_backup(offset, "does not match its checksum");
    }
    using enum BackupBlock::Kind;
    const auto kind = static_cast<BackupBlock::Kind>(bytes[lead_at]);
    std::optional<std::string> content = inflated(all.substr(data_at, size));
    if (!content || (is_head ? kind != head : kind != rows && kind != end)) {
        return damaged_backup(offset, "cannot be read");
    }
    return BackupBlock{kind, std::move(*content), bytes.substr(data_at - digest_size, digest_size),
                       bytes.substr(checksum_at), std::move(bytes)};
}

}  // namespace

std::string BlockChain::add(BackupBlock::Kind kind, std::string_view content) {
    const bool is_head = kind == BackupBlock::Kind::head;
    const std::string data = deflated(content);
    const std::uint32_t size = htole32(static_cast<std::uint32_t>(data.size()));
    // With random bytes at its start, no chain shares a checksum with another.
    const std::string bytes = concat(is_head ? backup_signature : "", static_cast<char>(kind),
                                     std::string_view(reinterpret_cast<const char*>(&size), sizeof size),
                                     is_head ? random_bytes(digest_size) : last_checksum_, data);
    last_checksum_ = digest({bytes});
    return bytes + last_checksum_;
}

ReadBytes reader_of(std::string_view bytes) {
    return [bytes](std::size_t size) mutable {
        std::string next(bytes.substr(0, size));
        bytes.remove_prefix(next.size());
        return next;
    };
}

Result<BackupBlock> decode_block(std::string_view bytes) {
    const bool is_later = bytes.starts_with(static_cast<char>(BackupBlock::Kind::rows)) ||
                          bytes.starts_with(static_cast<char>(BackupBlock::Kind::end));
    Result<BackupBlock> block = read_backup_block(reader_of(bytes), 0, !is_later);
    if (block.ok() && block->bytes.size() < bytes.size()) {
        return unsound_backup("has more than one block of a backup; shortlinkctl restore sends them one by one");
    }
    return block;
}

Refusal for_each_block(const ReadBytes& read, const std::function<Refusal(const BackupBlock&)>& visit) {
    std::string last_checksum;
    for (std::uint64_t offset = 0;;) {
        const Result<BackupBlock> block = read_backup_block(read, offset, offset == 0);
        if (!block.ok()) {
            return block.problem();
        }
        if (offset > 0 && block->previous != last_checksum) {
            return damaged_backup(offset, "does not follow the one before it");
        }
        offset += block->bytes.size();
        const bool is_last = block->kind == BackupBlock::Kind::end;
        if (is_last && !read(1).empty()) {
            return unsound_backup(concat("is damaged: it goes on after its end at byte ", offset));
        }
        if (Refusal refusal = visit(*block); refusal || is_last) {
            return refusal;
        }
        last_checksum = block->checksum;
    }
}

}  // namespace shortlink
