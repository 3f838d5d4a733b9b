// The second tier: the node's copy on disk, and its filter. Event loop only.
//
// The loop itself reads what the kernel has in memory, and leaves to a thread what would wait for the disk.
#pragma once

#include <memory>
#include <optional>

#include "service/fleet/copy_keeper.hpp"
#include "service/resolve/lookup_batcher.hpp"
#include "service/resolve/memory_tier.hpp"

namespace shortlink {

struct CopyQuery {
    bool ignores_case = false;
    bool bypasses_memory = false;
    bool is_trying = false;  // For shortlink_try, which does not wait for the log to vouch for the copy.
};

class CopyTier {
public:
    CopyTier(Zone& zone, EventLoop& loop, Threads& threads, CopyKeeper& keeper, MemoryTier& memory);

    void start();
    void stop();

    // True if the link_key() reaches no link, as far as the node has read the log. False where the node cannot tell.
    // Takes no lock and makes no system call.
    bool rules_out(std::string_view key, bool ignores_case) {
        const CopyFiles* files = whole_files();
        return files != nullptr && place_of(*files, key, ignores_case).kind() == EntryKind::gone;
    }

    // How long shortlink_try may wait for a key that is not ruled out. Empty where the usual wait is worth it.
    std::optional<std::chrono::milliseconds> patience(std::string_view key, bool ignores_case);

    // The link, if it can be had at once and may be served. The record is valid until the next call.
    std::optional<Answer> find(HashedKey key, CopyQuery query, Instant now);

    // False if the copy lacks the link. Otherwise `lookup.on_read` is called once, later.
    bool ask(Lookup& lookup);
    // The key by whose floor to judge what was read for `asked`.
    HashedKey judged_key(HashedKey asked, std::string_view record) const;

private:
    // Null where there are none.
    const CopyFiles* current_files() {
        if (!files_ || files_->head().is_replaced) {
            renew_files();
        }
        return files_.get();
    }
    const CopyFiles* whole_files() {
        const CopyFiles* files = current_files();
        return files != nullptr && is_whole(*files) ? files : nullptr;
    }
    void renew_files();

    static EntryPlace place_of(const CopyFiles& files, std::string_view key, bool ignores_case) {
        return ignores_case ? files.index->find_spelling(key) : files.index->find(key);
    }

    // The rest is for the lane's threads too.

    // Whether the copy knows of every link that the node knows of.
    bool is_whole(const CopyFiles& files) const {
        const CopyIndex::Head& head = files.head();
        // The follower moves the copy's cursor first.
        const Position least = std::max(freshness_.cursor(), freshness_.reset_at());
        return head.cursor >= least && head.extent == CopyExtent::complete && head.store_id == freshness_.store_id() &&
               !head.is_replaced;
    }
    EntryPlace record_place(const CopyFiles& files, std::string_view key, bool ignores_case) const;
    // Leaves `read` unknown where the copy has no record.
    void read(const CopyFiles& files, std::string_view key, bool ignores_case, DiskWait wait, LinkRead& read) const;
    std::vector<LinkRead> read_batch(const LinkBatch& batch);

    Zone& zone_;
    const Freshness& freshness_;
    EventLoop& loop_;
    CopyKeeper& keeper_;
    MemoryTier& memory_;
    std::shared_ptr<CopyFiles> files_;
    Instant renewed_at_;
    std::unique_ptr<Timer> timer_;
    LinkRead last_read_;
    Lane lane_;
    LookupBatcher batcher_;
};

}  // namespace shortlink
