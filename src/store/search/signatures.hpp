// The stored signatures of the search index's blocks. One thread, inside a transaction.
//
// The signatures of a group of 256 blocks are stored crosswise, so one small row answers a probe for all of them. A
// block that has changed since it was signed is always read, which lets signing wait for a large batch.
#pragma once

#include <array>
#include <bitset>
#include <map>
#include <span>
#include <vector>

#include "store/search/index_file.hpp"
#include "store/search/probes.hpp"

namespace shortlink {

// Groups are counted from 0, and blocks from 1.
constexpr std::size_t blocks_in_group = 256;
constexpr BlockId first_block_of(std::size_t group) { return static_cast<BlockId>(group * blocks_in_group) + 1; }

// A bit for each block of a group.
using BlockSet = std::bitset<blocks_in_group>;

// Its parts are read when they are first needed.
class SignatureGroup {
public:
    SignatureGroup(IndexFile& file, std::size_t number) : file_(file), number_(number), placer_(file.key(), number) {}

    // The blocks whose signatures do not rule it out.
    BlockSet that_pass(const Probe& probe);
    void sign(std::span<const BlockId> blocks);

private:
    // One part of the signatures of 64 blocks, with a word for each of its bits.
    static constexpr std::size_t blocks_in_lane = 64;
    using Lane = std::array<std::uint64_t, bits_in_part>;
    using Slices = std::array<Lane, blocks_in_group / blocks_in_lane>;
    struct StoredPart {
        Slices slices;
        std::uint64_t checksum = 0;
    };

    void write_columns(std::span<const BlockId> blocks, std::vector<Slices>& parts);
    std::size_t row_of(std::size_t part) const { return number_ * parts_in_signature + part; }
    std::uint64_t checksum_of(const Slices& slices, std::size_t part) const;
    const Slices& slices_of(std::size_t part);
    Slices load_part(std::size_t part);
    void save_part(std::size_t part, const Slices& slices);

    IndexFile& file_;
    std::size_t number_;
    ProbePlacer placer_;
    std::map<std::size_t, Slices> parts_;
};

// Groups are signed in their order, so there is no gap.
std::size_t count_signed_groups(IndexFile& file);
// By their ids.
std::vector<BlockId> unsigned_blocks(IndexFile& file);

bool has_blocks_to_sign(IndexFile& file);
// Whether the old signature of some block may still tell of a link that was removed from it.
bool has_outdated_signatures(IndexFile& file);
// Signs the changed blocks of one group.
void sign_some_blocks(IndexFile& file);

}  // namespace shortlink
