// There are no joins here, since Spider would make one with a request to a data server for each row.
#include "store/statistics/click_sums.hpp"

#include "core/text/text.hpp"
#include "store/tables/clicks/link_stats.hpp"
#include "store/tables/clicks/recent_clicks.hpp"

namespace shortlink {
namespace {

constexpr std::size_t links_in_one_sum = 20'000;

std::uint64_t sum_counted_clicks(Connection& db, std::string_view space, std::span<const std::string> codes) {
    std::vector<std::string> keys;
    for (const std::string& code : codes) {
        keys.push_back(link_key(space, code));
    }
    std::uint64_t sum = 0;
    for (const LinkTotals& totals : load_totals(db, keys)) {
        sum += static_cast<std::uint64_t>(totals.clicks);
    }
    return sum;
}

// The codes of a namespace that follow `after`, up to `last` or else to the end.
struct CodeStretch {
    std::string_view space;
    std::string after{};
    std::optional<std::string> last{};

    Sql condition() const {
        Sql sql("namespace = ? AND code > ?", space, after);
        return last ? sql.add(" AND code <= ?", *last) : sql;
    }

    bool holds(std::string_view key) const {
        return space_of(key) == space && code_of(key) > after && (!last || code_of(key) <= *last);
    }
};

// A deleted link has no creation time, but may still have a total.
std::uint64_t sum_stretch(Connection& db, const CodeStretch& stretch) {
    const auto select = [&](std::string_view start, std::string_view index, std::string_view condition) {
        return db.query(Sql(concat(start, index, " WHERE ", condition)).add_sql(stretch.condition()));
    };
    const Dialect& dialect = db.dialect();
    std::vector<std::string> deleted;
    for (Row& row : select("SELECT code FROM shortlink_links", dialect.use_index("shortlink_links_newest"),
                           "created_us IS NULL AND ")) {
        deleted.push_back(row.text());
    }
    const std::uint64_t of_deleted = sum_counted_clicks(db, stretch.space, deleted);
    std::uint64_t counted = 0;
    const auto read_folded = [&](Conversion /*done*/) {
        counted = select("SELECT SUM(clicks) FROM shortlink_link_stats", "", "").at(0).natural();
    };
    read_statistics(db, read_folded, [&](const ClickSet& recent) {
        for (std::uint32_t link = 0; link < recent.links().size(); ++link) {
            if (stretch.holds(recent.links().text(link))) {
                counted += static_cast<std::uint64_t>(recent.totals(link).clicks);
            }
        }
    });
    // The + keeps SQLite from going through a listing's index.
    const std::uint64_t imported = select("SELECT SUM(imported_clicks) FROM shortlink_links", dialect.use_primary_key(),
                                          "+created_us IS NOT NULL AND ")
                                       .at(0)
                                       .natural();
    return imported + counted - std::min(of_deleted, counted);
}

// Both tables are in the order of codes, so the database reads each straight through.
std::uint64_t sum_namespace(Connection& db, std::string_view space) {
    std::uint64_t sum = 0;
    for (CodeStretch stretch{space};; stretch = {space, *stretch.last}) {
        Sql last(concat("SELECT code FROM shortlink_links", db.dialect().use_primary_key(), " WHERE "));
        last.add_sql(stretch.condition()).add(" ORDER BY code LIMIT 1 OFFSET ?", links_in_one_sum - 1);
        for (Row& row : db.query(last)) {
            stretch.last = row.text();
        }
        sum += sum_stretch(db, stretch);
        if (!stretch.last) {
            return sum;
        }
    }
}

// Goes through the owner's index, so other users' links cost nothing.
std::uint64_t sum_owner(Connection& db, std::string_view space, const std::string& owner) {
    std::uint64_t sum = 0;
    std::int64_t created = 0;
    for (std::string after;;) {
        Sql sql(concat("SELECT created_us, code, imported_clicks FROM shortlink_links",
                       db.dialect().use_index("shortlink_links_owner")));
        sql.add(" WHERE namespace = ? AND owner = ? AND created_us >= ? AND (created_us > ? OR code > ?)", space, owner,
                created, created, after);
        std::vector<std::string> codes;
        for (Row& row : db.query(sql.add(" ORDER BY created_us, code LIMIT ?", links_in_one_sum))) {
            created = row.integer();
            codes.push_back(row.text());
            sum += row.natural();
        }
        sum += sum_counted_clicks(db, space, codes);
        if (codes.size() < links_in_one_sum) {
            return sum;
        }
        after = codes.back();
    }
}

}  // namespace

std::uint64_t sum_clicks(Connection& db, std::string_view space, const Owners& owners) {
    std::uint64_t sum = 0;
    for (const std::string& owner : owners.names()) {
        sum += sum_owner(db, space, owner);
    }
    return owners.are_all() ? sum_namespace(db, space) : sum;
}

}  // namespace shortlink
