#include "service/upkeep/index_keeper.hpp"

#include <algorithm>

namespace shortlink {
namespace {

constexpr std::chrono::milliseconds index_keeper_pause{250};

// While links are being written, each step is followed by a rest of this many times its length. Single creates then
// lose a fortieth of the machine at most. A bulk load leaves more to spare, and more to be caught up on.
constexpr int rest_among_creates = 39;
constexpr int rest_in_bulk_load = 2;
constexpr std::chrono::seconds longest_index_rest{5};
// A store counts as being written for this long after a commit.
constexpr std::chrono::milliseconds writing_lasts{500};
// A look at the index opens its file. While the store stands still, only damage can give the keeper work.
constexpr std::chrono::seconds tidy_index_lasts{2};

class IndexKeeper {
public:
    IndexKeeper(SearchIndex& index, Store& store, const Freshness& freshness, Threads& threads)
        : index_(index), store_(store), freshness_(freshness), threads_(threads) {}

    bool operator()() {
        if (!freshness_.lead().is_mine() || freshness_.contact() != Contact::following || !has_work()) {
            return false;
        }
        const Instant start = current_instant();
        const bool is_bulk_load = store_.run(Purpose::general, [&](Connection& db) { return index_.tend(db); });
        const Instant end = current_instant();
        if (const Position head = freshness_.head(); std::exchange(head_, head) != head) {
            written_at_ = end;
        }
        const auto took = std::chrono::duration_cast<std::chrono::milliseconds>(end - start);
        if (end - written_at_ < writing_lasts) {
            threads_.sleep_for(std::min<std::chrono::milliseconds>(
                took * (is_bulk_load ? rest_in_bulk_load : rest_among_creates), longest_index_rest));
        }
        // A short step has found little to do.
        return is_bulk_load || took > index_keeper_pause / rest_among_creates;
    }

private:
    bool has_work() {
        const Position head = freshness_.head();
        const Instant now = current_instant();
        if (head == tidy_head_ && now < tidy_until_) {
            return false;
        }
        if (index_.needs_upkeep(head)) {
            return true;
        }
        tidy_head_ = head;
        tidy_until_ = now + tidy_index_lasts;
        return false;
    }

    SearchIndex& index_;
    Store& store_;
    const Freshness& freshness_;
    Threads& threads_;
    Position head_ = 0;
    Instant written_at_{};
    Position tidy_head_ = 0;
    Instant tidy_until_{};
};

}  // namespace

void start_index_keeper(SearchIndex& index, Store& store, const Freshness& freshness, Threads& threads) {
    threads.repeat("sl-index", index_keeper_pause,
                   [keeper = std::make_shared<IndexKeeper>(index, store, freshness, threads)] { return (*keeper)(); });
}

}  // namespace shortlink
