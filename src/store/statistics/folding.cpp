#include "store/statistics/folding.hpp"

#include "clicks/summary/set_summaries.hpp"
#include "core/link/change.hpp"
#include "store/store.hpp"
#include "store/tables/clicks/label_table.hpp"
#include "store/tables/clicks/upload_table.hpp"

namespace shortlink {
namespace {

// Each node that serves the API holds the uploads in memory, at about seven times their size.
constexpr std::uint64_t most_unfolded_bytes = std::uint64_t{8} << 20U;
constexpr std::chrono::microseconds longest_unfolded = std::chrono::minutes(3);
constexpr std::chrono::microseconds quiet_before_fold = std::chrono::seconds(10);

// Positions may be ahead of the clock.
bool is_further_than(Position position, std::chrono::microseconds distance) {
    const Position now = position_at(current_precise_time());
    return std::max(now, position) - std::min(now, position) > static_cast<Position>(distance.count());
}

// The work is done when it is made, so that its transaction only writes.
class Fold {
public:
    Fold(Connection& db, const StatsHead& head) : from_(head.folded.position), to_(head.folded) {
        while (to_.position < head.uploaded.position && !clicks_.is_full()) {
            const std::vector<StoredUpload> uploads = load_uploads_after(db, to_.position);
            if (uploads.empty()) {
                to_ = static_cast<const UploadPlace&>(head.uploaded);
            }
            for (auto upload = uploads.begin(); upload != uploads.end() && !clicks_.is_full(); ++upload) {
                upload->unpack_into(clicks_);
                to_ = static_cast<const UploadPlace&>(*upload);
            }
        }
        summaries_ = summarise(clicks_, head.uploaded.secret);
    }

    // Does nothing if another fold has come first.
    void save(Connection& db) const {
        FoldHead head = lock_fold_head(db);
        if (head.position != from_) {
            return;
        }
        TreeAdditions trees;
        for (const auto& [subject, run] : summaries_.selections) {
            trees.add(subject, run);
        }
        std::vector<LinkAddition> links;
        links.reserve(summaries_.links.size());
        for (std::uint32_t link = 0; link < summaries_.links.size(); ++link) {
            links.push_back({clicks_.links().text(link), clicks_.totals(link), summaries_.links[link]});
        }
        add_link_pieces(db, std::move(links), trees);
        trees.save(db);
        save_click_labels(db, summaries_.labels);
        delete_uploads_up_to(db, to_.position);
        static_cast<UploadPlace&>(head) = to_;
        save_fold_head(db, head);
    }

private:
    Position from_;
    UploadPlace to_;
    ClickSet clicks_;
    SetSummaries summaries_;
};

}  // namespace

Subject subject_of_link(std::string_view key) {
    return {std::string(space_of(key)), Subject::Kind::link, std::string(code_of(key))};
}

void add_link_pieces(Connection& db, std::vector<LinkAddition> links, TreeAdditions& trees) {
    for (LinkAddition& link : links) {
        if (link.pieces.size() >= full_inbox_size) {
            trees.add(subject_of_link(link.key), std::exchange(link.pieces, {}));
        }
    }
    const std::vector<std::string> full = add_to_link_stats(db, std::move(links));
    for (std::size_t place = 0; const std::string& inbox : take_link_inboxes(db, full)) {
        trees.add(subject_of_link(full[place++]), inbox);
    }
}

bool is_fold_due(Connection& db, const StatsHead& head) {
    return head.uploaded.position != head.folded.position &&
           (head.unfolded_bytes() >= most_unfolded_bytes ||
            is_further_than(head.uploaded.position, quiet_before_fold) ||
            is_further_than(oldest_upload(db).value_or(0), longest_unfolded));
}

bool fold_once(Connection& db, Position last) {
    const StatsHead head = read_stats_head(db);
    if (head.folded.position >= std::min(last, head.uploaded.position)) {
        return false;
    }
    const Fold fold(db, head);
    in_transaction(db, [&](Connection&) { fold.save(db); });
    return true;
}

void fold_all_uploads(Connection& db) {
    for (const Position last = read_stats_head(db).uploaded.position; fold_once(db, last);) {
    }
}

void fold_under_lock(Connection& db) {
    for (StatsHead head; head = read_stats_head(db), head.folded.position < head.uploaded.position;) {
        Fold(db, head).save(db);
    }
}

}  // namespace shortlink
