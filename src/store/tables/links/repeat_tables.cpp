#include "store/tables/links/repeat_tables.hpp"

#include <algorithm>
#include <set>

#include "store/sql/link_keys.hpp"
#include "store/sql/row_inserter.hpp"
#include "store/tables/clicks/link_counts.hpp"

namespace shortlink {
namespace {

// Calls `take` with each row's digest, and the row's other columns.
template <typename Take>
void select_by_digest(Connection& db, std::string_view select, std::span<const std::string> digests, Take take) {
    for_each_chunk(digests, 1000, [&](std::span<const std::string> chunk) {
        for (Row& row : db.query(Sql(select).add(" WHERE digest IN ").add_list(as_blobs(chunk)))) {
            take(row.text(), row);
        }
    });
}

std::set<std::string> codes_among(std::span<const HeldCode> held) {
    std::set<std::string> codes;
    for (const HeldCode& each : held) {
        codes.emplace(code_of(each.key));
    }
    return codes;
}

constexpr std::string_view select_receipts =
    "SELECT digest, request, code, reused, namespace, link_created_us FROM shortlink_idempotency";

Receipt take_receipt(Row& row) { return {row.text(), row.text(), row.integer() != 0, row.text(), row.precise_time()}; }

}  // namespace

ReusableCodes load_reusable_codes(Connection& db, std::span<const std::string> digests) {
    ReusableCodes codes;
    select_by_digest(db, "SELECT digest, code FROM shortlink_reuse", digests,
                     [&](const std::string& key, Row& row) { codes[key] = row.text(); });
    return codes;
}

void save_reusable_codes(Connection& db, const ReusableCodes& codes) {
    RowInserter rows(db, "INSERT INTO shortlink_reuse (digest, code)",
                     db.dialect().on_conflict("digest", "code = {new:code}"));
    for (const auto& [key, code] : codes) {
        rows.add(Blob{key}, code);
    }
    rows.finish();
}

ReusableCodes find_reusable_codes(Connection& db, std::span<const HeldCode> codes) {
    ReusableCodes found;
    for_each_chunk(codes, keys_in_one_condition, [&](std::span<const HeldCode> chunk) {
        Sql sql("SELECT digest, code FROM shortlink_reuse WHERE code IN ");
        for (Row& row : db.query(sql.add_list(codes_among(chunk)))) {
            const std::string digest = row.text();
            found[digest] = row.text();
        }
    });
    return found;
}

void drop_reusable_codes(Connection& db, const ReusableCodes& codes) {
    for (const auto& [digest, code] : codes) {
        db.execute(Sql("DELETE FROM shortlink_reuse WHERE digest = ? AND code = ?", Blob{digest}, code));
    }
}

LinksByKey load_links_named_in(Connection& db, const ReusableCodes& codes) {
    std::set<std::string> keys;
    for (const std::string& space : list_namespaces(db)) {
        for (const auto& [digest, code] : codes) {
            keys.insert(link_key(space, code));
        }
    }
    return load_links(db, std::vector(keys.begin(), keys.end()));
}

Receipts load_receipts(Connection& db, std::span<const std::string> digests) {
    Receipts receipts;
    select_by_digest(db, select_receipts, digests,
                     [&](const std::string& key, Row& row) { receipts[key] = take_receipt(row); });
    return receipts;
}

void save_receipts(Connection& db, const Receipts& receipts, Time now) {
    RowInserter rows(
        db,
        "INSERT INTO shortlink_idempotency (digest, request, code, reused, created_at, namespace, link_created_us)");
    for (const auto& [key, receipt] : receipts) {
        rows.add(Blob{key}, Blob{receipt.request}, receipt.code, receipt.reused, now, or_null(receipt.space),
                 receipt.link_created_at);
    }
    rows.finish();
}

void forget_receipts(Connection& db, std::span<const HeldCode> codes) {
    for_each_chunk(codes, keys_in_one_condition, [&](std::span<const HeldCode> chunk) {
        std::vector<std::string> digests;
        for (Row& row : db.query(Sql(select_receipts).add(" WHERE code IN ").add_list(codes_among(chunk)))) {
            std::string digest = row.text();
            const Receipt receipt = take_receipt(row);
            const auto is_named = [&](const HeldCode& held) {
                return code_of(held.key) == receipt.code && receipt.is_for(held.link_created_at) &&
                       (receipt.space.empty() || receipt.space == space_of(held.key));
            };
            if (std::ranges::any_of(chunk, is_named)) {
                digests.push_back(std::move(digest));
            }
        }
        for_each_chunk(
            std::span<const std::string>(digests), keys_in_one_condition, [&](std::span<const std::string> some) {
                db.execute(Sql("DELETE FROM shortlink_idempotency WHERE digest IN ").add_list(as_blobs(some)));
            });
    });
}

bool prune_receipts(Connection& db, Time before, std::size_t limit) {
    std::vector<std::string> digests;
    for (Row& row :
         db.query(Sql("SELECT digest FROM shortlink_idempotency WHERE created_at < ? LIMIT ?", before, limit))) {
        digests.push_back(row.text());
    }
    if (!digests.empty()) {
        db.execute(Sql("DELETE FROM shortlink_idempotency WHERE created_at < ? AND digest IN ", before)
                       .add_list(as_blobs(digests)));
    }
    return digests.size() == limit;
}

}  // namespace shortlink
