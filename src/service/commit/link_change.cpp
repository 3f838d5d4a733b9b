#include "service/commit/link_change.hpp"

#include <array>

#include "core/history/link_events.hpp"
#include "store/statistics/link_moves.hpp"
#include "store/tables/history/kept_links.hpp"
#include "store/tables/history/renames.hpp"
#include "store/tables/links/link_table.hpp"

namespace shortlink {
namespace {

void publish_change(Transaction& transaction, const Link& before, const Link& after, const std::string& actor,
                    std::string_view base_url) {
    transaction.announce({Change::Kind::edited, after.key()});
    if (std::optional<Event> event = link_event(before, after, actor)) {
        transaction.outbox().tell_of_change(before, after, *event, base_url);
        transaction.record(std::move(*event));
    }
}

}  // namespace

void store_link_change(Transaction& transaction, const Link& before, const Link& after, const std::string& actor,
                       std::string_view base_url) {
    update_link(transaction.db, before, after);
    record_link_change(transaction, before, after, actor, base_url);
}

void record_link_change(Transaction& transaction, const Link& before, const Link& after, const std::string& actor,
                        std::string_view base_url) {
    if (before.state != LinkState::deleted && after.state == LinkState::deleted) {
        keep_deleted_links(transaction.db, std::array{&before}, transaction.next_creation_time());
    } else if (before.state == LinkState::deleted) {
        drop_kept_links(transaction.db, std::array{before.key()});
    }
    publish_change(transaction, before, after, actor, base_url);
}

void store_link_rename(Transaction& transaction, const Link& before, const Link& after, const Link& left_behind,
                       const std::string& actor, std::string_view base_url) {
    Connection& db = transaction.db;
    StatisticsLock statistics = StatisticsLock::for_writer(db);
    statistics.rename(before, after.code);
    note_rename(db, before, after.code, statistics.time());
    rename_link(db, before, after);
    insert_bare_tombstone(db, left_behind, transaction.now());
    transaction.save_events();
    rename_link_events(db, before.key(), after.code);
    transaction.announce({Change::Kind::edited, before.key()});
    // For the filters of codes, which have not seen this one.
    transaction.announce({Change::Kind::created, after.key()});
    publish_change(transaction, before, after, actor, base_url);
}

}  // namespace shortlink
