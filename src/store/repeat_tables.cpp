#include "store/repeat_tables.hpp"

#include "store/row_inserter.hpp"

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

Receipts load_receipts(Connection& db, std::span<const std::string> digests) {
    Receipts receipts;
    select_by_digest(db, "SELECT digest, request, code, reused FROM shortlink_idempotency", digests,
                     [&](const std::string& key, Row& row) {
                         receipts[key] = {row.text(), row.text(), row.integer() != 0};
                     });
    return receipts;
}

void save_receipts(Connection& db, const Receipts& receipts, Time now) {
    RowInserter rows(db, "INSERT INTO shortlink_idempotency (digest, request, code, reused, created_at)");
    for (const auto& [key, receipt] : receipts) {
        rows.add(Blob{key}, Blob{receipt.request}, receipt.code, receipt.reused, now);
    }
    rows.finish();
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
