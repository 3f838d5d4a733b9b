#include "store/tables/log/node_table.hpp"

#include "core/link/change.hpp"
#include "core/text/text.hpp"
#include "store/sql/row_inserter.hpp"

namespace shortlink {
namespace {

constexpr std::string_view node_is_listed = " WHERE seen_us > COALESCE(forgotten_us, 0)";
constexpr std::chrono::minutes forgotten_node_is_kept{1};
constexpr std::chrono::days lost_node_is_kept{7};

}  // namespace

void save_nodes(Connection& db, std::span<const SeenNode> nodes) {
    // Reports may overtake each other on their way through different workers.
    const std::string changes =
        concat("name = {new:name}, version = {new:version}, applied = ", db.dialect().greatest(),
               "(applied, {new:applied}), autonomy_us = {new:autonomy_us}, spool_bytes = {new:spool_bytes},"
               " copy_links = {new:copy_links}, copy_is_complete = {new:copy_is_complete}, seen_us = {new:seen_us}");
    RowInserter rows(db,
                     "INSERT INTO shortlink_nodes (id, is_edge, name, version, applied, autonomy_us, spool_bytes,"
                     " copy_links, copy_is_complete, seen_us)",
                     db.dialect().on_conflict("id, is_edge", changes));
    for (const auto& [node, seen_at] : nodes) {
        rows.add(node.id, node.is_edge, node.name, node.version, node.applied,
                 std::chrono::microseconds(node.autonomy).count(), node.spool_bytes, node.copy_links,
                 node.copy_is_complete, seen_at);
    }
    rows.finish();
}

std::vector<SeenNode> load_nodes(Connection& db) {
    std::vector<SeenNode> nodes;
    for (Row& row : db.query(Sql("SELECT id, is_edge, name, version, applied, autonomy_us, spool_bytes, copy_links,"
                                 " copy_is_complete, seen_us FROM shortlink_nodes")
                                 .add(node_is_listed)
                                 .add(" ORDER BY name, id"))) {
        nodes.push_back(
            {{row.text(), row.integer() != 0, row.text(), row.text(), row.natural(),
              std::chrono::milliseconds(row.integer() / 1000), row.natural(), row.natural(), row.integer() != 0},
             row.precise_time()});
    }
    return nodes;
}

std::vector<std::string> find_nodes_short_of(Connection& db, Position position, PreciseTime time) {
    std::vector<std::string> names;
    for (Row& row :
         db.query(Sql("SELECT name FROM shortlink_nodes")
                      .add(node_is_listed)
                      .add(" AND applied < ? AND seen_us + autonomy_us > ? ORDER BY name", position, time))) {
        names.push_back(row.text());
    }
    return names;
}

std::set<std::string> find_edges(Connection& db, std::span<const std::string> ids) {
    std::set<std::string> found;
    for_each_chunk(ids, 1000, [&](std::span<const std::string> chunk) {
        for (Row& row : db.query(Sql("SELECT id FROM shortlink_nodes WHERE is_edge = 1 AND id IN ").add_list(chunk))) {
            found.insert(row.text());
        }
    });
    return found;
}

std::size_t count_edges(Connection& db) {
    return db.query(Sql("SELECT COUNT(*) FROM shortlink_nodes").add(node_is_listed).add(" AND is_edge = 1"))
        .at(0)
        .natural();
}

bool forget_node(Connection& db, std::string_view id, PreciseTime now) {
    return db.execute(Sql("UPDATE shortlink_nodes SET forgotten_us = ")
                          .add(db.dialect().greatest())
                          .add("(seen_us, ?)", now)
                          .add(node_is_listed)
                          .add(" AND id = ?", id)) > 0;
}

void prune_nodes(Connection& db, PreciseTime now) {
    db.execute(
        Sql("DELETE FROM shortlink_nodes WHERE seen_us + autonomy_us < ?"
            " OR (forgotten_us >= seen_us AND forgotten_us < ?)",
            PreciseTime(now - lost_node_is_kept), PreciseTime(now - forgotten_node_is_kept)));
}

Position last_position_before(Connection& db, PreciseTime time) {
    return db.query(Sql("SELECT MAX(position) FROM shortlink_changes WHERE position < ?", position_at(time)))
        .at(0)
        .natural();
}

}  // namespace shortlink
