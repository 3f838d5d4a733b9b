#include "store/tables/clicks/summary_tree.hpp"

#include <algorithm>

#include "core/base/log.hpp"
#include "core/link/link.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "store/sql/row_inserter.hpp"
#include "store/tables/clicks/link_stats.hpp"

namespace shortlink {
namespace {

struct TreeLevel {
    std::chrono::seconds span;
    std::size_t list_scale;
};

// Their places are stored.
constexpr std::array tree_levels{TreeLevel{std::chrono::days(32), 4}, TreeLevel{std::chrono::days(1), 1},
                                 TreeLevel{Quarters(1), 1}};
constexpr std::size_t day_level = 1;
constexpr std::size_t leaf_level = 2;

constexpr std::size_t nodes_in_one_read = 200;
constexpr std::size_t most_nodes_in_small_tree = 32;
constexpr std::size_t bytes_taken_at_once = 16'000;
constexpr std::size_t most_labelled_leaf_bytes = std::size_t{1} << 20U;

Time start_on_level(std::size_t level, Time time) { return time - time.time_since_epoch() % tree_levels[level].span; }

Sql rows_of_subject(std::string_view start, const Subject& subject) {
    return Sql(concat(start, " FROM shortlink_summaries WHERE namespace = ? AND kind = ? AND subject = ?"),
               subject.space, static_cast<int>(subject.kind), subject.name);
}

void report_damage(bool sound, const Subject& subject) {
    if (!sound) {
        log(Severity::error, concat("the stored statistics of ", quote(link_key(subject.space, subject.name)),
                                    " are damaged; some of its clicks are left out"));
    }
}

std::string merged_run(const Subject& subject, std::string_view run, const Summary::Form& form) {
    Summary summary;
    report_damage(summary.merge_run(run), subject);
    return summary.encode_run(form);
}

bool has_removal(std::string_view run) {
    bool found = false;
    for_each_summary(run,
                     [&](std::string_view, const SummaryOutline& outline) { found = found || outline.is_removal; });
    return found;
}

// Pieces with different labels stay apart, as far as a row has room.
std::string compacted_leaf(const Subject& subject, std::string_view inbox) {
    std::map<std::uint64_t, std::string> by_labels;
    for_each_summary(inbox, [&](std::string_view piece, const SummaryOutline& outline) {
        by_labels[outline.labels] += as_run(piece);
    });
    std::string kept;
    std::string unlabelled;
    for (const auto& [labels, run] : by_labels) {
        if (labels != 0 && kept.size() < most_labelled_leaf_bytes) {
            kept += merged_run(subject, run, {.labels = labels});
        } else {
            unlabelled += run;
        }
    }
    return kept + merged_run(subject, unlabelled, {});
}

void merge_level(Connection& db, const Subject& subject, std::size_t level, Time from, Time to, Summary& total) {
    Sql sql = rows_of_subject("SELECT starts_at, summary, inbox", subject);
    sql.add(" AND level = ? AND starts_at >= ? AND starts_at < ?", level, start_on_level(level, from), to);
    for (Row& row : db.query(sql)) {
        const Time start = row.time();
        const auto merge_or_descend = [&](std::string_view summary, const SummaryOutline& outline) {
            if (outline.first >= from && outline.last < to) {
                report_damage(total.merge(summary), subject);
            } else if (outline.first < to && outline.last >= from && level < leaf_level) {
                merge_level(db, subject, level + 1, std::max(from, start),
                            std::min(to, start + tree_levels[level].span), total);
            }
        };
        report_damage(for_each_summary(row.text(), merge_or_descend), subject);
        merge_pieces(subject, row.text(), from, to, total);
    }
}

}  // namespace

void TreeAdditions::add_to(std::size_t level, std::string Node::*part, const Subject& subject, std::string_view run) {
    const auto add_summary = [&](std::string_view summary, const SummaryOutline& outline) {
        levels_.at(level)[{start_on_level(level, outline.first), subject}].*part += as_run(summary);
    };
    report_damage(for_each_summary(run, add_summary), subject);
}

void TreeAdditions::add(const Subject& subject, std::string_view run) { add_to(0, &Node::inbox, subject, run); }

void TreeAdditions::add_summed_day(const Subject& subject, std::string_view run) {
    add_to(0, &Node::summary, subject, run);
    add_to(day_level, &Node::summary, subject, run);
}

void TreeAdditions::add_summed_hours(const Subject& subject, std::string_view run) {
    add_to(leaf_level, &Node::inbox, subject, run);
}

void TreeAdditions::save(Connection& db) {
    for (std::size_t level = 0; level < levels_.size(); ++level) {
        for (Nodes& left = levels_[level]; !left.empty();) {
            Nodes chunk;
            while (!left.empty() && chunk.size() < nodes_in_one_read) {
                chunk.insert(left.extract(left.begin()));
            }
            save_nodes(db, level, chunk);
        }
    }
}

void TreeAdditions::save_nodes(Connection& db, std::size_t level, const Nodes& nodes) {
    std::map<std::tuple<std::string_view, int, Time>, std::vector<std::string_view>> names;
    for (const auto& [place, node] : nodes) {
        names[{place.subject.space, static_cast<int>(place.subject.kind), place.start}].push_back(place.subject.name);
    }
    Sql select("SELECT starts_at, namespace, kind, subject, summary, inbox FROM shortlink_summaries WHERE ");
    for (std::string_view lead; const auto& [group, list] : names) {
        const auto& [space, kind, start] = group;
        select.add(std::exchange(lead, " OR "));
        select.add("namespace = ? AND kind = ? AND level = ? AND starts_at = ? AND subject IN ", space, kind, level,
                   start);
        select.add_list(list);
    }
    Nodes stored;
    for (Row& row : db.query(select)) {
        Place place{row.time(), {row.text(), static_cast<Subject::Kind>(row.integer()), row.text()}};
        stored.emplace(std::move(place), Node{row.text(), row.text()});
    }
    RowInserter rows(db, "INSERT INTO shortlink_summaries (namespace, kind, subject, level, starts_at, summary, inbox)",
                     db.dialect().on_conflict("namespace, kind, subject, level, starts_at",
                                              "summary = {new:summary}, inbox = {new:inbox}"));
    for (const auto& [place, added] : nodes) {
        const auto& [start, subject] = place;
        Node& node = stored[place];
        settle(level, subject, node, added);
        rows.add(subject.space, static_cast<int>(subject.kind), subject.name, level, start, Blob{node.summary},
                 Blob{node.inbox});
    }
    rows.finish();
}

void TreeAdditions::settle(std::size_t level, const Subject& subject, Node& stored, const Node& added) {
    stored.inbox += added.inbox;
    std::string more = added.summary;
    const bool is_due = stored.inbox.size() >= full_inbox_size || has_removal(added.inbox);
    if (is_due && level == leaf_level) {
        stored.inbox = compacted_leaf(subject, stored.inbox);
    } else if (is_due) {
        add_to(level + 1, &Node::inbox, subject, stored.inbox);
        more += std::exchange(stored.inbox, {});
    }
    if (!more.empty()) {
        stored.summary = merged_run(subject, stored.summary + more, {.list_scale = tree_levels[level].list_scale});
    }
}

void merge_pieces(const Subject& subject, std::string_view run, Time from, Time to, Summary& total) {
    const auto merge_if_inside = [&](std::string_view piece, const SummaryOutline& outline) {
        if (outline.first >= from && outline.first < to) {
            report_damage(total.merge(piece), subject);
        }
    };
    report_damage(for_each_summary(run, merge_if_inside), subject);
}

void merge_tree(Connection& db, const Subject& subject, Time from, Time to, Summary& total) {
    merge_level(db, subject, 0, from, to, total);
}

void read_tree(Connection& db, const Subject& subject, const std::function<void(std::string_view run)>& take) {
    for (std::size_t level = 0; level < tree_levels.size(); ++level) {
        for (std::optional<Time> from = Time(); from;) {
            Sql sql = rows_of_subject("SELECT starts_at, inbox", subject);
            sql.add(" AND level = ? AND starts_at >= ? ORDER BY starts_at LIMIT ?", level, *from, nodes_in_one_read);
            from.reset();
            std::string run;
            for (Row& row : db.query(sql)) {
                from = row.time() + tree_levels[level].span;
                run += row.text();
            }
            take(run);
        }
    }
}

bool has_clicks(Connection& db, const Subject& subject) {
    Sql sql = rows_of_subject("SELECT 1", subject);
    return !db.query(sql.add(" AND level = 0 AND LENGTH(summary) + LENGTH(inbox) > 0 LIMIT 1")).empty();
}

bool is_large_tree(Connection& db, const Subject& subject) {
    Sql sql = rows_of_subject("SELECT 1", subject);
    return !db.query(sql.add(" AND level > 0 LIMIT 1 OFFSET ?", most_nodes_in_small_tree)).empty();
}

std::string take_lowest_rows(Connection& db, const Subject& subject) {
    Sql sql = rows_of_subject("SELECT level, starts_at, inbox", subject);
    sql.add(" AND level > 0 ORDER BY level DESC, starts_at DESC LIMIT ?", nodes_in_one_read);
    std::string run;
    std::map<std::int64_t, Time> taken_from;  // By level.
    for (Row& row : db.query(sql)) {
        const std::int64_t level = row.integer();
        taken_from[level] = row.time();
        run += row.text();
        if (run.size() >= bytes_taken_at_once) {
            break;
        }
    }
    for (const auto& [level, start] : taken_from) {
        db.execute(rows_of_subject("DELETE", subject).add(" AND level = ? AND starts_at >= ?", level, start));
    }
    return run;
}

void delete_tree(Connection& db, const Subject& subject) { db.execute(rows_of_subject("DELETE", subject)); }

void rename_tree(Connection& db, const Subject& subject, std::string_view new_name) {
    db.execute(Sql("UPDATE shortlink_summaries SET subject = ? WHERE namespace = ? AND kind = ? AND subject = ?",
                   new_name, subject.space, static_cast<int>(subject.kind), subject.name));
}

}  // namespace shortlink
