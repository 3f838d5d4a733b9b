// Blocking addresses and domains, and lifting such blocks. Any thread but the event loop; throws StoreError.
#pragma once

#include <vector>

#include "core/account/block.hpp"
#include "service/commit/committer.hpp"

namespace shortlink {

struct AddedBlock {
    Block block;
    bool existed;  // Then it stays as it was.
};

struct ListedBlocks {
    std::vector<Block> blocks;
    std::optional<BlockCursor> next{};
};

// For admins only but for is_in_force(), which the routes see to.
class Blocks {
public:
    Blocks(Store& store, Committer& committer, std::string actor)
        : store_(store), committer_(committer), actor_(std::move(actor)) {}

    // Stores all of them or none. Gives one outcome for each, in order.
    Result<std::vector<AddedBlock>> add(const std::vector<Block>& blocks);
    Refusal lift(std::int64_t id);

    bool is_in_force(const Block& block);
    // Puts in force what another store had, on domains and on users. A user need not exist here, and is then blocked
    // once they are created. A deleted user's name is only set aside if it is free.
    void take_over(const std::vector<Block>& blocks);

    // The blocks that are in force, newest first.
    ListedBlocks list(const std::optional<BlockCursor>& before, std::size_t limit);

private:
    Store& store_;
    Committer& committer_;
    std::string actor_;
};

}  // namespace shortlink
