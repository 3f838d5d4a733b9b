#include "service/fleet/log_follower.hpp"

#include <algorithm>

#include "cache/condition_table.hpp"
#include "core/base/store_clock.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

// Behind a poll that takes longer, reading the links themselves is quicker.
constexpr std::chrono::milliseconds catch_up_patience{250};

void log_restore(const LogPage& page) {
    if (page.was_restored) {
        log(Severity::error, "the centre's store was restored or replaced, so this edge drops all links that it holds");
    }
}

}  // namespace

LogFollower::LogFollower(const Settings& settings, Zone& zone, Threads& threads, Origin& origin, SavedState& saved,
                         CopyKeeper& copy)
    : settings_(settings),
      zone_(zone),
      threads_(threads),
      origin_(origin),
      saved_(saved),
      copy_(copy),
      freshness_(zone.freshness()),
      blocks_(freshness_, threads, origin, saved) {}

void LogFollower::start() {
    if (freshness_.store_id() == 0) {
        recall();
    }
    freshness_.lead().take_or_renew(current_instant());
    threads_.start("sl-lead", [this] { contend_for_lead(); });
    threads_.start("sl-log", [this] { poll_while_leading(); });
    if (settings_.origin && freshness_.contact() == Contact::none_yet && copy_.status().can_serve) {
        threads_.start("sl-join", [this, started = current_instant()] { await_join(started); });
    }
}

// Visitors wait for a starting node's first poll. Where the centre is silent, the copy serves them long before that
// poll times out, and the poll goes on.
void LogFollower::await_join(Instant started) {
    if (threads_.sleep_for(settings_.store.timeout / 4) && freshness_.cursor() == 0) {
        freshness_.note_poll(Contact::lost, started);
    }
}

void LogFollower::contend_for_lead() {
    while (threads_.sleep_for(Lead::renewal) && !retired_) {
        freshness_.lead().take_or_renew(current_instant());
    }
    freshness_.lead().give_up();
}

void LogFollower::poll_while_leading() {
    for (std::chrono::milliseconds pause{}; threads_.sleep_for(pause) && !retired_;) {
        if (!freshness_.lead().is_mine()) {
            pause = Lead::renewal / 2;
            continue;
        }
        for (bool more = freshness_.claim_poll(current_instant()); more && !threads_.stopping();) {
            const std::lock_guard lock(polling_);
            const Position before = freshness_.cursor();
            const Progress progress = poll(settings_.origin && freshness_.is_current(current_instant()));
            // An edge's next poll tells the centre what it has applied, and is the one that brings the next change.
            const bool has_to_report = settings_.origin && freshness_.cursor() != before && freshness_.lead().is_mine();
            more = progress == Progress::behind || progress == Progress::replaying || has_to_report;
        }
        pause = std::max(freshness_.next_poll() - current_instant(), std::chrono::milliseconds(1));
    }
}

void LogFollower::ensure_started() {
    if (freshness_.contact() == Contact::none_yet) {
        const std::lock_guard lock(polling_);
        if (freshness_.contact() == Contact::none_yet) {
            poll();
        }
    }
}

std::uint64_t LogFollower::store_id() {
    ensure_started();
    return freshness_.store_id();
}

bool LogFollower::catch_up(Instant moment) {
    // Strictly later, since a poll in the same millisecond may have begun first.
    const auto is_caught_up = [&] { return freshness_.polled_at() > moment; };
    if (is_caught_up()) {
        return true;
    }
    const std::unique_lock lock(polling_, catch_up_patience);
    return is_caught_up() || (lock && !freshness_.store_is_down() && poll() >= Progress::replaying);
}

void LogFollower::note_commit(const LogEntry& entry) {
    apply(entry);
    saved_.save_log({freshness_.store_id(), entry.position, {&entry, 1}});
    copy_.note_commit(entry);
    if (std::ranges::find(entry.changes, Change::Kind::access, &Change::kind) == entry.changes.end()) {
        return;
    }
    try {
        blocks_.fetch();
    } catch (const std::exception& error) {
        // The write is stored all the same, and the next poll fetches them.
        complain_(Severity::error, concat("cannot load the blocks: ", error.what()));
    }
}

void LogFollower::recall() {
    const LogKnowledge known = saved_.recall_log();
    if (known.store_id == 0) {
        return;
    }
    for (const LogEntry& entry : known.edits) {
        apply(entry);
    }
    freshness_.note_reset(known.reset_at);
    freshness_.note_commit(known.head);
    const std::chrono::microseconds silence = guess_store_time(known.contact, known.skew);
    // Last, since the other workers take a store's id to mean that all this is done.
    freshness_.resume(known.store_id, current_instant() - std::chrono::ceil<std::chrono::milliseconds>(silence));
}

void LogFollower::apply(const LogEntry& entry) {
    freshness_.note_commit(entry.position);
    for (const Change& change : entry.changes) {
        switch (change.kind) {
            case Change::Kind::created:
            case Change::Kind::created_alone:
            case Change::Kind::edited: apply_to_link(change, entry.position); break;
            case Change::Kind::access: freshness_.note_access_change(entry.position); break;
            case Change::Kind::reset: freshness_.note_reset(entry.position); break;
        }
    }
}

void LogFollower::apply_to_link(const Change& change, Position position) {
    const std::uint64_t hash = zone_.hash(change.key);
    const std::uint64_t folded_hash = zone_.folded_hash(change.key);
    if (change.is_creation()) {
        zone_.bloom().add(folded_hash);
    } else {
        freshness_.note_edit(hash, position);
    }
    // A record for all spellings shares its floor with the folded one, so only the edits of the others count here.
    if (change.kind == Change::Kind::created || (change.kind == Change::Kind::edited && hash != folded_hash)) {
        freshness_.note_spelling(folded_hash, position);
    }
}

LogFollower::Progress LogFollower::poll(bool may_wait) {
    const Instant started = current_instant();
    const Instant polled_before = freshness_.polled_at();
    freshness_.note_attempt(started);
    try {
        const bool behind = read_new_entries(may_wait);
        const bool replaying = !behind && replay_past_edits();
        if (!behind || !freshness_.is_current(started)) {
            freshness_.note_poll(behind ? Contact::catching_up : Contact::following, started);
        }
        zone_.conditions().clear(Condition::store_refuses);
        zone_.conditions().clear(Condition::store_down);
        // The node saves its last contact once a second.
        if (!behind && std::chrono::floor<std::chrono::seconds>(started) > polled_before) {
            saved_.save_log(
                {freshness_.store_id(), freshness_.head(), {}, current_precise_time() - (current_instant() - started)});
        }
        if (behind) {
            return Progress::behind;
        }
        return replaying ? Progress::replaying : Progress::done;
    } catch (const std::exception& error) {
        if (threads_.stopping()) {
            return Progress::failed;
        }
        freshness_.note_poll(Contact::lost, started);
        if (freshness_.store_is_down()) {
            zone_.conditions().raise(Condition::store_down, error.what());
        }
        return Progress::failed;
    }
}

Changes LogFollower::ask_for_log(const LogPlace& place, bool may_wait) {
    const ClockQuestion question;
    Changes changes =
        origin_.changes({.log_after = place, .records = copy_.mode() == CopyMode::records, .may_wait = may_wait});
    if (changes.time) {
        question.take_answer(*changes.time);
        log_clock_skew();
    }
    return changes;
}

void LogFollower::join_log() {
    const LogPlace place{.store_id = freshness_.store_id(), .newest = freshness_.head()};
    const LogPage page = ask_for_log(place, false).log;
    if (place.store_id == 0 && enrol_) {
        enrol_();
    }
    log_restore(page);
    learn(page.store_id, page.entries);
    freshness_.note_commit(page.end);
    freshness_.set_store_id(page.store_id);
    const Position cursor = copy_.resume_at(page);
    // A copy that has yet to catch up is as old as it was.
    const auto contact = cursor == page.end ? std::optional(current_precise_time()) : std::nullopt;
    saved_.save_log({.store_id = page.store_id, .head = page.end, .contact = contact, .joins = true});
    freshness_.start_at(page.end, position_at(current_precise_time()), cursor);
}

bool LogFollower::read_new_entries(bool may_wait) {
    if (freshness_.cursor() == 0) {
        join_log();
    }
    doubted_ = std::max(doubted_, freshness_.take_doubt());
    const LogPlace place{freshness_.store_id(), freshness_.cursor(), freshness_.head(),
                         doubted_ > freshness_.reset_at() ? doubted_ : 0};
    freshness_.extend_replay(place.applied);
    const Changes changes = ask_for_log(place, may_wait);
    doubted_ = 0;
    if (changes.log.has_gap) {
        log(Severity::warning, "this node fell behind the change log; it drops all cached links");
    }
    log_restore(changes.log);
    copy_.follow(place.applied, changes.log);
    learn(changes.log.store_id, changes.log.entries);
    blocks_.fetch();
    check_saved_state(place.applied);
    freshness_.advance_cursor(changes.log.end);
    if (changes.log.store_id != place.store_id) {
        freshness_.set_store_id(changes.log.store_id);
    }
    return changes.has_more;
}

// After a restart, a file that can be neither written nor deleted would bring back what was taken down since.
void LogFollower::check_saved_state(Position saved) {
    if (saved_.is_misleading()) {
        freshness_.hold_durable_cursor(saved);
    }
    if (freshness_.is_durable_cursor_held() && saved_.discard()) {
        freshness_.release_durable_cursor();
    }
}

// Redis holds records from before this node started. They count once the edits of one TTL are applied.
bool LogFollower::replay_past_edits() {
    if (!settings_.redis || replay_done_) {
        return false;
    }
    // Positions that are ahead of the clock never reach this, and then all of the log is replayed.
    const Position horizon = position_at(current_precise_time() - settings_.redis->ttl);
    const Changes changes = origin_.changes({.edits_up_to = freshness_.replayed_from()});
    learn(freshness_.store_id(), changes.past_edits.entries);
    freshness_.extend_replay(changes.past_edits.end);
    replay_done_ = !changes.has_more || changes.past_edits.end < horizon;
    if (replay_done_) {
        freshness_.end_replay();
    }
    return !replay_done_;
}

void LogFollower::learn(std::uint64_t store_id, const std::vector<LogEntry>& entries) {
    bool has_news = false;
    for (const LogEntry& entry : entries) {
        apply(entry);
        has_news = has_news || !entry.changes.empty();
    }
    if (has_news) {
        saved_.save_log({.store_id = store_id, .head = freshness_.head(), .entries = entries, .flush = true});
    }
}

}  // namespace shortlink
