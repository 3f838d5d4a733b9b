#include "store/usage_table.hpp"

#include "store/key_table.hpp"
#include "store/row_inserter.hpp"

namespace shortlink {

void add_redirects(Connection& db, const RedirectCounts& counts) {
    std::vector<std::int64_t> ids;
    for (const auto& [place, count] : counts) {
        if (place.first != 0 && (ids.empty() || ids.back() != place.first)) {
            ids.push_back(place.first);
        }
    }
    const std::map<std::int64_t, Quota> quotas = load_quotas(db, ids);
    std::vector<Usage> additions;
    for (const auto& [place, count] : counts) {
        const auto found = quotas.find(place.first);
        const Quota quota = found != quotas.end() ? found->second : Quota();
        if (quota.redirects) {
            additions.push_back(
                {place.first, Meter::redirects, end_of(quota.period, place.second), count, *quota.redirects});
        }
    }
    add_usage(db, additions);
}

void add_usage(Connection& db, std::span<const Usage> additions) {
    RowInserter rows(db, "INSERT INTO shortlink_usage (key_id, meter, period_end, used, allowed)",
                     db.dialect().on_conflict("key_id, meter, period_end", "used = used + {new:used}"));
    for (const Usage& usage : additions) {
        rows.add(usage.key_id, static_cast<int>(usage.meter), usage.period_end, usage.used, usage.allowed);
    }
    rows.finish();
}

std::int64_t load_usage(Connection& db, std::int64_t key_id, Meter meter, Time period_end) {
    Rows rows = db.query(Sql("SELECT used FROM shortlink_usage WHERE key_id = ? AND meter = ? AND period_end = ?",
                             key_id, static_cast<int>(meter), period_end));
    return rows.empty() ? 0 : rows[0].integer();
}

SpentQuotas load_spent_quotas(Connection& db, Time now) {
    SpentQuotas spent;
    for (Row& row : db.query(Sql("SELECT key_id, period_end FROM shortlink_usage"
                                 " WHERE period_end > ? AND meter = ? AND used >= allowed",
                                 now, static_cast<int>(Meter::redirects)))) {
        const std::int64_t key_id = row.integer();
        spent[key_id] = row.time();
    }
    return spent;
}

bool prune_usage(Connection& db, Time before, std::size_t limit) {
    Rows old = db.query(
        Sql("SELECT period_end FROM shortlink_usage WHERE period_end < ? ORDER BY period_end LIMIT ?", before, limit));
    if (!old.empty()) {
        db.execute(Sql("DELETE FROM shortlink_usage WHERE period_end <= ?", old.back().time()));
    }
    return old.size() == limit;
}

}  // namespace shortlink
