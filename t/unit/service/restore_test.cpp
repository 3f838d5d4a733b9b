#include "service/backup/restore.hpp"

#include "core/text/text.hpp"
#include "store/backup/snapshot.hpp"
#include "store/engines/sqlite_connection.hpp"
#include "store/migrations/schema.hpp"
#include "transfer/backup/backup_content.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

std::unique_ptr<Connection> new_store_in_memory() {
    std::unique_ptr<Connection> db = connect_sqlite(":memory:", {}, [] {});
    ensure_schema(*db, true);
    return db;
}

BackupHead head_with_leases(std::uint64_t last_migration, std::vector<std::string> columns = {"next_free", "name"}) {
    return {"9.0.0", {}, last_migration, 5, {{"shortlink_leases", std::move(columns)}}};
}

// "done", or the cause of the refusal. Each block has one byte of the rows.
std::string outcome_of_restore(Connection& db, const BackupHead& head, std::string_view rows) {
    BlockChain chain;
    std::string file = chain.add(BackupBlock::Kind::head, encode_backup_head(head));
    for (const char& byte : rows) {
        file += chain.add(BackupBlock::Kind::rows, {&byte, 1});
    }
    file += chain.add(BackupBlock::Kind::end, {});
    const Refusal refusal = for_each_block(reader_of(file), [&](const BackupBlock& block) {
        const Result<RestoreStage> stage = restore_block(db, block);
        return stage.ok() ? Refusal() : stage.problem();
    });
    return refusal ? refusal->detail : "done";
}

std::string first_value(Connection& db, std::string_view select) { return db.query(Sql(select)).at(0).text(); }

}  // namespace

TEST(a_backup_with_fewer_migrations_gets_the_later_ones) {
    const auto db = new_store_in_memory();
    db->execute(Sql("ALTER TABLE shortlink_links DROP COLUMN preview"));
    const std::string name(200, 'x');
    EXPECT_EQUAL(outcome_of_restore(*db, head_with_leases(8), encode_backup_row({0, {"-7", name}})), "done");
    EXPECT_EQUAL(first_value(*db, "SELECT name || next_free FROM shortlink_leases"), name + "-7");
    // Only migration 9 can have put that column back.
    EXPECT_EQUAL(first_value(*db, "SELECT COUNT(preview) FROM shortlink_links"), "0");
}

TEST(a_backup_that_does_not_fit_this_release_is_refused) {
    const auto db = new_store_in_memory();
    const auto last = static_cast<std::uint64_t>(migrations().back().number);
    const std::string row = encode_backup_row({0, {"1", "a"}});
    const auto refuses = [&](const BackupHead& head, std::string_view rows, std::string_view cause) {
        return contains(outcome_of_restore(*db, head, rows), cause);
    };
    EXPECT(refuses(head_with_leases(last + 1), row, "ngx_shortlink \"9.0.0\", and needs that release"));
    EXPECT(refuses(head_with_leases(last, {"name", "name) --"}), row, "no place for the backup's column"));
    EXPECT(refuses({"", {}, last, 5, {{"shortlink_changes", {"position"}}}}, "", "no place"));
    EXPECT(refuses(head_with_leases(last), encode_backup_row({0, {"1"}}), "a row does not fit"));
    EXPECT(refuses(head_with_leases(last), encode_backup_row({1, {"1", "a"}}), "a row does not fit"));
    EXPECT(refuses(head_with_leases(last), row + row, "the store refuses a row of shortlink_leases"));
    EXPECT(refuses(head_with_leases(last), row.substr(0, 3), "ends inside a row"));
    EXPECT_EQUAL(outcome_of_restore(*db, head_with_leases(last), row), "done");
}

TEST(no_backup_is_made_while_old_statistics_are_outside_its_tables) {
    auto db = new_store_in_memory();
    db->execute(Sql("UPDATE shortlink_fold_head SET conversion = 1"));
    EXPECT(contains(Snapshot(std::move(db)).check_is_whole().value().detail, "still being migrated"));
}

// A restore leaves a column out of a statement in which it is always NULL.
TEST(no_column_that_may_be_null_has_another_default) {
    EXPECT_EQUAL(first_value(*new_store_in_memory(),
                             "SELECT group_concat(c.name) FROM sqlite_master t, pragma_table_info(t.name) c"
                             " WHERE t.type = 'table' AND c.\"notnull\" = 0 AND c.dflt_value IS NOT NULL"),
                 "");
}

}  // namespace shortlink
