#include "store/engines/server_choice.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

#include "core/text/text.hpp"
#include "store/tables/links/key_scan.hpp"

namespace shortlink {
namespace {

using Places = std::vector<std::size_t>;

template <typename Condition>
Places places_where(std::span<const ServerReport> reports, Condition holds) {
    Places places;
    for (std::size_t place = 0; place < reports.size(); ++place) {
        if (holds(reports[place])) {
            places.push_back(place);
        }
    }
    return places;
}

bool answers(const ServerReport& report) { return report.connection != nullptr; }

// For when no server that answers has all that the node has seen. An empty one among these gets the tables.
Places restored_places(std::span<const ServerReport> reports, const NodeHistory& history) {
    const bool all_answer = std::all_of(reports.begin(), reports.end(), answers);
    if (all_answer && history.is_starting) {
        return places_where(reports, answers);
    }
    if (!history.last_used) {
        return {};
    }
    // A running node does not leave its server, but follows it back in time.
    const std::optional<LogHead>& head = reports[*history.last_used].head;
    const bool is_same_store = head && head->store_id == history.seen.store_id;
    const bool none_has_one = std::none_of(reports.begin(), reports.end(),
                                           [](const ServerReport& report) { return report.head.has_value(); });
    return is_same_store || (all_answer && (head || none_has_one)) ? Places{*history.last_used} : Places();
}

// Tables that were made a moment ago have a recent position too, so the position counts last.
auto rank_of(const ServerReport& report, const NodeHistory& history) {
    return std::tuple(report.head->store_id == history.seen.store_id, report.has_links, report.head->position);
}

bool is_level_with(const ServerReport& report, const LogHead& newest) {
    const std::optional<LogHead> head = report.head ? find_log_head(*report.connection) : std::nullopt;
    return head && !has_lost(*report.connection, *head, newest);
}

std::string explain_refusal(std::span<const ServerReport> reports, bool none_has_the_store) {
    std::vector<std::string> objections;
    for (const ServerReport& report : reports) {
        objections.push_back(report.objection.empty() ? report.name + ": it is behind another server"
                                                      : report.objection);
    }
    if (none_has_the_store && std::any_of(reports.begin(), reports.end(), answers)) {
        objections.emplace_back("to go on with what these hold, list only servers that answer, and restart nginx");
    }
    return join(objections, "; ");
}

}  // namespace

void examine_server(ServerReport& report, const LogHead& seen) {
    Connection& db = *report.connection;
    report.head = find_log_head(db);
    report.has_all_seen = report.head && !has_lost(db, *report.head, seen);
    if (report.head && report.head->store_id != seen.store_id) {
        report.has_links = !read_keys_after(db, "", 1).empty();
    }
    if (!report.head) {
        report.objection = report.name + ": the database is empty";
    } else if (!report.has_all_seen) {
        report.objection =
            report.name + (report.head->store_id == seen.store_id ? ": it lacks commits that this node has seen"
                                                                  : ": it holds another store");
    } else if (db.is_read_only()) {
        report.objection = report.name + ": the server is read-only";
    }
}

std::size_t choose_server(std::span<const ServerReport> reports, const NodeHistory& history) {
    Places places = places_where(reports, [](const ServerReport& report) { return report.has_all_seen; });
    if (places.empty()) {
        places = restored_places(reports, history);
    }
    const ServerReport* newest = nullptr;
    for (const std::size_t place : places) {
        if (reports[place].head &&
            (newest == nullptr || rank_of(reports[place], history) > rank_of(*newest, history))) {
            newest = &reports[place];
        }
    }
    std::stable_partition(places.begin(), places.end(), [&](std::size_t place) { return !reports[place].is_paused; });
    // All nodes aim for the first one, so that they write to one member of a cluster. Its head is read again, since
    // the cluster has moved on while the others were asked.
    for (const std::size_t place : places) {
        const ServerReport& report = reports[place];
        if (!report.connection->is_read_only() &&
            (newest == nullptr || &report == newest || is_level_with(report, *newest->head))) {
            return place;
        }
    }
    const bool is_denied =
        std::ranges::any_of(reports, &ServerReport::denies) && std::ranges::none_of(reports, answers);
    throw StoreError(is_denied ? StoreError::Kind::denied : StoreError::Kind::unreachable,
                     explain_refusal(reports, places.empty()));
}

}  // namespace shortlink
