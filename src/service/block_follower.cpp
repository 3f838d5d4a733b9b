#include "service/block_follower.hpp"

#include "core/text.hpp"
#include "service/log_follower.hpp"

namespace shortlink {
namespace {

constexpr std::size_t block_page = 5000;

void apply_domain_blocks(BlockList& list, const std::vector<Block>& blocks) {
    for (const Block& block : blocks) {
        if (block.kind == Block::Kind::domain) {
            list.apply(block);
        }
    }
}

}  // namespace

BlockFollower::BlockFollower(Node& node)
    : node_(node), freshness_(node.zone.freshness()), lane_(node.threads, "sl-blocks", {1, 2}) {}

void BlockFollower::start() {
    timer_ = node_.loop.make_timer([this] { tick(); });
    tick();
}

void BlockFollower::stop() {
    timer_->cancel();
    lane_.close();
}

void BlockFollower::catch_up(Receiver receiver) {
    served_by_next_load_.push_back(std::move(receiver));
    begin_load();
}

bool BlockFollower::blocks_url(std::string_view url) {
    const std::lock_guard lock(domains_mutex_);
    return domains_.blocks_url(url);
}

// An idle worker keeps up too, or an outage would find it with an old list.
void BlockFollower::tick() {
    timer_->fire_in(node_.settings.poll_interval);
    if (freshness_.store_is_down()) {
        unreachable_ = false;
    } else if (!is_level()) {
        begin_load();
    }
}

void BlockFollower::begin_load() {
    if (loading_) {
        return;
    }
    served_by_this_load_ = std::exchange(served_by_next_load_, {});
    loading_ = lane_.submit(
        [this] { node_.loop.post([this, load = std::make_shared<Load>(try_load())] { finish_load(*load); }); });
}

void BlockFollower::finish_load(Load& load) {
    if (load.whole) {
        list_ = std::move(*load.whole);
    }
    for (const Block& block : load.changes) {
        list_.apply(block);
    }
    version_ = load.failed ? version_ : load.version;
    unreachable_ = load.unreachable;
    loading_ = false;
    std::vector<Receiver> served = std::exchange(served_by_this_load_, {});
    if (is_level() || unreachable_) {
        std::move(served_by_next_load_.begin(), served_by_next_load_.end(), std::back_inserter(served));
        served_by_next_load_.clear();
    } else if (!served_by_next_load_.empty()) {
        begin_load();
    }
    for (const Receiver& receiver : served) {
        receiver(!load.failed || load.unreachable);
    }
}

BlockFollower::Load BlockFollower::try_load() {
    try {
        return read_changes();
    } catch (const std::exception& error) {
        const auto* store_error = dynamic_cast<const StoreError*>(&error);
        if (!freshness_.store_is_down()) {
            complain_(Severity::error, concat("cannot load the blocks: ", error.what()));
        }
        return {.failed = true, .unreachable = store_error != nullptr && store_error->broke_connection()};
    }
}

BlockFollower::Load BlockFollower::read_changes() {
    node_.follower->ensure_started();
    // In this order: a reset is noted before it raises the version.
    Load load{freshness_.access_version()};
    const Position reset = freshness_.reset_at();
    const bool anew = loaded_since_reset_ != reset;
    BlockList all;
    BlockList domains;
    BlockCursor cursor = anew ? BlockCursor() : cursor_;
    for (bool more = true; more && !node_.threads.stopping();) {
        BlockPage page = node_.store.read(Purpose::access,
                                          [&](Connection& db) { return load_block_changes(db, cursor, block_page); });
        more = page.blocks.size() == block_page;
        cursor = page.end;
        if (anew) {
            std::for_each(page.blocks.begin(), page.blocks.end(), [&](const Block& block) { all.apply(block); });
            apply_domain_blocks(domains, page.blocks);
        } else {
            std::move(page.blocks.begin(), page.blocks.end(), std::back_inserter(load.changes));
        }
    }
    cursor_ = cursor;
    loaded_since_reset_ = reset;
    const std::lock_guard lock(domains_mutex_);
    if (anew) {
        std::swap(domains_, domains);
        load.whole = std::move(all);
    }
    apply_domain_blocks(domains_, load.changes);
    return load;
}

}  // namespace shortlink
