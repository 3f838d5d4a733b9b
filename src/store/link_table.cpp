#include "store/link_table.hpp"

#include <map>
#include <nlohmann/json.hpp>
#include <tuple>

#include "core/crypto.hpp"
#include "core/purge_rules.hpp"
#include "core/rules_json.hpp"
#include "core/text.hpp"
#include "store/row_inserter.hpp"

namespace shortlink {
namespace {

constexpr std::size_t keys_per_statement = 1000;

// What an edit can change. changeable_values() and read_link() keep this order.
constexpr std::string_view changeable_columns =
    "state,url,owner,created_us,updated_at,title,tags,campaign,channel,redirect_status,forward_query,starts_at,"
    "expires_at,expired_url,max_clicks,imported_clicks,password_hash,viewers,rules";
constexpr std::string_view other_columns = "namespace,code,key_id,spent_clicks,";

std::optional<std::string> list_to_column(const std::vector<std::string>& list) {
    return list.empty() ? std::nullopt : std::optional(dump_json(list));
}

std::vector<std::string> list_from_column(const std::string& text) {
    return text.empty() ? std::vector<std::string>() : Json::parse(text).get<std::vector<std::string>>();
}

auto changeable_values(const Link& link) {
    return std::tuple(static_cast<int>(link.state), std::string_view(link.url), std::string_view(link.owner),
                      link.state == LinkState::deleted ? std::nullopt : std::optional(link.created_at), link.updated_at,
                      or_null(link.title), list_to_column(link.tags), or_null(link.campaign), or_null(link.channel),
                      or_null(link.redirect_status), or_null(link.forward_query), link.starts_at, link.expires_at,
                      or_null(link.expired_url), or_null(link.max_clicks), or_null(link.imported_clicks),
                      or_null(link.password_hash), list_to_column(link.viewers),
                      link.rules.empty() ? std::nullopt : std::optional(dump_json(rules_to_json(link.rules))));
}

Link read_link(Row& row) {
    Link link;
    link.space = row.text();
    link.code = row.text();
    link.key_id = row.integer();
    link.spent_clicks = row.integer();
    link.state = static_cast<LinkState>(row.integer());
    link.url = row.text();
    link.owner = row.text();
    link.created_at = row.precise_time();
    link.updated_at = row.time();
    link.title = row.text();
    link.tags = list_from_column(row.text());
    link.campaign = row.text();
    link.channel = row.text();
    link.redirect_status = static_cast<int>(row.integer());
    link.forward_query = row.integer() != 0;
    link.starts_at = row.optional_time();
    link.expires_at = row.optional_time();
    link.expired_url = row.text();
    link.max_clicks = row.integer();
    link.imported_clicks = row.integer();
    link.password_hash = row.text();
    link.viewers = list_from_column(row.text());
    if (const std::string rules = row.text(); !rules.empty()) {
        if (const Refusal refusal = assign(link.rules, read_rules(Json::parse(rules)))) {
            throw std::runtime_error(concat("the stored link ", quote(link.key()), " is damaged: ", refusal->detail));
        }
    }
    return link;
}

std::vector<std::string> labels_of(const Link& link) {
    std::vector<std::string> labels;
    for (const std::string& tag : link.tags) {
        labels.push_back(label_digest(LabelKind::tag, tag));
    }
    if (!link.campaign.empty()) {
        labels.push_back(label_digest(LabelKind::campaign, link.campaign));
    }
    return labels;
}

void add_index_rows(Connection& db, std::span<const Link* const> links) {
    RowInserter labels(db, "INSERT INTO shortlink_labels (namespace, label, created_us, code)");
    RowInserter expiries(db, "INSERT INTO shortlink_expiries (expires_at, namespace, code)");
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
}

void remove_index_rows(Connection& db, const Link& link) {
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

// How many links each owner made in each hour, and how many of those are deleted by now.
class LinkCounts {
public:
    void add(const Link& link, std::int64_t created, std::int64_t deleted) {
        auto& count = counts_[{link.space, link.owner, std::chrono::floor<std::chrono::hours>(link.created_at)}];
        count = {count.first + created, count.second + deleted};
    }

    void save(Connection& db) const {
        RowInserter rows(
            db, "INSERT INTO shortlink_link_counts (namespace, owner, hour, created, deleted)",
            db.dialect().on_conflict("namespace, owner, hour",
                                     "created = created + {new:created}, deleted = deleted + {new:deleted}"));
        for (const auto& [key, count] : counts_) {
            if (count.first != 0 || count.second != 0) {
                rows.add(std::get<0>(key), std::get<1>(key), std::get<2>(key), count.first, count.second);
            }
        }
        rows.finish();
    }

private:
    std::map<std::tuple<std::string_view, std::string_view, Time>, std::pair<std::int64_t, std::int64_t>> counts_;
};

}  // namespace

void add_key_condition(Sql& sql, std::span<const std::string> keys) {
    std::map<std::string_view, std::vector<std::string_view>> codes;
    for (const std::string& key : keys) {
        codes[space_of(key)].push_back(code_of(key));
    }
    std::string_view lead = "(";
    for (const auto& [space, list] : codes) {
        sql.add(std::exchange(lead, " OR ")).add("namespace = ? AND code IN ", space).add_list(list);
    }
    sql.add(")");
}

std::vector<Link> select_links(Connection& db, const Sql& condition) {
    Rows rows = db.query(
        Sql(concat("SELECT ", other_columns, changeable_columns, " FROM shortlink_links WHERE ")).add_sql(condition));
    std::vector<Link> links;
    links.reserve(rows.size());
    for (Row& row : rows) {
        links.push_back(read_link(row));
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

void load_clicks(Connection& db, std::span<Link* const> links) {
    for_each_chunk(links, keys_per_statement, [&](std::span<Link* const> chunk) {
        std::vector<std::string> keys;
        for (const Link* link : chunk) {
            keys.push_back(link->key());
        }
        Sql sql("SELECT namespace, code, clicks FROM shortlink_totals WHERE ");
        add_key_condition(sql, keys);
        std::unordered_map<std::string, std::int64_t> clicks;
        for (Row& row : db.query(sql)) {
            const std::string space = row.text();
            const std::string key = link_key(space, row.text());
            clicks[key] = row.integer();
        }
        for (Link* link : chunk) {
            link->counted_clicks = clicks[link->key()];
        }
    });
}

void insert_links(Connection& db, std::span<const Link* const> links) {
    RowInserter rows(db, concat("INSERT INTO shortlink_links (", other_columns, changeable_columns, ")"));
    LinkCounts counts;
    for (const Link* link : links) {
        std::apply(
            [&](const auto&... values) {
                rows.add(link->space, link->code, or_null(link->key_id), link->spent_clicks, values...);
            },
            changeable_values(*link));
        counts.add(*link, 1, link->state == LinkState::deleted ? 1 : 0);
    }
    rows.finish();
    add_index_rows(db, links);
    counts.save(db);
}

void update_link(Connection& db, const Link& before, const Link& after) {
    std::string assignments;
    for (const std::string_view column : split(changeable_columns, ',')) {
        assignments += concat(assignments.empty() ? "" : ", ", column, " = ?");
    }
    Sql sql("UPDATE shortlink_links SET ");
    std::apply([&](const auto&... values) { sql.add(assignments, values...); }, changeable_values(after));
    if (after.spent_clicks != before.spent_clicks) {
        sql.add(", spent_clicks = ?", after.spent_clicks);
    }
    db.execute(sql.add(" WHERE namespace = ? AND code = ?", after.space, after.code));

    remove_index_rows(db, before);
    add_index_rows(db, std::array{&after});
    LinkCounts counts;
    counts.add(before, -1, 0);
    counts.add(after, 1, after.state == LinkState::deleted ? 1 : 0);
    counts.save(db);
}

Link tombstone_of(const Link& link, Time now) {
    Link tombstone = link;
    static_cast<LinkOptions&>(tombstone) = {};
    tombstone.state = LinkState::deleted;
    tombstone.updated_at = now;
    return tombstone;
}

std::string label_digest(LabelKind kind, std::string_view text) {
    return digest({kind == LabelKind::tag ? "tag" : "campaign", text});
}

}  // namespace shortlink
