#include "store/search/signatures.hpp"

#include <algorithm>
#include <bit>

#include "core/text/text.hpp"

namespace shortlink {
namespace {

// Twice the number of blocks that can be open, since those change again at once.
constexpr std::size_t most_unsigned_blocks = 128;
// Their signatures fit into the processor's cache, which those of a group do not.
constexpr std::size_t blocks_signed_at_once = 8;

}  // namespace

BlockSet SignatureGroup::that_pass(const Probe& probe) {
    const ProbePlace place = placer_.place(probe);
    const Slices& slices = slices_of(place.part());
    BlockSet passed;
    for (std::size_t lane = 0; lane < slices.size(); ++lane) {
        std::uint64_t word = ~std::uint64_t{0};
        for (unsigned number = 0; number < probe.bits; ++number) {
            word &= slices[lane][place.bit(number)];
        }
        if (probe.omission) {
            word |= slices_of(part_of_omissions)[lane][*probe.omission];
        }
        passed |= BlockSet(word) << (lane * blocks_in_lane);
    }
    return passed;
}

void SignatureGroup::sign(std::span<const BlockId> blocks) {
    std::vector<Slices> parts(parts_in_signature);
    if (number_ < count_signed_groups(file_)) {
        for (std::size_t part = 0; part < parts_in_signature; ++part) {
            parts[part] = load_part(part);
        }
    }
    for_each_chunk(blocks, blocks_signed_at_once, [&](std::span<const BlockId> chunk) { write_columns(chunk, parts); });
    for (std::size_t part = 0; part < parts_in_signature; ++part) {
        save_part(part, parts[part]);
    }
    file_.query(
        Sql("REPLACE INTO signed_groups SELECT ?, MIN(oldest), MAX(newest) FROM blocks WHERE id >= ? AND id < ?",
            number_, first_block_of(number_), first_block_of(number_ + 1)));
}

void SignatureGroup::write_columns(std::span<const BlockId> blocks, std::vector<Slices>& parts) {
    std::vector<Signature> signatures;
    signatures.reserve(blocks.size());
    for (const BlockId id : blocks) {
        signatures.push_back(signature_of(file_.load_block(id).entries, placer_));
        file_.query(Sql("UPDATE blocks SET is_signed = 1 WHERE id = ?", id));
    }
    for (std::size_t part = 0; part < parts_in_signature; ++part) {
        for (std::size_t i = 0; i < blocks.size(); ++i) {
            const auto column = static_cast<std::size_t>(blocks[i] - first_block_of(number_));
            const std::size_t shift = column % blocks_in_lane;
            Lane& lane = parts[part][column / blocks_in_lane];
            std::ranges::transform(lane, signatures[i][part], lane.begin(), [shift](std::uint64_t word, bool bit) {
                return (word & ~(std::uint64_t{1} << shift)) | static_cast<std::uint64_t>(bit) << shift;
            });
        }
    }
}

std::uint64_t SignatureGroup::checksum_of(const Slices& slices, std::size_t part) const {
    const std::string_view bytes(reinterpret_cast<const char*>(slices.data()), sizeof slices);
    return murmur_of(bytes, static_cast<std::uint32_t>(row_of(part)))[0] ^ murmur_of(file_.key())[0];
}

const SignatureGroup::Slices& SignatureGroup::slices_of(std::size_t part) {
    const auto found = parts_.find(part);
    return (found != parts_.end() ? found : parts_.emplace(part, load_part(part)).first)->second;
}

SignatureGroup::Slices SignatureGroup::load_part(std::size_t part) {
    Rows rows = file_.query(Sql("SELECT slices FROM signatures WHERE id = ?", row_of(part)));
    if (const std::string bytes = rows.empty() ? "" : rows.front().text(); bytes.size() == sizeof(StoredPart)) {
        std::array<char, sizeof(StoredPart)> raw{};
        std::ranges::copy(bytes, raw.begin());
        if (const auto stored = std::bit_cast<StoredPart>(raw); stored.checksum == checksum_of(stored.slices, part)) {
            return stored.slices;
        }
    }
    throw IndexFault(IndexFault::Kind::unusable, concat("signature ", row_of(part), " cannot be read"));
}

void SignatureGroup::save_part(std::size_t part, const Slices& slices) {
    const auto raw = std::bit_cast<std::array<char, sizeof(StoredPart)>>(StoredPart{slices, checksum_of(slices, part)});
    file_.query(Sql("REPLACE INTO signatures VALUES (?, ?)", row_of(part), Blob{{raw.data(), raw.size()}}));
}

std::size_t count_signed_groups(IndexFile& file) {
    return file.query(Sql("SELECT MAX(id) + 1 FROM signed_groups")).at(0).natural();
}

std::vector<BlockId> unsigned_blocks(IndexFile& file) {
    std::vector<BlockId> blocks;
    for (Row& row : file.query(Sql("SELECT id FROM blocks WHERE is_signed = 0 ORDER BY id"))) {
        blocks.push_back(row.integer());
    }
    return blocks;
}

bool has_blocks_to_sign(IndexFile& file) { return unsigned_blocks(file).size() >= most_unsigned_blocks; }

bool has_outdated_signatures(IndexFile& file) {
    const std::vector<BlockId> blocks = unsigned_blocks(file);
    return !blocks.empty() && blocks.front() < first_block_of(count_signed_groups(file));
}

void sign_some_blocks(IndexFile& file) {
    std::vector<BlockId> blocks = unsigned_blocks(file);
    if (blocks.empty()) {
        return;
    }
    const std::size_t group = static_cast<std::size_t>(blocks.front() - 1) / blocks_in_group;
    blocks.erase(std::ranges::lower_bound(blocks, first_block_of(group + 1)), blocks.end());
    SignatureGroup(file, group).sign(blocks);
}

}  // namespace shortlink
