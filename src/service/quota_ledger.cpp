#include "service/quota_ledger.hpp"

#include "core/text.hpp"
#include "store/key_table.hpp"
#include "store/usage_table.hpp"

namespace shortlink {

Refusal QuotaLedger::spend_create(std::int64_t key_id) {
    if (key_id == 0) {
        return {};
    }
    Balance& balance = balance_of(key_id);
    const Quota& quota = balance.quota;
    if (quota.creates && balance.stored + balance.added >= *quota.creates) {
        return Problem{Error::too_many_requests,
                       concat("the key's quota of ", *quota.creates, " new links per ", name_of(quota.period),
                              " is used up until ", format_time(balance.period_end)),
                       {},
                       balance.period_end - transaction_.now()};
    }
    ++balance.added;
    return {};
}

void QuotaLedger::save() {
    std::vector<Usage> additions;
    for (const auto& [key_id, balance] : balances_) {
        if (balance.quota.creates && balance.added > 0) {
            additions.push_back({key_id, Meter::creates, balance.period_end, balance.added, *balance.quota.creates});
        }
    }
    add_usage(transaction_.db, additions);
}

QuotaLedger::Balance& QuotaLedger::balance_of(std::int64_t key_id) {
    const auto [entry, is_new] = balances_.try_emplace(key_id);
    Balance& balance = entry->second;
    if (is_new) {
        balance.quota = load_quotas(transaction_.db, {&key_id, 1})[key_id];
        balance.period_end = end_of(balance.quota.period, transaction_.now());
        if (balance.quota.creates) {
            balance.stored = load_usage(transaction_.db, key_id, Meter::creates, balance.period_end);
        }
    }
    return balance;
}

}  // namespace shortlink
