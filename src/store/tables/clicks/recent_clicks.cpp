#include "store/tables/clicks/recent_clicks.hpp"

#include <memory>
#include <mutex>

#include "store/tables/clicks/upload_table.hpp"

namespace shortlink {
namespace {

constexpr int most_statistics_reads = 30;
constexpr std::chrono::minutes recent_clicks_lifetime{1};

class RecentClicks {
public:
    struct View {
        std::uint64_t version = 0;
        Conversion conversion = Conversion::done;
    };

    View last_view() {
        const std::lock_guard lock(mutex_);
        return view_;
    }

    StatsHead read_head(Connection& db) {
        std::unique_lock lock(mutex_);
        const Position loaded = loaded_;
        lock.unlock();
        StatsHead head = read_stats_head(db);
        lock.lock();
        view_ = {head.folded.version, head.folded.conversion};
        // The second means that the store was restored.
        if (head.folded.position != folded_ || head.uploaded.position < loaded) {
            start_at(head.folded.position);
        }
        return head;
    }

    // False if the store has been folded further since `head` was read.
    bool use(Connection& db, const StatsHead& head, const std::function<void(const ClickSet&)>& add_recent) {
        std::unique_lock lock(mutex_);
        while (folded_ == head.folded.position && loaded_ < head.uploaded.position) {
            const Position after = loaded_;
            lock.unlock();
            const std::vector<StoredUpload> uploads = load_uploads_after(db, after);
            lock.lock();
            if (loaded_ == after) {
                append(uploads);
            }
        }
        if (folded_ != head.folded.position) {
            return false;
        }
        used_at_ = current_instant();
        add_recent(*clicks_);
        return true;
    }

    void forget_if_unused() {
        const std::lock_guard lock(mutex_);
        if (loaded_ != folded_ && current_instant() - used_at_ > recent_clicks_lifetime) {
            start_at(folded_);
        }
    }

private:
    void start_at(Position folded) {
        clicks_ = std::make_unique<ClickSet>();
        folded_ = loaded_ = folded;
    }

    void append(const std::vector<StoredUpload>& uploads) {
        if (uploads.empty() || uploads.front().previous != loaded_) {
            return start_at(0);
        }
        for (const StoredUpload& upload : uploads) {
            upload.unpack_into(*clicks_);
            loaded_ = upload.position;
        }
        used_at_ = current_instant();
    }

    std::mutex mutex_;  // Never held while the store is asked.
    View view_;
    std::unique_ptr<ClickSet> clicks_;  // The uploads after folded_, up to loaded_.
    Position folded_ = 0;
    Position loaded_ = 0;
    Instant used_at_;
};

// Never destroyed, since a thread that waits for a frozen store may outlast the worker's exit.
RecentClicks& recent_clicks() {
    static auto* const recent = new RecentClicks;
    return *recent;
}

}  // namespace

// Any earlier sight of the version will do, so a read usually costs one statement more than `read_folded`.
void read_statistics(Connection& db, const std::function<void(Conversion)>& read_folded,
                     const std::function<void(const ClickSet&)>& add_recent) {
    RecentClicks::View view = recent_clicks().last_view();
    for (int tries = 0; tries < most_statistics_reads; ++tries) {
        read_folded(view.conversion);
        const StatsHead head = recent_clicks().read_head(db);
        if (head.folded.version == view.version && recent_clicks().use(db, head, add_recent)) {
            return;
        }
        view = {head.folded.version, head.folded.conversion};
    }
    throw StoreError(StoreError::Kind::busy, "the statistics keep changing while they are read");
}

bool are_statistics_converted(Connection& db) {
    return recent_clicks().read_head(db).folded.conversion == Conversion::done;
}

void forget_unused_recent_clicks() { recent_clicks().forget_if_unused(); }

}  // namespace shortlink
