#include "store/state/state_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "core/base/crypto.hpp"
#include "core/base/open_file.hpp"
#include "core/base/store_clock.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "store/store.hpp"

namespace shortlink {
namespace {

// Raise it with any change to the tables.
constexpr int state_format = 2;
// Redis's values from before the oldest of these are not used after a restart.
constexpr std::size_t most_edits = 100'000;
constexpr std::chrono::seconds lock_timeout{2};

// A node that is pointed at another database starts with no memory. One that is given other addresses keeps it.
std::string state_file_path(const Settings& settings) {
    const std::string& store = settings.store.name();
    return concat(settings.state_path, "/node-", state_format, "-", to_hex(digest({store})).substr(0, 8), ".state");
}

}  // namespace

StateFile::StateFile(const Settings& settings) : path_(state_file_path(settings)) {}

LogKnowledge StateFile::recall_log() {
    LogKnowledge known;
    read([&](Connection& db, const StateFacts& facts) {
        known = {facts.store_id, facts.head, facts.reset_at, facts.contact, load_known_edits(db), facts.skew};
    });
    return known;
}

void StateFile::save_log(const LogNews& news) {
    Position reset_at = 0;
    bool has_edits = false;
    for (const LogEntry& entry : news.entries) {
        for (const Change& change : entry.changes) {
            reset_at = change.kind == Change::Kind::reset ? std::max(reset_at, entry.position) : reset_at;
            has_edits = has_edits || !change.is_creation();
        }
    }
    update(has_edits || news.joins ? Stakes::knowledge : Stakes::none, news.flush && has_edits ? Flush::yes : Flush::no,
           [&](Connection& db, StateFacts& facts) {
               // A file that has missed edits says to trust nothing from before now.
               if (std::exchange(may_lack_edits_, false) || (facts.store_id == 0 && !news.joins)) {
                   reset_at = std::max(reset_at, news.head);
               }
               if (news.head >= facts.head) {
                   facts.store_id = news.store_id;
                   facts.head = news.head;
               }
               if (news.contact) {
                   facts.contact = *news.contact;
                   facts.skew = clock_skew();
               }
               edits_until_pruning_ -= static_cast<std::int64_t>(save_known_edits(db, news.entries));
               if (edits_until_pruning_ < 0) {
                   edits_until_pruning_ = most_edits / 10;
                   reset_at = std::max(reset_at, prune_known_edits(db, most_edits));
               }
               facts.reset_at = std::max(facts.reset_at, reset_at);
           });
}

std::optional<BlockNews> StateFile::recall_blocks(const std::optional<BlockEdition>& held) {
    std::optional<BlockNews> news;
    read([&](Connection& db, const StateFacts& facts) {
        if (facts.blocks) {
            const bool follows_on = held && held->reset_at == facts.blocks->reset_at;
            const std::optional<Position> after = follows_on ? std::optional(held->position) : std::nullopt;
            news = {*facts.blocks, after, load_known_blocks(db, after.value_or(0))};
        }
    });
    return news;
}

void StateFile::save_blocks(const BlockNews& news) {
    update(Stakes::knowledge, Flush::yes, [&](Connection& db, StateFacts& facts) {
        if (facts.blocks > news.edition) {
            // Another worker has been quicker.
            return;
        }
        if (!news.after) {
            clear_known_blocks(db);
        } else if (facts.blocks < BlockEdition{news.edition.reset_at, *news.after}) {
            facts.blocks.reset();
            return;
        }
        save_known_blocks(db, news.blocks, news.edition.position);
        facts.blocks = news.edition;
    });
}

QuotaUses StateFile::recall_quota_uses() {
    QuotaUses uses;
    read([&](Connection& db, const StateFacts& /*facts*/) { uses = load_known_quota_uses(db); });
    return uses;
}

void StateFile::save_quota_uses(const QuotaUses& uses) {
    if (!uses.empty()) {
        update(Stakes::none, Flush::no,
               [&](Connection& db, StateFacts& /*facts*/) { save_known_quota_uses(db, uses); });
    }
}

std::string StateFile::recall_server() {
    std::string address;
    read([&](Connection& /*db*/, const StateFacts& facts) { address = facts.server; });
    return address;
}

void StateFile::save_server(const std::string& address) {
    update(Stakes::none, Flush::yes, [&](Connection& /*db*/, StateFacts& facts) { facts.server = address; });
}

void StateFile::read(const std::function<void(Connection&, const StateFacts&)>& work) {
    with_file(Stakes::none, [&](Connection& db) {
        // One snapshot, which keeps no writer waiting.
        db.execute(Sql("BEGIN"));
        work(db, load_state_facts(db));
        db.execute(Sql("COMMIT"));
    });
}

void StateFile::update(Stakes stakes, Flush flush, const std::function<void(Connection&, StateFacts&)>& work) {
    with_file(stakes, [&](Connection& db) {
        if (std::exchange(flush_, flush) != flush) {
            db.execute(Sql(flush == Flush::yes ? "PRAGMA synchronous=FULL" : "PRAGMA synchronous=NORMAL"));
        }
        in_transaction(db, [&](Connection&) {
            StateFacts facts = load_state_facts(db);
            if (std::exchange(may_lack_blocks_, false)) {
                facts.blocks.reset();
            }
            work(db, facts);
            save_state_facts(db, facts);
            lacks_blocks_ = !facts.blocks;
        });
    });
}

void StateFile::with_file(Stakes stakes, const std::function<void(Connection&)>& work) {
    const std::lock_guard lock(mutex_);
    for (bool is_first_try = true;; is_first_try = false) {
        try {
            if (!db_) {
                open();
            }
            return work(*db_);
        } catch (const std::exception& error) {
            db_.reset();
            const bool was_deleted = file_->is_lost();
            if (was_deleted || stakes == Stakes::knowledge) {
                may_lack_blocks_ = may_lack_edits_ = true;
            }
            if (was_deleted && is_first_try) {
                continue;
            }
            complain_(Severity::error,
                      concat("this node cannot save what it knows for after a restart: ", error.what()));
            lacks_blocks_ = false;
            // The file would now pass for more than it is. Deleting works on a full disk too.
            if (stakes == Stakes::knowledge) {
                discard();
            }
            return;
        }
    }
}

void StateFile::open() {
    file_.emplace(path_);
    db_ = file_->connect(lock_timeout);
    flush_ = Flush::yes;
    create_state_tables(*db_);
}

bool StateFile::discard() {
    for (const std::string_view suffix : {"", "-wal", "-shm"}) {
        std::remove(concat(path_, suffix).c_str());
    }
    // A power cut must not bring it back.
    sync_folder(path_.substr(0, path_.rfind('/')));
    is_misleading_ = access(path_.c_str(), F_OK) == 0;
    return !is_misleading_;
}

}  // namespace shortlink
