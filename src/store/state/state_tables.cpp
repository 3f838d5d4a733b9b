#include "store/state/state_tables.hpp"

#include "core/text/text.hpp"
#include "store/sql/row_inserter.hpp"

namespace shortlink {
namespace {

// A position that read as zero would pass for "nothing has happened".
void throw_if_misread(const Row& row, std::string_view table) {
    if (row.is_misread()) {
        throw StoreError(StoreError::Kind::rejected, concat("the table ", table, " of the state file is damaged"));
    }
}

}  // namespace

void create_state_tables(Connection& db) {
    db.execute(
        Sql("CREATE TABLE IF NOT EXISTS facts (id INTEGER PRIMARY KEY, store_id INT, head INT, reset_at INT,"
            " contact_us INT, server TEXT, blocks_reset_at INT, blocks_position INT, saves INT,"
            " skew_us INT)"));
    db.execute(
        Sql("CREATE TABLE IF NOT EXISTS edits (position INT, link_key TEXT, PRIMARY KEY (position, link_key))"
            " WITHOUT ROWID"));
    db.execute(
        Sql("CREATE TABLE IF NOT EXISTS blocks (kind INT, target TEXT, lifted INT, position INT,"
            " PRIMARY KEY (kind, target)) WITHOUT ROWID"));
    db.execute(Sql("CREATE INDEX IF NOT EXISTS blocks_position ON blocks (position, lifted)"));
    db.execute(
        Sql("CREATE TABLE IF NOT EXISTS quotas (key_id INTEGER PRIMARY KEY, period_end INT, used INT, allowed INT)"));
}

StateFacts load_state_facts(Connection& db) {
    Rows rows =
        db.query(Sql("SELECT store_id, head, reset_at, contact_us, server, blocks_reset_at, blocks_position,"
                     " saves, skew_us FROM facts"));
    if (rows.empty()) {
        return {};
    }
    Row& row = rows.front();
    StateFacts facts{row.natural(), row.natural(), row.natural(), row.precise_time(), row.text()};
    if (const BlockEdition edition{row.natural(), row.natural()}; edition.position != 0) {
        facts.blocks = edition;
    }
    facts.saves = row.integer();
    facts.skew = std::chrono::microseconds(row.integer());
    throw_if_misread(row, "facts");
    return facts;
}

// The count makes each save a change. SQLite would not flush a transaction that changes nothing.
void save_state_facts(Connection& db, const StateFacts& facts) {
    const BlockEdition blocks = facts.blocks.value_or(BlockEdition());
    db.execute(Sql("REPLACE INTO facts VALUES ")
                   .add_row(1, facts.store_id, facts.head, facts.reset_at, facts.contact, facts.server, blocks.reset_at,
                            blocks.position, facts.saves + 1, facts.skew.count()));
}

std::size_t save_known_edits(Connection& db, std::span<const LogEntry> entries) {
    RowInserter rows(db, "INSERT OR IGNORE INTO edits (position, link_key)");
    std::size_t count = 0;
    for (const LogEntry& entry : entries) {
        for (const Change& change : entry.changes) {
            if (change.kind == Change::Kind::edited) {
                rows.add(entry.position, change.key);
                ++count;
            }
        }
    }
    rows.finish();
    return count;
}

std::vector<LogEntry> load_known_edits(Connection& db) {
    std::vector<LogEntry> entries;
    for (Row& row : db.query(Sql("SELECT position, link_key FROM edits"))) {
        entries.push_back({row.natural(), {{Change::Kind::edited, row.text()}}});
        throw_if_misread(row, "edits");
    }
    return entries;
}

Position prune_known_edits(Connection& db, std::size_t count) {
    Rows rows = db.query(Sql("SELECT position FROM edits ORDER BY position DESC LIMIT 1 OFFSET ?", count));
    const Position newest = rows.empty() ? 0 : rows.front().natural();
    db.execute(Sql("DELETE FROM edits WHERE position <= ?", newest));
    return newest;
}

void clear_known_blocks(Connection& db) { db.execute(Sql("DELETE FROM blocks")); }

void save_known_blocks(Connection& db, std::span<const Block> blocks, Position position) {
    RowInserter rows(db, "REPLACE INTO blocks (kind, target, lifted, position)");
    for (const Block& block : blocks) {
        rows.add(static_cast<int>(block.kind), block.value, block.lifted, position);
    }
    rows.finish();
}

std::vector<Block> load_known_blocks(Connection& db, Position after) {
    std::vector<Block> blocks;
    for (Row& row : db.query(Sql("SELECT kind, target, lifted FROM blocks WHERE position > ?", after))) {
        blocks.push_back(
            {.kind = static_cast<Block::Kind>(row.integer()), .value = row.text(), .lifted = row.integer() != 0});
        throw_if_misread(row, "blocks");
    }
    return blocks;
}

void save_known_quota_uses(Connection& db, const QuotaUses& uses) {
    RowInserter rows(db, "INSERT INTO quotas (key_id, period_end, used, allowed)",
                     " ON CONFLICT (key_id) DO UPDATE SET period_end = excluded.period_end, used = excluded.used"
                     " WHERE (excluded.period_end, excluded.used) > (period_end, used)");
    for (const auto& [key_id, use] : uses) {
        rows.add(key_id, use.period_end, use.used, use.allowed);
    }
    rows.finish();
}

QuotaUses load_known_quota_uses(Connection& db) {
    QuotaUses uses;
    for (Row& row : db.query(Sql("SELECT key_id, period_end, used, allowed FROM quotas"))) {
        const std::int64_t key_id = row.integer();
        uses[key_id] = {row.time(), row.integer(), row.integer()};
        throw_if_misread(row, "quotas");
    }
    return uses;
}

}  // namespace shortlink
