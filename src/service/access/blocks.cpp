#include "service/access/blocks.hpp"

#include <nlohmann/json.hpp>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "service/access/access_change.hpp"
#include "store/tables/accounts/block_table.hpp"
#include "store/tables/accounts/user_table.hpp"

namespace shortlink {
namespace {

void save_and_record(Transaction& transaction, std::span<const Block> blocks, const std::string& actor) {
    save_blocks(transaction.db, blocks, transaction.position());
    for (const Block& block : blocks) {
        const char* kind =
            block.kind == Block::Kind::address ? "ip" : (block.kind == Block::Kind::domain ? "domain" : "user");
        const Json fields{{kind, block.value}, {"reason", null_if_empty(block.reason)}};
        transaction.record({block.lifted ? "block.deleted" : "block.created", actor, concat(block.id()),
                            block.lifted ? changes_between(fields, {}) : changes_between({}, fields)});
    }
}

}  // namespace

Result<std::vector<AddedBlock>> Blocks::add(const std::vector<Block>& blocks) {
    std::vector<std::int64_t> ids(blocks.size());
    std::transform(blocks.begin(), blocks.end(), ids.begin(), std::mem_fn(&Block::id));
    return commit_access_change(committer_, [&](Transaction& transaction) -> Result<std::vector<AddedBlock>> {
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
        save_and_record(transaction, added, actor_);
        return outcomes;
    });
}

Refusal Blocks::lift(std::int64_t id) {
    return commit_access_change(committer_, [&](Transaction& transaction) -> Refusal {
        std::map<std::int64_t, Block> found = load_blocks(transaction.db, {&id, 1});
        Block* block = found.empty() ? nullptr : &found.begin()->second;
        if (block == nullptr || (block->kind != Block::Kind::address && block->kind != Block::Kind::domain)) {
            return Problem{Error::not_found, "there is no block with this id"};
        }
        block->lifted = true;
        save_and_record(transaction, {block, 1}, actor_);
        return {};
    });
}

bool Blocks::is_in_force(const Block& block) {
    const std::int64_t id = block.id();
    return store_.run(Purpose::general, [&](Connection& db) { return !load_blocks(db, {&id, 1}).empty(); });
}

void Blocks::take_over(const std::vector<Block>& blocks) {
    commit_access_change(committer_, [&](Transaction& transaction) {
        std::vector<Block> added;
        for (const Block& block : blocks) {
            std::optional<User> user =
                block.kind == Block::Kind::domain ? std::nullopt : load_user(transaction.db, block.value);
            if (block.kind == Block::Kind::deleted_user && user) {
                continue;
            }
            if (block.kind == Block::Kind::deleted_user) {
                save_user(transaction.db, {.name = block.value, .deleted = true, .created_at = transaction.now()});
            } else if (user) {
                user->blocked = true;
                save_user(transaction.db, *user);
            }
            added.push_back({block.kind, block.value, "came with an import", transaction.now()});
        }
        save_and_record(transaction, added, actor_);
        return Refusal();
    });
}

ListedBlocks Blocks::list(const std::optional<BlockCursor>& before, std::size_t limit) {
    return store_.run(Purpose::general, [&](Connection& db) {
        BlockPage page = load_newest_blocks(db, before, limit);
        const bool has_more = page.blocks.size() == limit && !load_newest_blocks(db, page.end, 1).blocks.empty();
        return ListedBlocks{std::move(page.blocks), has_more ? std::optional(page.end) : std::nullopt};
    });
}

}  // namespace shortlink
