#include "service/clicks/click_uploader.hpp"

#include <algorithm>
#include <system_error>
#include <thread>

#include "cache/condition_table.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

using namespace std::chrono_literals;

constexpr auto upload_tick = 250ms;

constexpr auto seal_renewal = 10min;

// A worker has about a second to stop.
constexpr std::uint64_t most_clicks_at_stop = 50'000;

std::uint64_t clicks_in(std::span<const SpoolFile> files) {
    std::uint64_t clicks = 0;
    for (const SpoolFile& file : files) {
        clicks += file.clicks;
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
    renew_seal();
    Progress progress = Progress::done;
    while (progress == Progress::more ? !threads_.stopping()
                                      : threads_.sleep_for(progress == Progress::failed ? 1s : upload_tick)) {
        renew_seal();
        progress = progress == Progress::more || claim_turn() ? take_turn() : Progress::done;
    }
    // The node may never start again, as when a pod is scaled away.
    last_turn_ = true;
    for (int tries = 0; tries < 50 && zone_.counters().spool().files > 0 && take_turn() == Progress::locked; ++tries) {
        std::this_thread::sleep_for(10ms);
    }
}

void ClickUploader::renew_seal() {
    const Freshness& freshness = zone_.freshness();
    if (freshness.store_is_down() || (current_instant() < renew_seal_at_ && freshness.reset_at() == renewed_for_)) {
        return;
    }
    try {
        renewed_for_ = freshness.reset_at();
        renew_seal_at_ = current_instant() + 1s;
        if (const std::string key = origin_.sealing_key(); seal_.address_to(key)) {
            renew_seal_at_ += seal_renewal;
            if (key != spool_.read_sealing_key()) {
                spool_.save_sealing_key(key);
            }
        }
    } catch (const std::exception&) {
        // The poll or the watch on the state path reports the cause.
    }
}

// True for one worker at a time. An empty spool is looked at too, for files that were put there by hand.
bool ClickUploader::claim_turn() {
    SpoolLevel& level = zone_.counters().spool();
    const bool has_work = level.files > 0 && !zone_.freshness().store_is_down();
    const Instant now = current_instant();
    Instant last = level.listed_at;
    return now - last >= (has_work ? upload_tick * 4 / 5 : 5s) && level.listed_at.compare_exchange_strong(last, now);
}

ClickUploader::Progress ClickUploader::take_turn() {
    try {
        const OpenFile lock = spool_.try_lock();
        if (!lock) {
            return Progress::locked;
        }
        const SpoolListing listing = take_stock();
        if (listing.files.empty()) {
            zone_.conditions().clear(Condition::uploads_failing);
            return Progress::done;
        }
        if (zone_.freshness().store_is_down() || (last_turn_ && clicks_in(listing.files) > most_clicks_at_stop)) {
            return Progress::done;
        }
        has_failed_ = false;
        const Progress progress = upload(listing.files);
        if (!has_failed_) {
            zone_.conditions().clear(Condition::uploads_failing);
        }
        file_limit_ = std::min(file_limit_ * 4, most_files);
        return progress;
    } catch (const std::exception& error) {
        file_limit_ = std::max<std::size_t>(file_limit_ / 4, 1);
        report(error);
        return Progress::failed;
    }
}

// Adds the difference, so a file that is written meanwhile is counted twice until the next look, and never missed.
SpoolListing ClickUploader::take_stock() {
    SpoolLevel& level = zone_.counters().spool();
    const std::uint64_t bytes = level.bytes;
    const std::uint64_t files = level.files;
    SpoolListing listing = spool_.list();
    level.bytes += listing.space - bytes;
    level.files += listing.files.size() - files;
    return listing;
}

ClickUploader::Progress ClickUploader::upload(std::span<const SpoolFile> files) {
    const std::vector<std::string> names = names_of_files(files);
    std::string entries;
    const auto read_entries = [&](std::size_t i) {
        return read(files[i], entries) ? std::optional<std::string_view>(entries) : std::nullopt;
    };
    const auto is_called_off = [&] { return threads_.stopping() && !last_turn_; };
    const std::vector<FileFate> fates = origin_.upload({names, read_entries, is_called_off, file_limit_, removed_});

    const auto has = [&](FileFate fate) { return std::find(fates.begin(), fates.end(), fate) != fates.end(); };
    if (has(FileFate::stored)) {
        removed_.clear();
    }
    bool all_settled = true;
    for (std::size_t i = 0; i < fates.size(); ++i) {
        all_settled = settle(files[i], fates[i]) && all_settled;
    }
    // Going on at once past a file that stays could repeat the same upload without end.
    return all_settled && (fates.size() < files.size() || has(FileFate::damaged)) ? Progress::more : Progress::done;
}

// One file that cannot be opened or removed must not hold up the others.
bool ClickUploader::read(const SpoolFile& file, std::string& entries) {
    try {
        if (spool_.read(file, entries)) {
            return true;
        }
        set_aside(file);
    } catch (const std::system_error& error) {
        report(error);
    }
    return false;
}

bool ClickUploader::settle(const SpoolFile& file, FileFate fate) {
    try {
        if (fate == FileFate::stored) {
            zone_.counters().add(Counter::clicks_stored, file.clicks);
        }
        if (fate == FileFate::damaged) {
            set_aside(file);
        } else if (fate != FileFate::left) {
            remove(file);
        }
        return true;
    } catch (const std::system_error& error) {
        report(error);
        return false;
    }
}

void ClickUploader::remove(const SpoolFile& file) {
    spool_.remove(file);
    removed_.push_back(file.name);
    SpoolLevel& level = zone_.counters().spool();
    level.bytes -= file.space;
    --level.files;
}

void ClickUploader::set_aside(const SpoolFile& file) {
    const std::string path = spool_.set_aside(file);
    Counters& counters = zone_.counters();
    --counters.spool().files;
    complain_of_damage_(Severity::error, concat("a spool file is damaged, and its ", file.clicks,
                                                " clicks are lost; it is kept as ", path));
    counters.add(Counter::spool_damaged_files);
    counters.add(Counter::clicks_dropped_damaged, file.clicks);
}

void ClickUploader::report(const std::exception& error) {
    has_failed_ = true;
    zone_.counters().add(Counter::upload_errors);
    zone_.conditions().raise(Condition::uploads_failing, error.what());
}

}  // namespace shortlink
