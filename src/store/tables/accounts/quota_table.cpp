#include "store/tables/accounts/quota_table.hpp"

#include <vector>

#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::string_view key_quota_table = "shortlink_keys";
constexpr std::string_view owner_quota_table = "shortlink_owner_quotas";

}  // namespace

std::map<std::int64_t, Quota> load_quotas(Connection& db, std::span<const std::int64_t> holders) {
    std::map<std::string_view, std::vector<std::int64_t>> by_table;
    for (const std::int64_t holder : holders) {
        by_table[is_owner_quota_id(holder) ? owner_quota_table : key_quota_table].push_back(holder);
    }
    std::map<std::int64_t, Quota> quotas;
    for (const auto& [table, ids] : by_table) {
        const Sql select(
            concat("SELECT id, quota_creates, quota_redirects, quota_period FROM ", table, " WHERE id IN "));
        for_each_chunk(std::span(ids), 1000, [&](std::span<const std::int64_t> chunk) {
            for (Row& row : db.query(Sql(select).add_list(chunk))) {
                const std::int64_t id = row.integer();
                quotas[id] = take_quota(row);
            }
        });
    }
    return quotas;
}

Quota load_quota(Connection& db, std::int64_t holder) { return load_quotas(db, {&holder, 1})[holder]; }

bool has_redirect_quotas(Connection& db) {
    const auto has_any = [&](std::string_view table) {
        return !db.query(Sql(concat("SELECT id FROM ", table, " WHERE quota_redirects > 0 LIMIT 1"))).empty();
    };
    return has_any(key_quota_table) || has_any(owner_quota_table);
}

void save_owner_quota(Connection& db, std::string_view owner, const Quota& quota) {
    db.execute(Sql("DELETE FROM shortlink_owner_quotas WHERE id = ?", owner_quota_id(owner)));
    if (quota.is_set()) {
        db.execute(Sql("INSERT INTO shortlink_owner_quotas (id, quota_creates, quota_redirects, quota_period) VALUES ")
                       .add_row(owner_quota_id(owner), quota.creates, quota.redirects, static_cast<int>(quota.period)));
    }
}

Quota take_quota(Row& row) {
    return {row.optional_integer(), row.optional_integer(), static_cast<QuotaPeriod>(row.integer())};
}

}  // namespace shortlink
