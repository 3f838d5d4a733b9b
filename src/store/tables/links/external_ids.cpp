#include "store/tables/links/external_ids.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "core/base/crypto.hpp"
#include "core/text/text.hpp"
#include "store/sql/row_inserter.hpp"
#include "store/tables/links/link_table.hpp"

namespace shortlink {
namespace {

// A label's first half stands for the id alone, so that one range holds it in all campaigns and for all owners. Readers
// compare the link itself, so two ids may share a label.
constexpr std::size_t half_of_label = digest_size / 2;

std::string start_of_label(std::string_view external_id) {
    return digest({"external_id", external_id}).substr(0, half_of_label);
}

std::string identity_label(const Link& link) {
    return start_of_label(link.external_id) + digest({link.owner, link.campaign}).substr(0, half_of_label);
}

void add_keys(Connection& db, const Sql& select_codes, std::string_view space, std::vector<std::string>& keys) {
    for (Row& row : db.query(select_codes)) {
        keys.push_back(link_key(space, row.text()));
    }
}

}  // namespace

LinksByIdentity load_links_like(Connection& db, std::span<const Link* const> links) {
    std::map<std::string_view, std::vector<std::string>> labels;
    for (const Link* link : links) {
        if (!link->external_id.empty()) {
            labels[link->space].push_back(identity_label(*link));
        }
    }
    std::vector<std::string> keys;
    for (const auto& in_space : labels) {
        // From 1,000 values on, MariaDB would turn the list into a subquery.
        for_each_chunk(std::span(in_space.second), 500, [&](std::span<const std::string> chunk) {
            Sql sql("SELECT code FROM shortlink_labels WHERE namespace = ? AND label IN ", in_space.first);
            add_keys(db, sql.add_list(as_blobs(chunk)), in_space.first, keys);
        });
    }
    LinksByIdentity found;
    for (auto& [key, link] : load_links(db, keys)) {
        if (std::string identity = identity_of(link); !identity.empty()) {
            found.emplace(std::move(identity), std::move(link));
        }
    }
    return found;
}

LinkPage list_by_external_id(Connection& db, const LinkFilter& filter, const std::optional<ListCursor>& after,
                             std::size_t limit) {
    const std::string start = start_of_label(filter.external_id);
    std::vector<std::string> keys;
    add_keys(db,
             Sql("SELECT code FROM shortlink_labels WHERE namespace = ? AND label >= ? AND label <= ?", filter.space,
                 Blob{start}, Blob{start + std::string(half_of_label, '\xff')}),
             filter.space, keys);
    const auto comes_before = [&](const auto& a, const auto& b) {
        const auto order = std::tie(a.created_at, a.code) <=> std::tie(b.created_at, b.code);
        return filter.oldest_first ? std::is_lt(order) : std::is_gt(order);
    };
    const SearchText text(filter.text);
    LinkPage page;
    for_each_chunk(std::span<const std::string>(keys), 1000, [&](std::span<const std::string> chunk) {
        for (auto& [key, link] : load_links(db, chunk)) {
            if (filter.passes(link, text) && (!after || comes_before(*after, link))) {
                page.links.push_back(std::move(link));
            }
        }
        std::sort(page.links.begin(), page.links.end(), comes_before);
        if (page.links.size() > limit) {
            page.links.resize(limit);
            page.next = {page.links.back().created_at, page.links.back().code};
        }
    });
    load_clicks(db, page.links);
    return page;
}

void index_external_ids(Connection& db, std::span<const Link* const> links) {
    RowInserter rows(
        db, concat(db.dialect().insert_ignore(), " INTO shortlink_labels (namespace, label, created_us, code)"));
    for (const Link* link : links) {
        if (!link->external_id.empty()) {
            rows.add(link->space, Blob{identity_label(*link)}, 0, link->code);
        }
    }
    rows.finish();
}

void unindex_external_id(Connection& db, const Link& link) {
    if (!link.external_id.empty()) {
        db.execute(Sql("DELETE FROM shortlink_labels WHERE namespace = ? AND label = ? AND created_us = 0 AND code = ?",
                       link.space, Blob{identity_label(link)}, link.code));
    }
}

}  // namespace shortlink
