#include "service/fleet/block_fetcher.hpp"

#include <limits>

#include "core/base/log.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

// A row may have been written by hand, or damaged.
void add_if_sound(const Block& block, std::vector<Block>& blocks) {
    if (Result<Block> sound = canonical_block(block); sound.ok()) {
        blocks.push_back(std::move(*sound));
    } else if (!block.lifted) {
        log(Severity::error, concat("the stored block on ", quote(block.value), " is damaged and cannot be enforced: ",
                                    sound.problem().detail, "; lift it, and add it again"));
    }
}

}  // namespace

void BlockFetcher::fetch() {
    const std::lock_guard lock(fetching_);
    // In this order: a reset is noted before it raises the version.
    const Position version = freshness_.access_version();
    const BlockEdition wanted{freshness_.reset_at(), version};
    const std::optional<BlockEdition> held = saved_.lacks_blocks() ? std::nullopt : freshness_.block_edition();
    if (held && held->reset_at == wanted.reset_at && freshness_.blocks_checked() >= version) {
        return;
    }
    const BlockNews news = read(held, wanted);
    // A node that starts must not take a quota for unused, so its first visitors wait for these too.
    if (!news.after) {
        saved_.save_quota_uses(origin_.changes({.quota_uses = true}).quota_uses);
    }
    if (!news.after || !news.blocks.empty()) {
        saved_.save_blocks(news);
        freshness_.note_block_edition(wanted);
    }
    freshness_.note_blocks_checked(version);
}

BlockNews BlockFetcher::read(const std::optional<BlockEdition>& held, BlockEdition wanted) const {
    BlockNews news{wanted};
    BlockCursor cursor;
    if (held && held->reset_at == wanted.reset_at) {
        news.after = held->position;
        cursor = {held->position, std::numeric_limits<std::int64_t>::max()};
    }
    for (bool more = true; more;) {
        if (threads_.stopping()) {
            throw OriginUnreachable("the worker is stopping");
        }
        const Changes changes = origin_.changes({.blocks_after = cursor});
        for (const Block& block : changes.blocks.blocks) {
            add_if_sound(block, news.blocks);
        }
        cursor = changes.blocks.end;
        more = changes.has_more;
    }
    return news;
}

}  // namespace shortlink
