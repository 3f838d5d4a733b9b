#include "service/fleet/block_follower.hpp"

#include <algorithm>

#include "core/text/text.hpp"

namespace shortlink {
namespace {

void apply_blocks(BlockList& list, const std::vector<Block>& blocks) {
    for (const Block& block : blocks) {
        list.apply(block);
    }
}

void apply_link_blocks(BlockList& list, const std::vector<Block>& blocks) {
    for (const Block& block : blocks) {
        if (block.kind != Block::Kind::address) {
            list.apply(block);
        }
    }
}

}  // namespace

BlockFollower::BlockFollower(const Settings& settings, Freshness& freshness, EventLoop& loop, Threads& threads,
                             Origin& origin, SavedState& saved, LogFollower& log, RedirectQuotas& quotas)
    : poll_interval_(settings.poll_interval),
      freshness_(freshness),
      loop_(loop),
      origin_(origin),
      saved_(saved),
      log_(log),
      quotas_(quotas),
      lane_(threads, "sl-blocks", {1, 2}) {}

void BlockFollower::start() {
    const bool node_has_read_blocks = freshness_.block_edition().has_value();
    if (std::optional<BlockNews> saved = saved_.recall_blocks({})) {
        Load load = prepare(std::move(*saved));
        load.edition = node_has_read_blocks ? load.edition : std::nullopt;
        finish_load(load);
    }
    timer_ = loop_.make_timer([this] { tick(); });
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
    const std::lock_guard lock(link_blocks_mutex_);
    return link_blocks_.blocks_url(url);
}

std::string_view BlockFollower::blocked_domain_of(std::string_view url) {
    const std::lock_guard lock(link_blocks_mutex_);
    return link_blocks_.blocked_domain_of(url);
}

bool BlockFollower::blocks_user(std::string_view name) {
    const std::lock_guard lock(link_blocks_mutex_);
    return link_blocks_.blocks_user(name);
}

// An idle worker keeps up too, or an outage would find it with an old list.
void BlockFollower::tick() {
    timer_->fire_in(poll_interval_);
    if (freshness_.store_is_down()) {
        unreachable_ = false;
        // A load may still hang, but a request that came now would not wait for it either.
        for (auto* waiting : {&served_by_this_load_, &served_by_next_load_}) {
            std::ranges::for_each(std::exchange(*waiting, {}), [](const Receiver& receiver) { receiver(true); });
        }
    } else if (freshness_.block_edition() && (unreachable_ || !is_level())) {
        begin_load();
    }
}

void BlockFollower::begin_load() {
    if (loading_) {
        return;
    }
    served_by_this_load_ = std::exchange(served_by_next_load_, {});
    loading_ = lane_.submit([this, held = edition_] {
        loop_.post([this, load = std::make_shared<Load>(try_load(held))] { finish_load(*load); });
    });
}

void BlockFollower::finish_load(Load& load) {
    if (load.whole) {
        list_ = std::move(*load.whole);
        has_list_ = true;
        quotas_.learn(load.quota_uses, current_time());
    }
    apply_blocks(list_, load.changes);
    edition_ = load.failed ? edition_ : load.edition;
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

BlockFollower::Load BlockFollower::try_load(const std::optional<BlockEdition>& held) {
    try {
        return read_changes(held);
    } catch (const std::exception& error) {
        if (!freshness_.store_is_down()) {
            complain_(Severity::error, concat("cannot load the blocks: ", error.what()));
        }
        return {.failed = true, .unreachable = dynamic_cast<const OriginUnreachable*>(&error) != nullptr};
    }
}

BlockFollower::Load BlockFollower::read_changes(const std::optional<BlockEdition>& held) {
    log_.ensure_started();
    const std::optional<BlockEdition> wanted = freshness_.block_edition();
    if (!wanted) {
        throw OriginUnreachable("the node has yet to read them");
    }
    std::optional<BlockNews> saved = saved_.recall_blocks(held);
    const bool is_saved = saved && saved->edition >= *wanted;
    QuotaUses quota_uses;
    if (!held) {
        quota_uses = is_saved ? saved_.recall_quota_uses() : origin_.changes({.quota_uses = true}).quota_uses;
    }
    Load load = prepare(is_saved ? std::move(*saved) : log_.blocks().read(held, *wanted));
    load.quota_uses = std::move(quota_uses);
    return load;
}

BlockFollower::Load BlockFollower::prepare(BlockNews news) {
    Load load{news.edition};
    if (news.after) {
        const std::lock_guard lock(link_blocks_mutex_);
        apply_link_blocks(link_blocks_, news.blocks);
        load.changes = std::move(news.blocks);
    } else {
        BlockList fresh;
        apply_link_blocks(fresh, news.blocks);
        apply_blocks(load.whole.emplace(), news.blocks);
        const std::lock_guard lock(link_blocks_mutex_);
        std::swap(link_blocks_, fresh);
    }
    return load;
}

}  // namespace shortlink
