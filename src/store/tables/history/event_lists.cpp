#include "store/tables/history/event_lists.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "core/history/link_events.hpp"
#include "core/link/change.hpp"
#include "store/sql/link_keys.hpp"
#include "store/tables/history/kept_links.hpp"
#include "store/tables/links/link_table.hpp"
#include "store/tables/log/change_log.hpp"

namespace shortlink {
namespace {

constexpr std::size_t edits_undone_at_once = 500;

EventCursor top_of_history() { return {{std::numeric_limits<std::int64_t>::max(), 0}, {}}; }

// A creation comes before the rows of its position, whose numbers start at 1.
EventCursor place_of_creation(const Link& link) { return {{position_at(link.created_at), 0}, link.code}; }

// `condition` goes on from `WHERE`.
std::vector<Event> select_events_before(Connection& db, std::string_view index, const Sql& condition, EventId before,
                                        std::size_t limit) {
    Sql sql("SELECT type, actor, subject, changes, position, number, happened_at FROM shortlink_events");
    sql.add(index).add(" WHERE ").add_sql(condition);
    sql.add(" AND position <= ? AND (position < ? OR number < ?) ORDER BY position DESC, number DESC LIMIT ?",
            before.position, before.position, before.number, limit);
    std::vector<Event> events;
    for (Row& row : db.query(sql)) {
        events.push_back({row.text(), row.text(), row.text(), row.text(), {row.natural(), row.natural()}, row.time()});
    }
    return events;
}

std::vector<Event> link_events_before(Connection& db, const Link& link, EventId before, std::size_t limit) {
    return select_events_before(db, db.dialect().use_index("shortlink_events_link"),
                                Sql("namespace = ? AND code = ? AND is_former IS NULL", link.space, link.code), before,
                                limit);
}

std::set<std::string> keys_with_events(Connection& db, const std::vector<Link>& links) {
    std::vector<std::string> keys;
    for (const Link& link : links) {
        keys.push_back(link.key());
    }
    std::set<std::string> found;
    for_each_chunk(std::span<const std::string>(keys), keys_in_one_condition, [&](std::span<const std::string> chunk) {
        Sql sql("SELECT DISTINCT namespace, code FROM shortlink_events WHERE ");
        add_key_condition(sql, chunk);
        for (Row& row : db.query(sql)) {
            found.insert(take_link_key(row));
        }
    });
    return found;
}

class CreationEvents {
public:
    explicit CreationEvents(Connection& db) : db_(db) {
        for (Row& row : db.query(Sql("SELECT name, marked_us FROM shortlink_history_marks"))) {
            PreciseTime& mark = row.text() == "began" ? began_ : pruned_;
            mark = row.precise_time();
        }
    }

    bool has_one_for(const Link& link) const { return link.state != LinkState::deleted && link.created_at >= pruned_; }

    Event of(const Link& link, bool may_have_edits) const {
        FirstVersion first(link);
        for (EventId before = top_of_history().id; may_have_edits;) {
            const std::vector<Event> events = link_events_before(db_, link, before, edits_undone_at_once);
            for (const Event& event : events) {
                first.undo(event);
                before = event.id;
            }
            may_have_edits = events.size() == edits_undone_at_once;
        }
        Event event = first.creation();
        // It may have been edited before there was a history.
        if (link.created_at < began_ && link.updated_at > whole_seconds(link.created_at)) {
            event.changes.clear();
        }
        return event;
    }

private:
    Connection& db_;
    PreciseTime began_;
    PreciseTime pruned_;
};

// Live and deleted ones, the latest first.
std::vector<Link> links_created_before(Connection& db, std::string_view space, const EventCursor& cursor,
                                       std::size_t limit) {
    // No UTF-8 has that byte, so it sorts after every code.
    const ListCursor before{PreciseTime(std::chrono::microseconds(cursor.id.position)),
                            cursor.id.number == 0 ? cursor.code : "\xff"};
    Sql condition("namespace = ?", space);
    condition.add_sql(before_cursor("created_us", before)).add(" ORDER BY created_us DESC, code DESC LIMIT ?", limit);
    std::vector<Link> links = select_links(db, condition);
    std::ranges::move(kept_links_created_before(db, space, before, limit), std::back_inserter(links));
    std::ranges::sort(links, std::greater(), place_of_creation);
    links.resize(std::min(links.size(), limit));
    return links;
}

}  // namespace

EventPage list_link_events(Connection& db, const Link& link, const std::optional<EventCursor>& after,
                           std::size_t limit) {
    EventPage page{link_events_before(db, link, after.value_or(top_of_history()).id, limit + 1), {}};
    if (page.events.size() <= limit) {
        if (const CreationEvents creations(db); creations.has_one_for(link)) {
            page.events.push_back(creations.of(link, after || !page.events.empty()));
        }
    }
    if (page.events.size() > limit) {
        page.events.pop_back();
        page.next = {page.events.back().id, {}};
    }
    return page;
}

EventPage list_all_events(Connection& db, std::string_view space, const std::optional<EventCursor>& after,
                          std::size_t limit) {
    const EventCursor start = after.value_or(top_of_history());
    const std::vector<Event> rows = select_events_before(
        db, db.dialect().use_primary_key(), Sql("(namespace = ? OR namespace IS NULL)", space), start.id, limit + 1);
    const CreationEvents creations(db);
    std::vector<Link> links = links_created_before(db, space, start, limit + 1);
    std::erase_if(links, [&](const Link& link) { return !creations.has_one_for(link); });
    const std::set<std::string> edited = keys_with_events(db, links);

    EventPage page;
    auto row = rows.begin();
    auto link = links.begin();
    for (EventCursor last; row != rows.end() || link != links.end();) {
        if (page.events.size() == limit) {
            page.next = last;
            break;
        }
        if (link == links.end() || (row != rows.end() && row->id > place_of_creation(*link).id)) {
            last = {row->id, {}};
            page.events.push_back(*row++);
        } else {
            last = place_of_creation(*link);
            page.events.push_back(creations.of(*link, edited.contains(link->key())));
            ++link;
        }
    }
    return page;
}

std::vector<std::string> take_reappeared_keys(Connection& db, std::string_view space, EventId& after,
                                              std::size_t limit) {
    const Position head = read_log_head(db).position;
    Sql sql("SELECT position, number, namespace, code FROM shortlink_events");
    sql.add(db.dialect().use_primary_key());
    sql.add(" WHERE position BETWEEN ? AND ? AND (position > ? OR number > ?) AND namespace = ? AND is_former IS NULL",
            after.position, head, after.position, after.number, space);
    sql.add(" AND (type = ? OR type = ? AND changes LIKE ?) ORDER BY position, number LIMIT ?", link_undeleted_type,
            link_updated_type, std::string_view(R"(%"code":{%)"), limit);
    std::vector<std::string> keys;
    for (Row& row : db.query(sql)) {
        after = {row.natural(), row.natural()};
        keys.push_back(take_link_key(row));
    }
    if (keys.size() < limit) {
        after = {head + 1, 0};
    }
    return keys;
}

bool prune_events(Connection& db, PreciseTime before, std::size_t limit) {
    db.execute(Sql("INSERT INTO shortlink_history_marks (name, marked_us) VALUES ('pruned', ?)", before)
                   .add(db.dialect().on_conflict("name", std::string("marked_us = ").append(db.dialect().greatest()) +
                                                             "(marked_us, {new:marked_us})")));
    // A position is never earlier than its commit.
    Rows old = db.query(Sql("SELECT position FROM shortlink_events WHERE position < ? ORDER BY position LIMIT ?",
                            position_at(before), limit));
    if (!old.empty()) {
        db.execute(Sql("DELETE FROM shortlink_events WHERE position <= ?", old.back().natural()));
    }
    return old.size() == limit;
}

}  // namespace shortlink
