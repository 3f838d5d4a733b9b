#include "origin/sql/sql_origin.hpp"

#include "origin/sql/log_reader.hpp"
#include "store/tables/accounts/block_table.hpp"
#include "store/tables/accounts/quota_table.hpp"
#include "store/tables/accounts/usage_table.hpp"

namespace shortlink {
namespace {

constexpr std::size_t block_page = 5000;

}  // namespace

SqlOrigin::SqlOrigin(Store& store, Zone& zone, Commit commit, Identify identify)
    : store_(store),
      freshness_(zone.freshness()),
      commit_(std::move(commit)),
      identify_(std::move(identify)),
      links_(store, zone),
      clicks_(store, freshness_) {}

Changes SqlOrigin::changes(const ChangesWanted& wanted) {
    try {
        return read_changes(wanted);
    } catch (const StoreError& error) {
        if (error.broke_connection()) {
            throw OriginUnreachable(error.what());
        }
        throw;
    }
}

std::vector<ListedLink> SqlOrigin::scan(const ScanWanted& wanted) {
    return store_.run(Purpose::general, [&](Connection& db) { return lister_.scan(db, wanted); });
}

Admitted SqlOrigin::admit(const Admission& admission) {
    switch (admission.kind) {
        case Admission::Kind::password: return check_link_password(store_, identify_, admission);
        case Admission::Kind::click: return spend_click(store_, identify_, commit_, admission);
        case Admission::Kind::viewer: break;
    }
    return find_viewer(store_, identify_, admission);
}

Changes SqlOrigin::read_changes(const ChangesWanted& wanted) {
    Changes found;
    // Edges must not take the connection on which this node follows the log.
    const Purpose for_log = wanted.log_after && wanted.log_after->is_hearsay ? Purpose::lookup : Purpose::log;
    if (wanted.log_after) {
        store_.run(for_log, [&](Connection& db) {
            read_log_after(db, *wanted.log_after, found);
            if (!wanted.log_after->is_hearsay && reloads_.sees_new_links_table(db, found.log)) {
                found.log = announce_restore(db, found.log.end, found.log.store_id);
            }
        });
    }
    if (wanted.records) {
        store_.run(for_log, [&](Connection& db) {
            found.log.links.clear();
            lister_.add_records(db, found);
        });
    }
    if (wanted.edits_up_to) {
        store_.run(Purpose::log, read_edits_up_to, *wanted.edits_up_to, std::ref(found));
    }
    if (wanted.blocks_after) {
        found.blocks = store_.run(Purpose::blocks, load_block_changes, *wanted.blocks_after, block_page);
        found.has_more |= found.blocks.blocks.size() == block_page;
    }
    if (wanted.quota_uses) {
        found.quota_uses = read_quota_uses();
    }
    return found;
}

// Costs no statement while no key has such a quota.
QuotaUses SqlOrigin::read_quota_uses() {
    const std::lock_guard lock(quotas_mutex_);
    if (const Position version = freshness_.access_version(); version != quotas_checked_at_) {
        has_quotas_ = store_.run(Purpose::blocks, has_redirect_quotas);
        quotas_checked_at_ = version;
    }
    return has_quotas_ ? store_.run(Purpose::blocks, load_quota_uses, current_time()) : QuotaUses();
}

}  // namespace shortlink
