#include "store/statistics/link_moves.hpp"

#include <limits>
#include <map>
#include <thread>

#include "store/statistics/breakouts.hpp"
#include "store/statistics/folding.hpp"
#include "store/store.hpp"
#include "store/tables/clicks/click_tables.hpp"
#include "store/tables/clicks/label_table.hpp"
#include "store/tables/log/store_time.hpp"

namespace shortlink {
namespace {

constexpr std::uint64_t most_bytes_folded_by_writer = std::uint64_t{1} << 20U;
// Other nodes go on redirecting by the old record until they hear of a change.
constexpr std::chrono::minutes doubt_after_change{1};

// Turns a link's pieces into changes to the selections that they were counted in.
class SelectionChanges {
public:
    // For all its pieces, or only for those of `run`.
    SelectionChanges(Connection& db, const Link& link, std::optional<std::string> run = {})
        : db_(db), link_(link), run_(std::move(run)) {}

    void drop(SharedClicks fate) { fate == SharedClicks::removed ? remove_clicks() : list_clicks_under({}); }

    void remove_clicks() {
        for_each_piece([&](Summary& piece, const std::string& labels, Time time) {
            piece.forget(Dimension::destination);
            piece.add(Dimension::link, link_.code, piece.total().clicks);
            if (labels.empty()) {
                return remove_unlabelled(piece, time);
            }
            add_campaign_cells(piece, ClickLabels::decode(labels).campaign);
            add_to_selections(piece.encode_run({.is_removal = true}), labels);
        });
        forget_unused_labels();
    }

    // Among the top links. Without a code, they count for the rest.
    void list_clicks_under(std::string_view code) {
        for_each_piece([&](const Summary& piece, const std::string& labels, Time /*time*/) {
            const auto listed_under = [&](std::string_view name, bool is_removal) {
                Summary counts = piece.counts_alone();
                if (!name.empty()) {
                    counts.add(Dimension::link, name, piece.total().clicks);
                }
                return counts.encode_run({.is_removal = is_removal});
            };
            if (piece.total().clicks > 0) {
                add_to_selections(listed_under(code, false) + listed_under(link_.code, true), labels);
            }
        });
    }

private:
    // Saves the changes as it goes, which bounds the memory that they take.
    void for_each_piece(const auto& change) {
        const auto change_run = [&](std::string_view run) {
            for_each_summary(run, [&](std::string_view bytes, const SummaryOutline& outline) {
                Summary piece;
                piece.merge(bytes);
                change(piece, labels_with(outline.labels), outline.first);
            });
            trees_.save(db_);
        };
        if (run_) {
            return change_run(*run_);
        }
        change_run(load_link_inbox(db_, link_.key()));
        read_tree(db_, subject_of_link(link_.key()), change_run);
    }

    const std::string& labels_with(std::uint64_t id) {
        const auto [labels, is_new] = labels_.try_emplace(id);
        if (is_new) {
            labels->second = load_click_labels(db_, id);
        }
        return labels->second;
    }

    // A campaign or a channel may have been this link's alone.
    void forget_unused_labels() {
        for (const auto& [id, bytes] : labels_) {
            const ClickLabels labels = ClickLabels::decode(bytes);
            const Selection narrowest{labels.owner, labels.campaign, labels.channel};
            if (!bytes.empty() && !has_clicks(db_, narrowest.subject_in(link_.space))) {
                delete_click_labels(db_, id);
            }
        }
    }

    // 1.0.0 kept no labels, so the link's present owner stands in.
    void add_to_selections(std::string_view run, const std::string& labels) {
        for (const Selection& selection :
             selections_of(labels.empty() ? ClickLabels{.owner = link_.owner} : ClickLabels::decode(labels))) {
            trees_.add(selection.subject_in(link_.space), run);
        }
    }

    void add_campaign_cells(Summary& piece, std::string_view campaign) const {
        if (campaign.empty()) {
            return;
        }
        const auto with_channel = static_cast<std::int64_t>(piece.clicks_with_value(Dimension::channel));
        piece.add(Dimension::campaign, campaign_cell(campaign, {}), piece.total().clicks - with_channel);
        for (const ValueCount& channel : piece.ranking(Dimension::channel, std::numeric_limits<std::size_t>::max())) {
            piece.add(Dimension::campaign, campaign_cell(campaign, channel.value),
                      static_cast<std::int64_t>(channel.clicks));
        }
    }

    // The link's present campaign stands in too, but only if it cannot have changed since.
    void remove_unlabelled(Summary& piece, Time time) {
        if (link_.updated_at <= std::max(time, whole_seconds(link_.created_at))) {
            add_campaign_cells(piece, link_.campaign);
        }
        add_breakouts(piece, link_.space, std::nullopt, true, trees_);
        add_breakouts(piece, link_.space, link_.owner, true, trees_);
        add_to_selections(piece.encode_run({.is_removal = true}), {});
    }

    Connection& db_;
    const Link& link_;
    std::optional<std::string> run_;
    std::map<std::uint64_t, std::string> labels_;
    TreeAdditions trees_;
};

// Most links have no statistics, and cost no statement of their own.
void drop_statistics(Connection& db, std::span<const Link> links, SharedClicks fate) {
    std::vector<std::string> keys;
    for (const Link& link : links) {
        keys.push_back(link.key());
    }
    for (const std::size_t place : places_with_link_stats(db, keys)) {
        const Subject subject = subject_of_link(keys[place]);
        if (is_large_tree(db, subject) || delete_logged_clicks(db, links[place], latest_time)) {
            throw LongStatisticsWork({links.begin(), links.end()}, fate);
        }
        SelectionChanges(db, links[place]).drop(fate);
        delete_tree(db, subject);
        delete_link_stats(db, keys[place]);
    }
}

// SQLite gives its lock to whoever asks next, so each step is followed by a pause for the other writers.
void repeat_with_pauses(const auto& step) {
    for (Instant start = current_instant(); step(); start = current_instant()) {
        std::this_thread::sleep_for((current_instant() - start) / 2);
    }
}

}  // namespace

void LongStatisticsWork::do_apart(Connection& db) const {
    fold_all_uploads(db);
    const PreciseTime now = current_precise_time();
    for (const Link& link : links_) {
        const Subject subject = subject_of_link(link.key());
        repeat_with_pauses([&] {
            if (!is_large_tree(db, subject)) {
                return false;
            }
            in_transaction(db, [&](Connection&) {
                save_fold_head(db, lock_fold_head(db));
                SelectionChanges(db, link, take_lowest_rows(db, subject)).drop(fate_);
            });
            return true;
        });
        repeat_with_pauses([&] { return delete_logged_clicks(db, link, now); });
    }
}

StatisticsLock StatisticsLock::for_writer(Connection& db) {
    if (read_stats_head(db).unfolded_bytes() > most_bytes_folded_by_writer) {
        throw LongStatisticsWork();
    }
    return {db, doubt_after_change};
}

StatisticsLock::StatisticsLock(Connection& db, std::chrono::seconds checks_for) : db_(db) {
    lock_fold_head(db);
    UploadHead uploaded = lock_upload_head(db);
    fold_under_lock(db);
    now_ = read_store_time(db);
    uploaded.doubted_until = std::max<PreciseTime>(uploaded.doubted_until, now_ + checks_for);
    save_upload_head(db, uploaded);
    save_fold_head(db, lock_fold_head(db));
}

void StatisticsLock::reset(const Link& link) {
    const std::string key = link.key();
    reset_link_totals(db_, key, now_);
    SelectionChanges(db_, link).remove_clicks();
    take_link_inboxes(db_, {&key, 1});
    delete_tree(db_, subject_of_link(key));
}

void StatisticsLock::erase(std::span<const Link> links) { drop_statistics(db_, links, SharedClicks::removed); }

void StatisticsLock::detach(std::span<const Link> links) { drop_statistics(db_, links, SharedClicks::unlisted); }

void StatisticsLock::rename(const Link& link, const std::string& new_code) {
    // A code without a link can have statistics too, as from a link that the configuration once had.
    Link earlier;
    earlier.space = link.space;
    earlier.code = new_code;
    detach({&earlier, 1});
    SelectionChanges(db_, link).list_clicks_under(new_code);
    rename_tree(db_, subject_of_link(link.key()), new_code);
    rename_link_stats(db_, link.key(), new_code);
    move_logged_clicks(db_, link, new_code, latest_time);
}

}  // namespace shortlink
