// Tells which blocks of the search index may hold what is looked for. One thread, inside a transaction.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "store/search/index_file.hpp"
#include "store/search/signatures.hpp"

namespace shortlink {

// Probes that a block must all pass. A long text has hundreds, of which only a few may rule anything out, so those that
// did best in earlier groups are made first.
class RankedProbes {
public:
    explicit RankedProbes(std::span<const Probe> probes);

    // It gives up once reading the blocks that are left promises to be quicker.
    BlockSet narrow(SignatureGroup& group, BlockSet left);

private:
    struct Ranked {
        Probe probe;
        double merit = 0;  // The share of the blocks that it has ruled out of late.
    };

    static bool is_worse(const Ranked& a, const Ranked& b);

    std::vector<Ranked> heap_;  // With the best on top.
};

class BlockSieve {
public:
    // For the links that pass.
    BlockSieve(IndexFile& file, const LinkFilter& filter, const SearchText& text);
    // For the links of these keys.
    BlockSieve(IndexFile& file, std::span<const std::string> keys);

    // These have no valid signature, so they may hold anything.
    const std::vector<BlockId>& changed_blocks() const { return changed_; }
    // The other candidates of one signed group.
    std::vector<BlockId> sift(std::size_t group);
    // Each candidate of either kind, until `take` returns false. `take` may save the block that it is given.
    void for_each_block(const std::function<bool(IndexBlock)>& take);

private:
    using AnyOf = std::vector<RankedProbes>;

    IndexFile& file_;
    std::vector<BlockId> changed_;
    std::vector<AnyOf> conditions_;
};

}  // namespace shortlink
