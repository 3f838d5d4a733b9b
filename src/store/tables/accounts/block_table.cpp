#include "store/tables/accounts/block_table.hpp"

#include "store/sql/row_inserter.hpp"

namespace shortlink {
namespace {

BlockPage select_blocks(Connection& db, const Sql& rest, BlockCursor start = {}) {
    BlockPage page{{}, start};
    for (Row& row : db.query(Sql("SELECT position, id, kind, target, reason, created_at, lifted FROM shortlink_blocks")
                                 .add_sql(rest))) {
        page.end = {row.natural(), row.integer()};
        page.blocks.push_back({static_cast<Block::Kind>(row.integer()), row.text(), row.text(), row.time(),
                               row.integer() != 0, page.end.id});
    }
    return page;
}

}  // namespace

std::map<std::int64_t, Block> load_blocks(Connection& db, std::span<const std::int64_t> ids) {
    std::map<std::int64_t, Block> blocks;
    for_each_chunk(ids, 1000, [&](std::span<const std::int64_t> chunk) {
        for (const Block& block : select_blocks(db, Sql(" WHERE lifted = 0 AND id IN ").add_list(chunk)).blocks) {
            blocks.emplace(block.id(), block);
        }
    });
    return blocks;
}

BlockPage load_block_changes(Connection& db, BlockCursor after, std::size_t limit) {
    return select_blocks(db,
                         Sql(db.dialect().use_index("shortlink_blocks_position"))
                             .add(" WHERE position >= ? AND (position > ? OR id > ?) ORDER BY position, id LIMIT ?",
                                  after.position, after.position, after.id, limit),
                         after);
}

BlockPage load_newest_blocks(Connection& db, const std::optional<BlockCursor>& before, std::size_t limit) {
    Sql rest(db.dialect().use_index("shortlink_blocks_position"));
    rest.add(" WHERE lifted = 0 AND kind IN ")
        .add_row(static_cast<int>(Block::Kind::address), static_cast<int>(Block::Kind::domain));
    if (before) {
        rest.add(" AND position <= ? AND (position < ? OR id < ?)", before->position, before->position, before->id);
    }
    return select_blocks(db, rest.add(" ORDER BY position DESC, id DESC LIMIT ?", limit));
}

void save_blocks(Connection& db, std::span<const Block> blocks, Position position) {
    RowInserter rows(
        db, "INSERT INTO shortlink_blocks (id, kind, target, reason, created_at, lifted, position)",
        db.dialect().on_conflict(
            "id",
            "kind = {new:kind}, target = {new:target}, reason = {new:reason}, created_at = {new:created_at},"
            " lifted = {new:lifted}, position = {new:position}"));
    for (const Block& block : blocks) {
        rows.add(block.id(), static_cast<int>(block.kind), block.value, or_null(block.reason), block.created_at,
                 block.lifted, position);
    }
    rows.finish();
}

}  // namespace shortlink
