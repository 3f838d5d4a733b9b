#include "store/engines/server_list.hpp"

#include <algorithm>

#include "core/base/log.hpp"
#include "core/text/text.hpp"
#include "store/engines/mysql_connection.hpp"

namespace shortlink {
namespace {

std::string server_name(const Address& address) { return "MySQL " + format_address(address); }

void check_for_pause(ServerReport& report) {
    try {
        if (report.objection.empty() && report.connection->is_paused_member()) {
            report.is_paused = true;
            report.objection = report.name + ": it holds up writes, as under a backup's lock";
        }
    } catch (const StoreError& error) {
        report = {.name = report.name, .objection = error.what()};
    }
}

}  // namespace

ServerList::ServerList(const StoreSettings& settings, ServerMemory memory)
    : settings_(*settings.mysql),
      timeout_(settings.timeout),
      memory_(std::move(memory)),
      choice_(memory_.choice != nullptr ? *memory_.choice : own_choice_) {}

ServerConnection ServerList::connect(std::chrono::milliseconds timeout) {
    if (!has_several()) {
        return {connect_mysql(settings_, settings_.addresses.front(), {timeout_, timeout})};
    }
    const std::size_t choice = choice_;
    if (choice == 0) {
        return choose(timeout, choice, std::nullopt);
    }
    ServerReport report = ask(choice - 1, timeout, memory_.seen());
    if (report.objection.empty()) {
        return {std::move(report.connection), choice - 1};
    }
    return choose(timeout, choice, std::move(report));
}

ServerConnection ServerList::connect_replica(std::chrono::milliseconds timeout) const {
    return {connect_mysql(settings_, *settings_.replica, {timeout, timeout}, MysqlRole::replica), replica};
}

void ServerList::confirm_commit(const ServerConnection& committed) {
    if (is_in_use(committed.server)) {
        return;
    }
    const LogHead head = read_log_head(*committed.connection);
    const ServerConnection current = connect(timeout_);
    if (has_lost(*current.connection, read_log_head(*current.connection), head)) {
        throw StoreError(StoreError::Kind::timeout,
                         concat(server_name(settings_.addresses[committed.server]),
                                ": a commit ended after the node had turned to another server"));
    }
}

bool ServerList::give_up_on(std::size_t server) {
    if (server == replica) {
        replica_down_ = true;
        return false;
    }
    if (!has_several() || !is_in_use(server)) {
        return has_several();
    }
    try {
        const std::string name = server_name(settings_.addresses[server]);
        choose(timeout_, server + 1, ServerReport{.name = name, .objection = name + " does not answer"});
        return true;
    } catch (const StoreError&) {
        return false;
    }
}

void ServerList::probe() {
    try {
        // A primary that has been made read-only keeps its connections open, and only a new one finds that out.
        if (has_several()) {
            choose(timeout_, choice_, std::nullopt);
        } else {
            memory_.on_probe({});
        }
    } catch (const StoreError&) {
        // The next poll reports an outage.
    }
    memory_.on_replica(objection_to_replica());
}

void ServerList::probe_replica() {
    if (replica_down_ && objection_to_replica().empty()) {
        replica_down_ = false;
    }
}

std::string ServerList::objection_to_replica() const {
    try {
        if (settings_.replica) {
            read_log_head(*connect_replica(timeout_).connection);
        }
        return {};
    } catch (const StoreError& error) {
        return error.what();
    }
}

ServerReport ServerList::ask(std::size_t server, std::chrono::milliseconds timeout, const LogHead& seen) const {
    ServerReport report{server_name(settings_.addresses[server])};
    try {
        report.connection = connect_mysql(settings_, settings_.addresses[server], {timeout_, timeout});
        examine_server(report, seen);
        return report;
    } catch (const StoreError& error) {
        return {.name = report.name, .denies = error.kind() == StoreError::Kind::denied, .objection = error.what()};
    }
}

ServerConnection ServerList::choose(std::chrono::milliseconds timeout, std::size_t choice,
                                    std::optional<ServerReport> in_use) {
    const NodeHistory history{memory_.seen(), last_used(choice), choice == 0};
    std::vector<ServerReport> reports;
    for (std::size_t server = 0; server < settings_.addresses.size(); ++server) {
        reports.push_back(in_use && server + 1 == choice ? std::move(*in_use) : ask(server, timeout, history.seen));
    }
    std::ranges::for_each(reports, check_for_pause);
    memory_.on_probe(reports);
    const std::size_t best = choose_server(reports, history);
    const std::size_t before = choice == 0 ? 0 : choice - 1;
    if (best + 1 != choice && choice_.compare_exchange_strong(choice, best + 1)) {
        memory_.save_address(format_address(settings_.addresses[best]));
        if (best != before) {
            memory_.on_failover();
        }
        const std::string& objection = reports[before].objection;
        if (best < before) {
            log(Severity::warning, "returning to " + reports[best].name);
        } else if (best > before) {
            log(Severity::warning, concat("turning to ", reports[best].name, "; ",
                                          objection.empty() ? "it has the newest data" : objection));
        }
    }
    if (reports[best].has_all_seen) {
        warn_of_unfit_servers(reports);
    }
    return {std::move(reports[best].connection), best};
}

std::optional<std::size_t> ServerList::last_used(std::size_t choice) const {
    if (choice != 0) {
        return choice - 1;
    }
    const auto& addresses = settings_.addresses;
    const auto found = std::find(addresses.begin(), addresses.end(), parse_address(memory_.last_address()));
    return found == addresses.end() ? std::nullopt : std::optional<std::size_t>(found - addresses.begin());
}

// A standby is expected to lag. A server that takes writes and lacks the store needs an operator.
void ServerList::warn_of_unfit_servers(std::span<const ServerReport> reports) {
    std::set<std::string> objections;
    for (const ServerReport& report : reports) {
        if (report.connection && !report.connection->is_read_only() && !report.has_all_seen) {
            objections.insert(report.objection);
        }
    }
    const std::lock_guard lock(warned_mutex_);
    for (const std::string& objection : objections) {
        if (!warned_.contains(objection)) {
            log(Severity::warning, "not using " + objection);
        }
    }
    warned_ = std::move(objections);
}

}  // namespace shortlink
