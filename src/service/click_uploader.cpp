#include "service/click_uploader.hpp"

#include <system_error>
#include <thread>

#include "core/text.hpp"
#include "service/stored_summaries.hpp"
#include "store/click_tables.hpp"
#include "store/usage_table.hpp"

namespace shortlink {
namespace {

using namespace std::chrono_literals;

constexpr auto upload_tick = 250ms;

// Above about 6,000 clicks a second, files are left to gather, since an upload costs by the link and not by the click.
constexpr std::uint64_t busy_clicks = 16'000;
constexpr auto busy_window = 2s;
constexpr auto longest_gathering = 30s;

// A worker has about a second to stop.
constexpr std::uint64_t most_clicks_at_stop = 50'000;
constexpr auto longest_reading = 5s;

// A receipt must outlast its file. Once that is deleted, it only guards against the deletion being undone by a crash.
constexpr std::chrono::days receipt_of_present_file{3650};
constexpr std::chrono::days receipt_of_removed_file{2};

std::uint64_t clicks_in(std::span<const SpoolFile> files, PreciseTime since = {}) {
    std::uint64_t clicks = 0;
    for (const SpoolFile& file : files) {
        clicks += file.written_at >= since ? file.clicks : 0;
    }
    return clicks;
}

std::vector<std::string> names_of_files(std::span<const SpoolFile> files) {
    std::vector<std::string> names;
    for (const SpoolFile& file : files) {
        names.push_back(file.name);
    }
    return names;
}

}  // namespace

void ClickUploader::run() {
    Progress progress = Progress::done;
    while (progress == Progress::more ? !node_.threads.stopping()
                                      : node_.threads.sleep_for(progress == Progress::failed ? 1s : upload_tick)) {
        progress = progress == Progress::more || claim_turn() ? take_turn() : Progress::done;
    }
    // The node may never start again, as when a pod is scaled away.
    last_turn_ = true;
    for (int tries = 0; tries < 50 && node_.zone.counters().spool().files > 0 && take_turn() == Progress::locked;
         ++tries) {
        std::this_thread::sleep_for(10ms);
    }
}

// True for one worker at a time. An empty spool is looked at too, for files that were put there by hand.
bool ClickUploader::claim_turn() {
    SpoolLevel& level = node_.zone.counters().spool();
    const bool has_work = level.files > 0 && !node_.zone.freshness().store_is_down();
    const Instant now = current_instant();
    Instant last = level.listed_at;
    return now - last >= (has_work ? upload_tick * 4 / 5 : 5s) && level.listed_at.compare_exchange_strong(last, now);
}

ClickUploader::Progress ClickUploader::take_turn() {
    try {
        const Descriptor lock = spool_.try_lock();
        if (!lock) {
            return Progress::locked;
        }
        const SpoolListing listing = take_stock();
        if (listing.files.empty() || node_.zone.freshness().store_is_down() || should_wait(listing)) {
            return Progress::done;
        }
        const Progress progress = upload(listing.files);
        file_limit_ = std::min(file_limit_ * 4, most_files);
        return progress;
    } catch (const std::exception& error) {
        file_limit_ = std::max<std::size_t>(file_limit_ / 4, 1);
        node_.zone.counters().add(Counter::upload_errors);
        complain_(Severity::warning, concat("clicks stay in the spool for now: ", error.what()));
        return Progress::failed;
    }
}

// Adds the difference, so a file that is written meanwhile is counted twice until the next look, and never missed.
SpoolListing ClickUploader::take_stock() {
    SpoolLevel& level = node_.zone.counters().spool();
    const std::uint64_t bytes = level.bytes;
    const std::uint64_t files = level.files;
    SpoolListing listing = spool_.list();
    level.bytes += listing.space - bytes;
    level.files += listing.files.size() - files;
    return listing;
}

bool ClickUploader::should_wait(const SpoolListing& listing) const {
    const std::uint64_t clicks = clicks_in(listing.files);
    if (last_turn_) {
        return clicks > most_clicks_at_stop;
    }
    const PreciseTime now = current_precise_time();
    const auto newest_age = now - listing.files.back().written_at;
    const bool is_busy =
        newest_age > -1s && newest_age < 1300ms && clicks_in(listing.files, now - busy_window) > busy_clicks;
    return is_busy && now - listing.files.front().written_at < longest_gathering && clicks < ClickBatch::most_clicks &&
           listing.files.size() < most_files && listing.space < node_.settings.spool_size / 4;
}

ClickUploader::Progress ClickUploader::upload(std::span<const SpoolFile> files) {
    ClickBatch batch(agents_, node_.store.read(Purpose::general, load_visitor_key));
    std::vector<SpoolFile> taken;
    if (!gather(files, batch, taken)) {
        return Progress::more;
    }
    if (taken.empty()) {
        return Progress::done;
    }
    commit(batch, taken);
    node_.zone.counters().add(Counter::clicks_stored, clicks_in(taken));
    for (const SpoolFile& file : taken) {
        remove(file);
    }
    return taken.back().name == files.back().name ? Progress::done : Progress::more;
}

bool ClickUploader::gather(std::span<const SpoolFile> files, ClickBatch& batch, std::vector<SpoolFile>& taken) {
    const Instant deadline = current_instant() + longest_reading;
    std::set<std::string> stored;
    std::string entries;
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (node_.threads.stopping() && !last_turn_) {
            return false;
        }
        if (taken.size() >= file_limit_ || batch.is_full() || (!taken.empty() && current_instant() > deadline)) {
            break;
        }
        if (i % most_files == 0) {
            const auto names = names_of_files(files.subspan(i, std::min(most_files, files.size() - i)));
            stored = node_.store.read(Purpose::general, [&](Connection& db) { return find_stored_files(db, names); });
        }
        const SpoolFile& file = files[i];
        // One file that cannot be opened or removed must not hold up the others.
        try {
            if (stored.contains(file.name)) {
                remove(file);
                continue;
            }
            if (!spool_.read(file, entries)) {
                set_aside(file);
                continue;
            }
        } catch (const std::system_error& error) {
            node_.zone.counters().add(Counter::upload_errors);
            complain_(Severity::error, error.what());
            continue;
        }
        if (!batch.add(file.name, entries)) {
            set_aside(file);
            return false;
        }
        taken.push_back(file);
    }
    return true;
}

void ClickUploader::commit(ClickBatch& batch, std::span<const SpoolFile> files) {
    const BatchSummaries summaries = summarise(batch);
    const std::vector<std::string> names = names_of_files(files);
    node_.store.transact(Purpose::general, [&](Connection& db) {
        insert_file_receipts(db, names, current_time() + receipt_of_present_file);
        shorten_file_receipts(db, removed_, current_time() + receipt_of_removed_file);
        insert_logged_clicks(db, batch.log());
        save_summaries(db, summaries);
        add_redirects(db, batch.usage());
    });
    removed_.clear();
}

void ClickUploader::remove(const SpoolFile& file) {
    spool_.remove(file);
    removed_.push_back(file.name);
    SpoolLevel& level = node_.zone.counters().spool();
    level.bytes -= file.space;
    --level.files;
}

void ClickUploader::set_aside(const SpoolFile& file) {
    const std::string path = spool_.set_aside(file);
    Counters& counters = node_.zone.counters();
    --counters.spool().files;
    complain_of_damage_(Severity::error, concat("a spool file is damaged, and its ", file.clicks,
                                                " clicks are lost; it is kept as ", path));
    counters.add(Counter::spool_damaged_files);
    counters.add(Counter::clicks_dropped_damaged, file.clicks);
}

}  // namespace shortlink
