#include "store/tables/accounts/usage_table.hpp"

#include "store/sql/row_inserter.hpp"
#include "store/tables/accounts/quota_table.hpp"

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
            additions.push_back({usage_id(place.first, quota.period), Meter::redirects,
                                 end_of(quota.period, place.second), count, *quota.redirects});
        }
    }
    add_usage(db, additions);
}

void add_usage(Connection& db, std::span<const Usage> additions) {
    RowInserter rows(db, "INSERT INTO shortlink_usage (key_id, meter, period_end, used, allowed)",
                     db.dialect().on_conflict("key_id, meter, period_end", "used = used + {new:used}"));
    for (const Usage& usage : additions) {
        rows.add(usage.id, static_cast<int>(usage.meter), usage.period_end, usage.used, usage.allowed);
    }
    rows.finish();
}

QuotaBalance load_balance(Connection& db, std::int64_t holder, const Quota& quota, Time now) {
    QuotaBalance balance{quota};
    if (!quota.is_set()) {
        return balance;
    }
    for (Row& row :
         db.query(Sql("SELECT meter, used FROM shortlink_usage WHERE key_id = ? AND meter IN (?, ?) AND period_end = ?",
                      usage_id(holder, quota.period), static_cast<int>(Meter::creates),
                      static_cast<int>(Meter::redirects), end_of(quota.period, now)))) {
        const auto meter = static_cast<Meter>(row.integer());
        (meter == Meter::creates ? balance.creates : balance.redirects) = row.integer();
    }
    return balance;
}

QuotaUses load_quota_uses(Connection& db, Time now) {
    QuotaUses uses;
    for (Row& row : db.query(Sql("SELECT key_id, period_end, used, allowed FROM shortlink_usage"
                                 " WHERE period_end > ? AND meter = ? ORDER BY period_end",
                                 now, static_cast<int>(Meter::redirects)))) {
        const std::int64_t key_id = row.integer();
        uses.emplace(key_id, QuotaUse{row.time(), row.integer(), row.integer()});
    }
    return uses;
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
