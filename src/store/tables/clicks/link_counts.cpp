#include "store/tables/clicks/link_counts.hpp"

#include "clicks/summary/summary_format.hpp"
#include "core/text/text.hpp"
#include "store/sql/link_keys.hpp"
#include "store/sql/row_inserter.hpp"

namespace shortlink {
namespace {

Sql select_link_counts(std::string_view columns, std::string_view space, const Owners& owners) {
    Sql sql(concat("SELECT ", columns, " FROM shortlink_link_counts WHERE namespace = ?"), space);
    return sql.add_sql(owned_by(owners));
}

}  // namespace

void LinkCounts::add(const Link& link, std::int64_t created, std::int64_t deleted) {
    auto& count = counts_[{link.space, link.owner, quarter_of(whole_seconds(link.created_at))}];
    count = {count.first + created, count.second + deleted};
}

void LinkCounts::save(Connection& db) const {
    RowInserter rows(db, "INSERT INTO shortlink_link_counts (namespace, owner, hour, created, deleted)",
                     db.dialect().on_conflict("namespace, owner, hour",
                                              "created = created + {new:created}, deleted = deleted + {new:deleted}"));
    for (const auto& [key, count] : counts_) {
        if (count.first != 0 || count.second != 0) {
            rows.add(std::get<0>(key), std::get<1>(key), std::get<2>(key), count.first, count.second);
        }
    }
    rows.finish();
}

std::uint64_t count_links(Connection& db, std::string_view space, const Owners& owners) {
    return db.query(select_link_counts("SUM(created - deleted)", space, owners)).at(0).natural();
}

std::map<std::string, std::uint64_t> count_links_of_each(Connection& db, const Owners& owners) {
    std::map<std::string, std::uint64_t> counts;
    for (const std::string& space : list_namespaces(db)) {
        for (Row& row :
             db.query(select_link_counts("owner, SUM(created - deleted)", space, owners).add(" GROUP BY owner"))) {
            std::uint64_t& count = counts[row.text()];
            count += row.natural();
        }
    }
    return counts;
}

// One step in the primary key for each, where DISTINCT would read all rows.
std::vector<std::string> list_namespaces(Connection& db) {
    std::vector<std::string> spaces;
    for (;;) {
        Rows next =
            db.query(Sql("SELECT namespace FROM shortlink_link_counts WHERE namespace > ? ORDER BY namespace LIMIT 1",
                         spaces.empty() ? std::string() : spaces.back()));
        if (next.empty()) {
            return spaces;
        }
        spaces.push_back(next.front().text());
    }
}

std::map<Time, std::uint64_t> load_links_created(Connection& db, std::string_view space, const Owners& owners,
                                                 Time from, Time to) {
    std::map<Time, std::uint64_t> quarters;
    for (Row& row : db.query(select_link_counts("hour, SUM(created)", space, owners)
                                 .add(" AND hour >= ? AND hour < ? AND created > 0 GROUP BY hour", from, to))) {
        const Time quarter = row.time();
        quarters[quarter] = row.natural();
    }
    return quarters;
}

}  // namespace shortlink
