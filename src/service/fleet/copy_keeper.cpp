#include "service/fleet/copy_keeper.hpp"

#include <algorithm>
#include <filesystem>

#include "cache/condition_table.hpp"
#include "core/base/crypto.hpp"
#include "core/link/record.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::size_t links_in_scan_page = 10'000;
constexpr std::chrono::milliseconds keeper_pause{100};
constexpr std::chrono::seconds keeper_rest{1};
constexpr std::chrono::seconds time_to_retire{2};

// How long each kind of writer waits for another. A takedown must not wait long, and the keeper makes up for it.
constexpr std::chrono::milliseconds follower_patience{50};
constexpr std::chrono::seconds keeper_patience{1};
constexpr std::chrono::seconds start_patience{10};

CopyMode copy_mode_of(const Settings& settings) {
    const CopySettings& copy = settings.copy;
    if (!settings.has_origin()) {
        return CopyMode::off;
    }
    if (copy.is_on.value_or(settings.origin || (copy.is_tried && settings.store.mysql))) {
        return CopyMode::records;
    }
    return copy.is_tried || copy.has_path_codes ? CopyMode::keys : CopyMode::off;
}

std::string copy_folder(const Settings& settings, CopyMode mode) {
    return concat(settings.state_path, mode == CopyMode::records ? "/copy-" : "/keys-", copy_format, "-", record_format,
                  "-", to_hex(digest({settings.store.name()})).substr(0, 8));
}

CopyEntry entry_of(const ListedLink& link) {
    Record record;
    if (link.presence != Presence::found || !decode_record(link.record, record)) {
        return {link.presence == Presence::absent ? EntryKind::gone : EntryKind::listed, link.key};
    }
    return {record.state == LinkState::deleted ? EntryKind::deleted : EntryKind::link, link.key, link.record};
}

void list_created_links(CopyWriter& writer, const LogEntry& entry) {
    for (const Change& change : entry.changes) {
        if (change.is_creation() && writer.find(change.key).kind() == EntryKind::gone) {
            writer.put({EntryKind::listed, change.key});
        }
    }
}

bool has_reset_after(const LogPage& page, Position cursor) {
    return page.has_gap || std::ranges::any_of(page.entries, [&](const LogEntry& entry) {
               return entry.position > cursor && entry.has_reset();
           });
}

// What the log has brought is newer than the page, or will be brought again.
void put_scanned_links(CopyWriter& writer, const std::vector<ListedLink>& links) {
    for (const ListedLink& link : links) {
        const EntryPlace held = writer.find(link.key);
        if (held.size == 0 || (held.kind() == EntryKind::listed && link.presence == Presence::found)) {
            writer.put(entry_of(link));
        }
    }
}

}  // namespace

CopyKeeper::CopyKeeper(const Settings& settings, Zone& zone, Threads& threads, Origin& origin)
    : settings_(settings),
      mode_(copy_mode_of(settings)),
      freshness_(zone.freshness()),
      conditions_(zone.conditions()),
      threads_(threads),
      origin_(origin),
      copy_({copy_folder(settings, mode_), settings.copy.max_size.value_or(largest_copy),
             settings.copy.ignores_case || settings.copy.has_path_codes}) {}

void CopyKeeper::start() {
    remove_unused_folders();
    // The workers that a reload replaces may make them again before they retire. Any worker may lead by then.
    threads_.start("sl-copy-remove", [this] {
        if (threads_.sleep_for(time_to_retire) && freshness_.lead().is_mine()) {
            remove_unused_folders();
        }
    });
    if (mode_ == CopyMode::off) {
        conditions_.clear(Condition::copy_failing);
        return;
    }
    if (const std::shared_ptr<CopyFiles> files = copy_.files(); !files || !copy_.is_ready(*files)) {
        write(start_patience, [](CopyWriter& /*writer*/) {});
    }
    threads_.repeat("sl-copy", keeper_pause, [this] { return step(); });
}

// A copy that is not kept up would hold links that were taken down since.
void CopyKeeper::remove_unused_folders() const {
    for (const CopyMode unused : {CopyMode::keys, CopyMode::records}) {
        if (std::error_code ignored; unused != mode_) {
            std::filesystem::remove_all(copy_folder(settings_, unused), ignored);
        }
    }
}

CopyStatus CopyKeeper::status() {
    const std::shared_ptr<CopyFiles> files = mode_ == CopyMode::records ? copy_.files() : nullptr;
    if (!files) {
        return {.is_on = mode_ == CopyMode::records};
    }
    const CopyIndex::Head& head = files->head();
    const Position applied = freshness_.cursor();
    const bool counts = head.store_id == freshness_.store_id() && head.cursor >= freshness_.reset_at();
    return {.is_on = true,
            .links = head.links,
            .bytes = files->size(),
            .is_complete = counts && head.extent == CopyExtent::complete,
            .is_full = head.extent == CopyExtent::full,
            .is_behind = head.cursor < applied,
            .can_serve = counts && head.links > 0};
}

Position CopyKeeper::resume_at(const LogPage& joined) {
    follow(joined.end, joined);
    const std::shared_ptr<CopyFiles> held = files();
    return held && held->head().store_id == joined.store_id ? held->head().cursor.load() : joined.end;
}

void CopyKeeper::follow(Position after, const LogPage& page) {
    const std::shared_ptr<CopyFiles> held = files();
    if (held && (page.end > after || has_reset_after(page, held->head().cursor))) {
        write_page(after, page, follower_patience);
    }
}

void CopyKeeper::note_commit(const LogEntry& entry) {
    if (mode_ == CopyMode::off || std::ranges::none_of(entry.changes, &Change::is_creation)) {
        return;
    }
    write(keeper_patience, [&](CopyWriter& writer) {
        if (entry.position > writer.progress.cursor) {
            list_created_links(writer, entry);
            writer.commit();
        }
    });
}

bool CopyKeeper::step() {
    // Every worker lets go of files that were replaced, and keeps the new index open.
    const std::shared_ptr<CopyFiles> files = copy_.files();
    copy_.close_replaced_files();
    // While the origin is out of reach, even a damaged copy is better than what mending would leave of it.
    if (!freshness_.lead().is_mine() || freshness_.cursor() == 0 || freshness_.store_is_down() ||
        current_instant() < rests_until_) {
        return false;
    }
    if (!files || needs_upkeep(*files)) {
        return rest_unless([&] { return write(keeper_patience, std::bind_front(&CopyKeeper::look_after, this)); });
    }
    if (const Position applied = freshness_.cursor(); files->head().cursor < applied) {
        return rest_unless([&] { return catch_up(*files); });
    }
    return files->head().extent == CopyExtent::building && rest_unless([&] { return scan(*files); });
}

// So that what fails, or throws, is not tried ten times a second.
bool CopyKeeper::rest_unless(const std::function<bool()>& succeeds) {
    rests_until_ = current_instant() + keeper_rest;
    if (!succeeds()) {
        return false;
    }
    rests_until_ = {};
    return true;
}

bool CopyKeeper::needs_upkeep(const CopyFiles& files) const {
    const CopyIndex::Head& head = files.head();
    return !copy_.is_ready(files) || head.is_damaged || head.is_wasteful || head.store_id != freshness_.store_id() ||
           (head.extent == CopyExtent::full && current_instant() >= looked_after_at_ + keeper_rest);
}

void CopyKeeper::look_after(CopyWriter& writer) {
    looked_after_at_ = current_instant();
    if (copy_.files()->head().is_damaged) {
        writer.verify();
    }
    // In this order, since the follower sets a new store's id after its cursor.
    const std::uint64_t store_id = freshness_.store_id();
    if (writer.progress.store_id != store_id) {
        if (writer.progress.store_id != 0) {
            log(Severity::warning, "the copy is of another store, so all links are fetched again");
        }
        writer.start_over(store_id, freshness_.cursor());
    } else if (copy_.files()->head().is_wasteful) {
        writer.compact();
    } else if (writer.progress.extent == CopyExtent::full && writer.has_room_again()) {
        writer.begin_scan();
        writer.commit();
    }
}

bool CopyKeeper::catch_up(const CopyFiles& files) {
    const Position cursor = files.head().cursor;
    const LogPlace place{files.head().store_id, cursor, cursor};
    const LogPage page = origin_.changes({.log_after = place, .records = mode_ == CopyMode::records}).log;
    return write_page(cursor, page, keeper_patience) && page.end != cursor;
}

bool CopyKeeper::scan(const CopyFiles& files) {
    const std::optional<CopyProgress> before = files.progress();
    if (!before) {
        files.head().is_damaged = true;
        return true;
    }
    const std::vector<ListedLink> links =
        origin_.scan({before->scan_after, links_in_scan_page, mode_ == CopyMode::records});
    return write(keeper_patience, [&](CopyWriter& writer) {
        CopyProgress& progress = writer.progress;
        if (progress.extent != CopyExtent::building || progress.scan_id != before->scan_id ||
            progress.scan_after != before->scan_after) {
            return;
        }
        put_scanned_links(writer, links);
        progress.scan_after = links.empty() ? "" : links.back().key;
        progress.extent = links.empty() ? CopyExtent::complete : progress.extent;
        writer.commit();
        if (links.empty() && mode_ == CopyMode::records) {
            log(Severity::notice, concat("the copy is complete, with ", files.head().links.load(), " links"));
        }
    });
}

bool CopyKeeper::write(std::chrono::milliseconds patience, const std::function<void(CopyWriter&)>& work) {
    try {
        CopyWriter writer(copy_, patience);
        work(writer);
        if (writer.has_written()) {
            conditions_.clear(Condition::copy_failing);
        }
        return true;
    } catch (const CopyIsBusy&) {
        return false;
    } catch (const std::exception& error) {
        conditions_.raise(Condition::copy_failing, error.what());
        return false;
    }
}

bool CopyKeeper::write_page(Position after, const LogPage& page, std::chrono::milliseconds patience) {
    return write(patience, [&](CopyWriter& writer) {
        const Position cursor = writer.progress.cursor;
        if (writer.progress.store_id != 0 && has_reset_after(page, cursor)) {
            log(Severity::warning, concat("the copy starts over, and all links are fetched again: ",
                                          page.has_gap ? "the change log no longer has the place where it stood"
                                                       : "the store was restored or replaced"));
            writer.start_over(page.store_id, page.end);
        } else if (writer.progress.store_id == page.store_id && after <= cursor && cursor < page.end) {
            put_changes(writer, page);
            writer.progress.cursor = page.end;
            writer.commit();
        }
    });
}

void CopyKeeper::put_changes(CopyWriter& writer, const LogPage& page) const {
    for (const ListedLink& link : page.links) {
        writer.put(entry_of(link));
    }
    const bool lacks_records =
        std::ranges::find(page.links, Presence::unknown, &ListedLink::presence) != page.links.end();
    if (lacks_records && writer.progress.extent != CopyExtent::full) {
        writer.begin_scan();
    }
    if (mode_ == CopyMode::keys) {
        std::ranges::for_each(page.entries, [&](const LogEntry& entry) { list_created_links(writer, entry); });
    }
}

}  // namespace shortlink
