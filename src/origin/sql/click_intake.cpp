#include "origin/sql/click_intake.hpp"

#include <algorithm>
#include <set>

#include "store/migrations/schema.hpp"
#include "store/statistics/erasure.hpp"
#include "store/statistics/folding.hpp"
#include "store/tables/accounts/usage_table.hpp"
#include "store/tables/clicks/click_tables.hpp"
#include "store/tables/clicks/upload_table.hpp"
#include "store/tables/log/store_time.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::seconds longest_reading{5};
constexpr std::size_t receipts_in_one_read = 2048;
// A receipt must outlast its file. Once that is deleted, it only guards against the deletion being undone by a crash.
constexpr std::chrono::days receipt_of_present_file{3650};
constexpr std::chrono::days receipt_of_deleted_file{2};

// Beyond this, folding has fallen behind, and clicks had better wait in the spools than in the API's memory.
constexpr std::uint64_t unfolded_bytes_that_hold_uploads = std::uint64_t{24} << 20U;

constexpr std::size_t links_always_checked = 100;
constexpr std::chrono::seconds longest_trusted_delay{10};
constexpr std::chrono::minutes doubt_after_reset{1};

// Returns the head as it is then.
StatsHead make_room_for_upload(Connection& db) {
    // The next migration would discard what is uploaded into the tables that the dump has left.
    if (!has_all_migrations(db)) {
        throw StoreError(StoreError::Kind::rejected,
                         "the database lacks a migration, as after an older dump was loaded; reload nginx");
    }
    StatsHead head = read_stats_head(db);
    while (head.unfolded_bytes() >= unfolded_bytes_that_hold_uploads && fold_once(db, head.uploaded.position)) {
        head = read_stats_head(db);
    }
    return head;
}

std::vector<std::string> link_keys_in(const ClickBatch& batch) {
    std::vector<std::string> keys;
    for (std::uint32_t link = 0; link < batch.links().size(); ++link) {
        keys.emplace_back(batch.links().text(link));
    }
    return keys;
}

}  // namespace

std::string ClickIntake::sealing_key() {
    return SealOpener(store_.run(Purpose::general, read_stats_head).uploaded.secret).public_key();
}

std::vector<FileFate> ClickIntake::take(const ClickUpload& files) {
    const std::lock_guard lock(one_at_a_time_);
    const std::uint64_t secret = store_.run(Purpose::general, make_room_for_upload).uploaded.secret;
    ClickBatch batch(agents_, secret, whole_seconds(store_.run(Purpose::general, read_store_time)));
    std::vector<FileFate> fates;
    if (!gather(files, batch, fates)) {
        std::replace(fates.begin(), fates.end(), FileFate::stored, FileFate::left);
    }
    std::vector<std::string> names;
    for (std::size_t i = 0; i < fates.size(); ++i) {
        if (fates[i] == FileFate::stored) {
            names.push_back(files.names[i]);
        }
    }
    if (!names.empty()) {
        commit(batch, names, files.deleted);
    }
    return fates;
}

bool ClickIntake::gather(const ClickUpload& files, ClickBatch& batch, std::vector<FileFate>& fates) {
    const Instant deadline = current_instant() + longest_reading;
    std::set<std::string> with_receipt;
    for (std::size_t i = 0, taken = 0; i < files.names.size(); ++i) {
        if (files.is_called_off()) {
            return false;
        }
        if (taken >= files.most_files || batch.is_full() || (taken > 0 && current_instant() > deadline)) {
            break;
        }
        if (i % receipts_in_one_read == 0) {
            const auto names = files.names.subspan(i, std::min(receipts_in_one_read, files.names.size() - i));
            with_receipt = store_.run(Purpose::general, find_stored_files, names);
        }
        if (with_receipt.contains(files.names[i])) {
            fates.push_back(FileFate::stored_earlier);
        } else if (const std::optional<std::string_view> entries = files.read(i); !entries) {
            fates.push_back(FileFate::left);
        } else if (batch.add(files.names[i], *entries)) {
            fates.push_back(FileFate::stored);
            ++taken;
        } else {
            // Part of the file is in the batch by now.
            fates.push_back(FileFate::damaged);
            return false;
        }
    }
    return true;
}

// Looking each link up would cost more than all the rest of a click's way. It is left out for a large upload of fresh
// clicks, unless a link was renamed, statistics were erased or the store was restored at about that time.
bool ClickIntake::is_in_doubt(const ClickBatch& batch, const UploadHead& head) const {
    const PreciseTime reset_at{std::chrono::microseconds(freshness_.reset_at())};
    return batch.links().size() <= links_always_checked || batch.lacks_stamps() ||
           batch.oldest_click() < std::max({current_precise_time() - longest_trusted_delay, head.doubted_until,
                                            reset_at + doubt_after_reset});
}

void ClickIntake::commit(ClickBatch& batch, std::span<const std::string> names, std::span<const std::string> deleted) {
    store_.transact(Purpose::general, [&](Connection& db) {
        insert_file_receipts(db, names, current_time() + receipt_of_present_file);
        shorten_file_receipts(db, deleted, current_time() + receipt_of_deleted_file);
        const UploadHead head = lock_upload_head(db);
        const ClickBatch::Upload upload =
            is_in_doubt(batch, head) ? batch.pack(check_links(db, link_keys_in(batch))) : batch.pack();
        insert_logged_clicks(db, upload.log);
        append_uploads(db, head, upload.parts);
        add_redirects(db, batch.usage());
    });
}

}  // namespace shortlink
