#include "store/tables/links/link_table.hpp"

#include <array>
#include <deque>

#include "core/base/crypto.hpp"
#include "core/code/letter_case.hpp"
#include "core/link/purge_rules.hpp"
#include "core/text/text.hpp"
#include "store/sql/row_inserter.hpp"
#include "store/sql/row_updater.hpp"
#include "store/tables/clicks/link_counts.hpp"
#include "store/tables/clicks/link_stats.hpp"
#include "store/tables/links/external_ids.hpp"
#include "store/tables/links/link_columns.hpp"

namespace shortlink {
namespace {

constexpr std::size_t keys_per_statement = 1000;

std::vector<std::string> labels_of(const Link& link) {
    std::vector<std::string> labels;
    for (const std::string& tag : link.tags) {
        labels.push_back(label_digest(LabelKind::tag, tag));
    }
    if (!link.campaign.empty() && link.state != LinkState::deleted) {
        labels.push_back(label_digest(LabelKind::campaign, link.campaign));
    }
    if (link.ignore_case) {
        labels.push_back(label_digest(LabelKind::folded_code, fold_case(link.code)));
    }
    return labels;
}

void add_index_rows(Connection& db, std::span<const Link* const> links) {
    RowInserter labels(db, "INSERT INTO shortlink_labels (namespace, label, created_us, code)");
    // A purge that has put a link off may have written the same row.
    RowInserter expiries(
        db, std::string(db.dialect().insert_ignore()) + " INTO shortlink_expiries (expires_at, namespace, code)");
    for (const Link* link : links) {
        for (const std::string& label : labels_of(*link)) {
            labels.add(link->space, Blob{label}, link->created_at, link->code);
        }
        if (link->expires_at) {
            expiries.add(lapsed_at(*link), link->space, link->code);
        }
    }
    labels.finish();
    expiries.finish();
    index_external_ids(db, links);
}

void remove_index_rows(Connection& db, const Link& link) {
    unindex_external_id(db, link);
    if (const std::vector<std::string> labels = labels_of(link); !labels.empty()) {
        db.execute(Sql("DELETE FROM shortlink_labels WHERE namespace = ? AND created_us = ? AND code = ? AND label IN ",
                       link.space, link.created_at, link.code)
                       .add_list(as_blobs(labels)));
    }
    if (link.expires_at) {
        db.execute(Sql("DELETE FROM shortlink_expiries WHERE expires_at = ? AND namespace = ? AND code = ?",
                       lapsed_at(link), link.space, link.code));
    }
}

// A purge may have dropped the row of a link's expiry, which any edit puts back.
bool has_same_index_rows(const Link& a, const Link& b) {
    return !a.expires_at && !b.expires_at && a.created_at == b.created_at && identity_of(a) == identity_of(b) &&
           labels_of(a) == labels_of(b);
}

// They count towards a link's rank.
void add_imported_clicks(Connection& db, std::span<const Link* const> links, std::int64_t before) {
    std::deque<std::string> keys;
    std::vector<LinkAddition> additions;
    for (const Link* link : links) {
        if (link->imported_clicks != before) {
            additions.push_back({.key = keys.emplace_back(link->key()),
                                 .imported_clicks = link->imported_clicks,
                                 .imported_before = before});
        }
    }
    add_to_link_stats(db, std::move(additions));
}

}  // namespace

std::vector<Link> select_links(Connection& db, const Sql& condition) {
    Rows rows = db.query(Sql(concat("SELECT ", link_columns(), " FROM shortlink_links WHERE ")).add_sql(condition));
    std::vector<Link> links;
    links.reserve(rows.size());
    for (Row& row : rows) {
        links.push_back(read_link_columns(row));
    }
    return links;
}

LinksByKey load_links(Connection& db, std::span<const std::string> keys) {
    LinksByKey links;
    for_each_chunk(keys, keys_per_statement, [&](std::span<const std::string> chunk) {
        Sql condition;
        add_key_condition(condition, chunk);
        for (Link& link : select_links(db, condition)) {
            std::string key = link.key();
            links.emplace(std::move(key), std::move(link));
        }
    });
    return links;
}

std::optional<Link> load_link(Connection& db, const std::string& key) {
    LinksByKey links = load_links(db, {&key, 1});
    return links.empty() ? std::nullopt : std::optional(std::move(links.begin()->second));
}

std::vector<Link> load_links_under(Connection& db, const std::string& start, std::size_t limit) {
    return select_links(db, Sql("namespace = ? AND code >= ? AND code < ? ORDER BY code LIMIT ?", space_of(start),
                                code_of(start), concat(code_of(start), "\U0010ffff"), limit));
}

std::vector<Link> load_links_of(Connection& db, std::string_view space, std::string_view owner, std::size_t limit) {
    std::vector<std::string> codes;
    Sql sql(concat("SELECT code FROM shortlink_links", db.dialect().use_index("shortlink_links_owner")));
    sql.add(" WHERE namespace = ? AND owner = ? AND created_us >= 0 ORDER BY created_us, code LIMIT ?", space, owner,
            limit);
    for (Row& row : db.query(sql)) {
        codes.push_back(row.text());
    }
    return codes.empty() ? std::vector<Link>()
                         : select_links(db, Sql("namespace = ? AND code IN ", space).add_list(codes));
}

std::vector<std::string> keys_that_ignore_case(Connection& db, std::span<const std::string> keys) {
    std::map<std::string_view, std::vector<std::string>> labels;
    for (const std::string& key : keys) {
        labels[space_of(key)].push_back(label_digest(LabelKind::folded_code, fold_case(code_of(key))));
    }
    std::vector<std::string> found;
    for (const auto& in_space : labels) {
        for_each_chunk(std::span(in_space.second), keys_per_statement, [&](std::span<const std::string> chunk) {
            Sql sql("SELECT code FROM shortlink_labels WHERE namespace = ? AND label IN ", in_space.first);
            for (Row& row : db.query(sql.add_list(as_blobs(chunk)))) {
                found.push_back(link_key(in_space.first, row.text()));
            }
        });
    }
    return found;
}

void load_clicks(Connection& db, std::span<Link* const> links) {
    std::vector<std::string> keys;
    for (const Link* link : links) {
        keys.push_back(link->key());
    }
    for (std::size_t place = 0; const LinkTotals& totals : load_totals(db, keys)) {
        Link& link = *links[place++];
        link.counted_clicks = totals.clicks;
        link.first_clicked_at = totals.first_clicked_at;
        link.last_clicked_at = totals.last_clicked_at;
    }
}

void load_clicks(Connection& db, std::vector<Link>& links) {
    std::vector<Link*> each;
    for (Link& link : links) {
        each.push_back(&link);
    }
    load_clicks(db, each);
}

void insert_links(Connection& db, std::span<const Link* const> links) {
    RowInserter rows(db, concat("INSERT INTO shortlink_links (", link_columns(), ")"));
    LinkCounts counts;
    for (const Link* link : links) {
        add_link_values(rows.cells(), *link);
        rows.end_row();
        counts.add(*link, 1, link->state == LinkState::deleted ? 1 : 0);
    }
    rows.finish();
    add_index_rows(db, links);
    add_imported_clicks(db, links, 0);
    counts.save(db);
}

void update_links(Connection& db, std::span<const LinkUpdate> updates) {
    RowUpdater rows(db, "shortlink_links");
    for (const auto& [before, after] : updates) {
        rows.add(after.space, after.code, changed_link_columns(before, after));
    }
    rows.finish();

    std::vector<const Link*> reindexed;
    LinkCounts counts;
    for (const auto& [before, after] : updates) {
        if (!has_same_index_rows(before, after)) {
            remove_index_rows(db, before);
            reindexed.push_back(&after);
        }
        add_imported_clicks(db, std::array{&after}, before.imported_clicks);
        if (before.state == LinkState::deleted) {
            counts.add(after, 0, -1);
        } else {
            counts.add(before, -1, 0);
            counts.add(after, 1, after.state == LinkState::deleted ? 1 : 0);
        }
    }
    add_index_rows(db, reindexed);
    counts.save(db);
}

void update_link(Connection& db, const Link& before, const Link& after) {
    update_links(db, std::array{LinkUpdate{before, after}});
}

void rename_link(Connection& db, const Link& before, const Link& after) {
    Link moved = before;
    moved.code = after.code;
    remove_index_rows(db, before);
    db.execute(Sql("UPDATE shortlink_links SET code = ? WHERE namespace = ? AND code = ?", after.code, before.space,
                   before.code));
    add_index_rows(db, std::array<const Link*, 1>{&moved});
    update_link(db, moved, after);
}

void insert_bare_tombstone(Connection& db, const Link& link, Time now) {
    Link bare;
    bare.space = link.space;
    bare.code = link.code;
    bare.owner = link.owner;
    bare.is_released = link.is_released;
    bare.state = LinkState::deleted;
    bare.updated_at = now;
    RowInserter row(db, concat("INSERT INTO shortlink_links (", link_columns(), ")"));
    add_link_values(row.cells(), bare);
    row.finish();
}

void remove_tombstones(Connection& db, std::span<const Link> tombstones) {
    std::vector<std::string> keys;
    for (const Link& tombstone : tombstones) {
        remove_index_rows(db, tombstone);
        keys.push_back(tombstone.key());
    }
    execute_for_keys(db, Sql("DELETE FROM shortlink_links WHERE "), keys);
}

Link tombstone_of(const Link& link, Time now) {
    Link tombstone = link;
    static_cast<LinkOptions&>(tombstone) = {};
    if (!link.external_id.empty()) {
        tombstone.external_id = link.external_id;
        tombstone.campaign = link.campaign;
    }
    tombstone.state = LinkState::deleted;
    tombstone.is_released = !std::exchange(tombstone.taken_down, false);
    tombstone.updated_at = now;
    return tombstone;
}

std::string label_digest(LabelKind kind, std::string_view text) {
    constexpr std::array names{"tag", "campaign", "folded_code"};
    return digest({names.at(static_cast<std::size_t>(kind)), text});
}

}  // namespace shortlink
