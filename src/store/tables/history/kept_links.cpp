#include "store/tables/history/kept_links.hpp"

#include <nlohmann/json.hpp>

#include "core/base/json.hpp"
#include "core/text/text.hpp"
#include "store/sql/link_keys.hpp"
#include "store/sql/row_inserter.hpp"
#include "store/tables/links/link_columns.hpp"

namespace shortlink {
namespace {

constexpr std::size_t kept_links_in_one_read = 500;
constexpr std::size_t most_kept_links_searched = 10'000;

// The names of the columns are stored, and NULL is left out.
std::string pack_link_row(const Link& link) {
    Sql row;
    add_link_values(row, link);
    const std::string columns = link_columns();
    Json content;
    for (auto value = row.values().begin(); const std::string_view column : split(columns, ',')) {
        if (value->kind != Sql::Value::Kind::null) {
            content[column] = value->kind == Sql::Value::Kind::integer ? concat(value->integer) : value->bytes;
        }
        ++value;
    }
    return dump_json(content);
}

std::optional<Link> unpack_link_row(const std::string& text) {
    const Json content = Json::parse(text, nullptr, false);
    if (!content.is_object()) {
        return std::nullopt;
    }
    const std::string columns = link_columns();
    std::vector<std::string> values;
    for (const std::string_view column : split(columns, ',')) {
        const Json value = content.value(column, Json(""));
        if (!value.is_string()) {
            return std::nullopt;
        }
        values.push_back(value.get<std::string>());
    }
    Row row(std::move(values));
    Link link = read_link_columns(row);
    return link.damage.empty() && !link.url.empty() ? std::optional(std::move(link)) : std::nullopt;
}

// `condition` goes on from `WHERE`.
std::vector<DeletedLink> select_kept_links(Connection& db, const Sql& condition) {
    Sql sql("SELECT content, namespace, code, owner, deleted_us FROM shortlink_deleted_links WHERE ");
    Link bare;
    bare.state = LinkState::deleted;
    std::vector<DeletedLink> kept;
    for (Row& row : db.query(sql.add_sql(condition))) {
        Link link = unpack_link_row(row.text()).value_or(bare);
        link.space = row.text();
        link.code = row.text();
        link.owner = row.text();
        kept.push_back({std::move(link), row.precise_time()});
    }
    return kept;
}

bool passes_filter(const DeletedLink& deleted, const LinkFilter& filter, const SearchText& text) {
    Link link = deleted.link;
    link.state = LinkState::enabled;
    return filter.passes(link, text);
}

}  // namespace

void keep_deleted_links(Connection& db, std::span<const Link* const> links, PreciseTime now) {
    // A row may be left from before a dump of an older store was loaded.
    RowInserter rows(
        db, "INSERT INTO shortlink_deleted_links (namespace, code, owner, deleted_us, created_us, content)",
        db.dialect().on_conflict("namespace, code",
                                 "owner = {new:owner}, deleted_us = {new:deleted_us}, created_us = {new:created_us},"
                                 " content = {new:content}"));
    for (const Link* link : links) {
        const bool is_whole = link->state == LinkState::enabled || link->state == LinkState::disabled;
        rows.add(link->space, link->code, link->owner, now, is_whole ? std::optional(link->created_at) : std::nullopt,
                 is_whole ? std::optional(pack_link_row(*link)) : std::nullopt);
    }
    rows.finish();
}

void drop_kept_links(Connection& db, std::span<const std::string> keys) {
    execute_for_keys(db, Sql("DELETE FROM shortlink_deleted_links WHERE "), keys);
}

std::unordered_map<std::string, DeletedLink> load_kept_links(Connection& db, std::span<const std::string> keys) {
    std::unordered_map<std::string, DeletedLink> found;
    for_each_chunk(keys, kept_links_in_one_read, [&](std::span<const std::string> chunk) {
        Sql condition;
        add_key_condition(condition, chunk);
        for (DeletedLink& kept : select_kept_links(db, condition)) {
            std::string key = kept.link.key();
            found.emplace(std::move(key), std::move(kept));
        }
    });
    return found;
}

DeletedLinkPage list_kept_links(Connection& db, const LinkFilter& filter, const std::optional<ListCursor>& after,
                                std::size_t limit) {
    const SearchText text(filter.text);
    DeletedLinkPage page{{}, after};
    for (std::size_t read = 0, size = limit + 1; read < most_kept_links_searched;
         read += std::exchange(size, kept_links_in_one_read)) {
        Sql condition("namespace = ?", filter.space);
        condition.add_sql(owned_by(filter.owners));
        if (page.next) {
            condition.add_sql(before_cursor("deleted_us", *page.next));
        }
        condition.add(" ORDER BY deleted_us DESC, code DESC LIMIT ?", size);
        const std::vector<DeletedLink> rows = select_kept_links(db, condition);
        for (const DeletedLink& row : rows) {
            if (passes_filter(row, filter, text)) {
                if (page.links.size() == limit) {
                    return page;
                }
                page.links.push_back(row);
            }
            page.next = {row.deleted_at, row.link.code};
        }
        if (rows.size() < size) {
            page.next.reset();
            break;
        }
    }
    return page;
}

std::vector<Link> kept_links_created_before(Connection& db, std::string_view space, const ListCursor& before,
                                            std::size_t limit) {
    Sql condition("namespace = ?", space);
    condition.add_sql(before_cursor("created_us", before)).add(" ORDER BY created_us DESC, code DESC LIMIT ?", limit);
    std::vector<Link> links;
    for (DeletedLink& kept : select_kept_links(db, condition)) {
        if (kept.is_whole()) {
            links.push_back(std::move(kept.link));
        }
    }
    return links;
}

bool prune_kept_links(Connection& db, PreciseTime before, std::size_t limit) {
    std::vector<std::string> keys;
    for (Row& row : db.query(
             Sql("SELECT namespace, code FROM shortlink_deleted_links WHERE deleted_us < ? LIMIT ?", before, limit))) {
        keys.push_back(take_link_key(row));
    }
    execute_for_keys(db, Sql("DELETE FROM shortlink_deleted_links WHERE deleted_us < ? AND ", before), keys);
    return keys.size() == limit;
}

}  // namespace shortlink
