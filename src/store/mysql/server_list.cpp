#include "store/mysql/server_list.hpp"

#include "core/log.hpp"
#include "core/text.hpp"
#include "store/change_log.hpp"
#include "store/mysql/mysql_connection.hpp"

namespace shortlink {

ServerList::ServerList(const StoreSettings& settings, std::atomic<std::size_t>* shared_choice)
    : settings_(*settings.mysql),
      timeout_(settings.timeout),
      choice_(shared_choice != nullptr ? *shared_choice : own_choice_) {}

std::unique_ptr<Connection> ServerList::connect(std::chrono::milliseconds timeout, std::size_t& server) {
    const std::size_t count = settings_.addresses.size();
    std::size_t chosen = choice_;
    std::vector<std::string> failures;
    for (std::size_t i = 0; i < count; ++i) {
        server = (chosen + i) % count;
        try {
            std::unique_ptr<Connection> connection = connect_to(server, timeout);
            if (i > 0 && choice_.compare_exchange_strong(chosen, server)) {
                log(Severity::warning,
                    concat("turning to MySQL ", format_address(settings_.addresses[server]), "; ", failures.front()));
            }
            return connection;
        } catch (const StoreError& error) {
            failures.emplace_back(error.what());
        }
    }
    throw StoreError(StoreError::Kind::unreachable, join(failures, "; "));
}

std::unique_ptr<Connection> ServerList::connect_replica(std::chrono::milliseconds timeout) const {
    return connect_mysql(settings_, *settings_.replica, {timeout, timeout}, MysqlRole::replica);
}

bool ServerList::give_up_on(std::size_t server) {
    if (server == replica) {
        replica_down_ = true;
        return false;
    }
    const std::size_t next = (server + 1) % settings_.addresses.size();
    if (next == server) {
        return false;
    }
    if (choice_.compare_exchange_strong(server, next)) {
        log(Severity::warning, concat("turning to MySQL ", format_address(settings_.addresses[next]), "; ",
                                      format_address(settings_.addresses[server]), " does not answer"));
    }
    return true;
}

void ServerList::probe() {
    // A primary that has been made read-only keeps its connections open, and only a new one finds that out.
    if (settings_.addresses.size() > 1) {
        try {
            std::size_t server = 0;
            connect(timeout_, server);
        } catch (const StoreError&) {
            // The next poll reports the outage.
        }
    }
    std::size_t chosen = choice_;
    for (std::size_t server = 0; server < chosen; ++server) {
        if (works(server)) {
            if (choice_.compare_exchange_strong(chosen, server)) {
                log(Severity::warning, concat("returning to MySQL ", format_address(settings_.addresses[server])));
            }
            break;
        }
    }
    if (replica_down_ && works(replica)) {
        replica_down_ = false;
        log(Severity::warning, "the replica answers again");
    }
}

std::unique_ptr<Connection> ServerList::connect_to(std::size_t server, std::chrono::milliseconds timeout) const {
    const MysqlRole role = settings_.addresses.size() > 1 ? MysqlRole::one_of_several : MysqlRole::only_server;
    return connect_mysql(settings_, settings_.addresses[server], {timeout_, timeout}, role);
}

bool ServerList::works(std::size_t server) const {
    try {
        read_log_head(*(server == replica ? connect_replica(timeout_) : connect_to(server, timeout_)));
        return true;
    } catch (const StoreError&) {
        return false;
    }
}

}  // namespace shortlink
