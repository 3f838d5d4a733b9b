// A node's index of the links' text and labels, in a file that all its workers share. Each answer first waits for the
// index to catch up with the change log. Where that takes too long, or the file cannot be used, the store is read
// instead, so the index only ever changes how long an answer takes. Any thread but the event loop; throws StoreError.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

#include "core/base/log.hpp"
#include "core/link/listing.hpp"
#include "core/settings/settings.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

class IndexFault;
class IndexFile;

class SearchIndex {
public:
    explicit SearchIndex(const Settings& settings);

    // A page of any listing. The link that a short URL names comes first.
    LinkPage list(Connection& store, const LinkFilter& filter, const std::optional<ListCursor>& after,
                  std::size_t limit);

    // The first links that pass, for a caller that cannot wait. None where the index cannot tell at once.
    std::vector<Link> list_if_at_hand(Connection& store, const LinkFilter& filter, std::size_t limit);

    // False where that cannot be told quickly.
    bool surely_lists_more_than(Connection& store, const LinkFilter& filter, bool with_deleted, std::size_t count);

    // Hands over an outline of each link that passes, in any order: see IndexEntry::outline(). `start` is called
    // first, and again if all that was handed over must be forgotten.
    void survey(Connection& store, const LinkFilter& filter, const std::function<void()>& start,
                const std::function<void(Link&)>& take);

    // For the background. The first needs no connection.
    bool needs_upkeep(Position head);
    // One short step. True if it was part of a bulk load.
    bool tend(Connection& store);

    // For a node that keeps no index.
    void remove_files() const;

private:
    struct Opened;
    using Work = std::function<void(IndexFile&)>;

    // These two return false if the store has to answer.
    bool read_current(Connection& store, std::chrono::milliseconds patience, const Work& work);
    bool use(Connection& store, const Work& work);
    bool catch_up(Connection& store, IndexFile& file, std::chrono::milliseconds patience);
    std::shared_ptr<Opened> open(Connection& store);
    std::shared_ptr<Opened> still_open();
    void give_up(Opened& opened, const IndexFault& fault);
    void check_room() const;
    LinkPage list_matches(Connection& store, const LinkFilter& filter, const std::optional<ListCursor>& after,
                          std::size_t limit);

    const std::string folder_;
    const std::string path_;
    std::mutex mutex_;
    std::shared_ptr<Opened> opened_;
    Instant discarded_at_{};
    std::atomic<Instant> rests_until_{};
    std::timed_mutex feeding_;  // Only spares this worker's threads the same work.
};

}  // namespace shortlink
