#include "service/blocking.hpp"

#include "core/text.hpp"
#include "service/access_change.hpp"
#include "store/block_table.hpp"

namespace shortlink {

Result<std::vector<AddedBlock>> add_blocks(Node& node, const std::vector<Block>& blocks) {
    std::vector<std::int64_t> ids(blocks.size());
    std::transform(blocks.begin(), blocks.end(), ids.begin(), std::mem_fn(&Block::id));
    return commit_access_change(node, [&](Transaction& transaction) -> Result<std::vector<AddedBlock>> {
        std::map<std::int64_t, Block> in_force = load_blocks(transaction.db, ids);
        std::vector<AddedBlock> outcomes;
        std::vector<Block> added;
        for (std::size_t i = 0; i < blocks.size(); ++i) {
            const auto [entry, is_new] = in_force.emplace(ids[i], blocks[i]);
            Block& block = entry->second;
            if (block.kind != blocks[i].kind || block.value != blocks[i].value) {
                return Problem{Error::conflict, concat(quote(blocks[i].value), " has the same id as the block on ",
                                                       quote(block.value), "; block a wider or narrower one")};
            }
            if (is_new) {
                block.created_at = transaction.now();
                added.push_back(block);
            }
            outcomes.push_back({block, !is_new});
        }
        save_blocks(transaction.db, added, transaction.position());
        return outcomes;
    });
}

Refusal lift_block(Node& node, std::int64_t id) {
    return commit_access_change(node, [&](Transaction& transaction) -> Refusal {
        std::map<std::int64_t, Block> found = load_blocks(transaction.db, {&id, 1});
        Block* block = found.empty() ? nullptr : &found.begin()->second;
        if (block == nullptr || (block->kind != Block::Kind::address && block->kind != Block::Kind::domain)) {
            return Problem{Error::not_found, "there is no block with this id"};
        }
        block->lifted = true;
        save_blocks(transaction.db, {block, 1}, transaction.position());
        return {};
    });
}

}  // namespace shortlink
