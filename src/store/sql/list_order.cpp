#include "store/sql/list_order.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <string>
#include <utility>

#include "core/text/text.hpp"
#include "store/sql/link_keys.hpp"

namespace shortlink {
namespace {

// How many index entries one statement may fetch for each that is wanted, where that spares a statement for each owner.
constexpr std::size_t entries_fetched_for_each = 16;

std::vector<ListCursor> read_places(Connection& db, const Sql& rest) {
    std::vector<ListCursor> places;
    for (Row& row : db.query(Sql("SELECT created_us, code").add_sql(rest))) {
        places.push_back({row.precise_time(), row.text()});
    }
    return places;
}

// Merges the indexes of several owners. It finds each owner's first link, and reads the owners in that order, until
// what the others can still add is little enough for one statement.
class OwnerMerge {
public:
    OwnerMerge(Connection& db, const LinkFilter& filter, const std::optional<ListCursor>& after, std::size_t count)
        : db_(db), filter_(filter), after_(after), count_(count) {}

    std::vector<ListCursor> run() {
        read_heads();
        for (std::size_t turn = 1; !heads_.empty(); ++turn) {
            const std::vector<ListCursor> own =
                first_in(db_, filter_, entries_of({heads_.front().owner}, bound_), count_);
            heads_.erase(heads_.begin());
            add(own);
            if (turn == 1) {
                try_rest_at_same_pace();
            }
            // A try that fails costs as much as a few owners, so there are ever fewer.
            if (!heads_.empty() && std::has_single_bit(turn)) {
                try_rest(bound_, 0);
            }
        }
        return std::move(found_);
    }

private:
    struct Head {
        std::string owner;
        PreciseTime time;
    };

    bool precedes(PreciseTime a, PreciseTime b) const { return filter_.oldest_first ? a < b : a > b; }

    // MySQL answers each subquery with one step in the index. With GROUP BY it would read all entries whenever its
    // statistics are out of date.
    void read_heads() {
        const std::string first = concat(filter_.oldest_first ? "(SELECT MIN" : "(SELECT MAX",
                                         "(created_us) FROM shortlink_links WHERE namespace = ? AND owner = ?");
        Sql sql;
        for (std::string_view lead = "SELECT "; const std::string& owner : filter_.owners.names()) {
            sql.add(std::exchange(lead, ",")).add(first, filter_.space, owner);
            if (after_) {
                sql.add(filter_.oldest_first ? " AND created_us >= ?" : " AND created_us <= ?", after_->created_at);
            }
            sql.add(") AS t");
        }
        Row row = std::move(db_.query(sql).at(0));
        for (const std::string& owner : filter_.owners.names()) {
            if (const std::optional<std::int64_t> time = row.optional_integer()) {
                heads_.push_back({owner, PreciseTime(std::chrono::microseconds(*time))});
            }
        }
        std::ranges::sort(heads_, [&](const Head& a, const Head& b) { return precedes(a.time, b.time); });
    }

    Sql entries_of(std::vector<std::string> owners, std::optional<PreciseTime> bound) const {
        Sql sql = owners_index(db_.dialect(), filter_, Owners(std::move(owners)), after_);
        return bound
                   ? sql.add(filter_.oldest_first ? " AND created_us BETWEEN 0 AND ?" : " AND created_us >= ?", *bound)
                   : sql.add(" AND created_us >= 0");
    }

    void add(const std::vector<ListCursor>& places) {
        found_.insert(found_.end(), places.begin(), places.end());
        std::ranges::sort(found_, [&](const ListCursor& a, const ListCursor& b) {
            return a.created_at != b.created_at ? precedes(a.created_at, b.created_at)
                                                : (filter_.oldest_first ? a.code < b.code : a.code > b.code);
        });
        found_.resize(std::min(found_.size(), count_));
        narrow();
    }

    // Each head is a link too, unless it may be the one at the cursor.
    void narrow() {
        std::vector<PreciseTime> known;
        std::ranges::transform(found_, std::back_inserter(known), &ListCursor::created_at);
        for (const Head& head : heads_) {
            if (!after_ || head.time != after_->created_at) {
                known.push_back(head.time);
            }
        }
        if (known.size() >= count_) {
            std::ranges::sort(known, [&](PreciseTime a, PreciseTime b) { return precedes(a, b); });
            bound_ = known[count_ - 1];
            std::erase_if(heads_, [&](const Head& head) { return precedes(*bound_, head.time); });
        }
    }

    // If the others make links as often as the first owner does, a few links of each are enough.
    void try_rest_at_same_pace() {
        const std::size_t depth = 2 * count_ / (heads_.size() + 1) + 2;
        if (!heads_.empty() && depth < found_.size() && (!bound_ || precedes(found_[depth].created_at, *bound_))) {
            try_rest(found_[depth].created_at, count_ - depth);
        }
    }

    // Leaves things as they are if the other owners have too few or too many entries within the bound.
    void try_rest(std::optional<PreciseTime> bound, std::size_t fewest) {
        std::vector<std::string> owners;
        std::ranges::transform(heads_, std::back_inserter(owners), &Head::owner);
        const std::size_t most = count_ * entries_fetched_for_each;
        const std::vector<ListCursor> rest =
            read_places(db_, entries_of(std::move(owners), bound).add(" LIMIT ?", most));
        if (rest.size() >= fewest && rest.size() < most) {
            heads_.clear();
            add(rest);
        }
    }

    Connection& db_;
    const LinkFilter& filter_;
    const std::optional<ListCursor>& after_;
    std::size_t count_;
    std::vector<Head> heads_;  // Of the owners that are yet to be read.
    std::vector<ListCursor> found_;
    std::optional<PreciseTime> bound_;  // No link beyond this time is among the first.
};

}  // namespace

Sql beyond(const LinkFilter& filter, const ListCursor& place) {
    const std::string_view side = filter.oldest_first ? ">" : "<";
    return Sql(concat(" AND created_us ", side, "= ? AND (created_us ", side, " ? OR code ", side, " ?)"),
               place.created_at, place.created_at, place.code);
}

std::vector<ListCursor> first_in(Connection& db, const LinkFilter& filter, const Sql& from, std::size_t count) {
    Sql sql = from;
    sql.add(filter.oldest_first ? " ORDER BY created_us, code" : " ORDER BY created_us DESC, code DESC");
    return read_places(db, sql.add(" LIMIT ?", count));
}

Sql owners_index(const Dialect& dialect, const LinkFilter& filter, const Owners& owners,
                 const std::optional<ListCursor>& after) {
    Sql sql(concat(" FROM shortlink_links", dialect.use_index("shortlink_links_owner")));
    sql.add(" WHERE namespace = ?", filter.space).add_sql(owned_by(owners));
    return after ? sql.add_sql(beyond(filter, *after)) : sql;
}

std::vector<ListCursor> first_of_owners(Connection& db, const LinkFilter& filter,
                                        const std::optional<ListCursor>& after, std::size_t count) {
    if (filter.owners.names().size() > 1 && db.dialect().sorts_whole_lists()) {
        return OwnerMerge(db, filter, after, count).run();
    }
    return first_in(db, filter, owners_index(db.dialect(), filter, filter.owners, after).add(" AND created_us >= 0"),
                    count);
}

}  // namespace shortlink
