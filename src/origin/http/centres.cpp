#include "origin/http/centres.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "cache/condition_table.hpp"
#include "core/base/json.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "origin/wire/messages.hpp"

namespace shortlink {
namespace {

constexpr std::size_t warm_connections = 2;
// Well within the minute after which proxies commonly close an idle connection.
constexpr std::chrono::seconds ping_interval{20};
constexpr std::size_t largest_problem = 4096;

std::string describe_failure(const HttpReply& reply) {
    if (reply.status == 0) {
        return reply.fault;
    }
    const Result<Json> problem = parse_json(std::string_view(reply.body).substr(0, largest_problem));
    if (problem.ok() && problem->contains("detail") && problem->at("detail").is_string()) {
        return concat("status ", reply.status, ", ", quote(problem->at("detail").get<std::string>()));
    }
    return reply.status >= 500 ? concat("status ", reply.status)
                               : concat("status ", reply.status, ", and not as shortlink_serve_edges answers");
}

// A failure below 500 is a refusal before any work.
bool may_have_counted(const HttpReply& reply) { return reply.was_sent && (reply.status < 300 || reply.status >= 500); }

}  // namespace

Centres::Centres(const Settings& settings, Zone& zone)
    : settings_(settings), urls_(settings.origin->urls), choice_(zone.server_choice()), zone_(zone) {}

void Centres::post(Caller caller, const HttpPost& request, const Accept& accept) {
    std::vector<std::size_t> places(urls_.size());
    std::iota(places.begin(), places.end(), 0);
    std::stable_partition(places.begin(), places.end(),
                          [first = chosen()](std::size_t place) { return place == first; });
    std::vector<std::string> faults;
    bool is_refused = false;
    for (const std::size_t place : places) {
        std::unique_ptr<HttpConnection> connection = borrow(caller, urls_[place]);
        const HttpReply reply = connection->post(request);
        give_back(caller, std::move(connection));
        if (reply.status == 200 && accept(reply.body)) {
            return faults.empty() ? void() : choose(place, faults.front());
        }
        faults.push_back(concat(urls_[place], ": ", describe_failure(reply)));
        if (request.is_called_off && request.is_called_off()) {
            break;
        }
        zone_.counters().add(Counter::store_errors);
        is_refused = is_refused || reply.status == 401 || reply.status == 403;
        if (!request.may_repeat && may_have_counted(reply)) {
            break;
        }
    }
    if (is_refused) {
        zone_.conditions().raise(Condition::store_refuses, join(faults, "; "));
    }
    throw OriginUnreachable(join(faults, "; "));
}

void Centres::choose(std::size_t place, std::string_view reason) {
    if (choice_.exchange(place) != place) {
        zone_.counters().add(Counter::failovers);
        log(Severity::warning, concat("this edge now asks ", urls_[place], " (", reason, ")"));
    }
}

std::unique_ptr<HttpConnection> Centres::borrow(Caller caller, const std::string& url) {
    const std::lock_guard lock(mutex_);
    Connections& idle = idle_.at(static_cast<std::size_t>(caller));
    std::erase_if(idle, [](const auto& connection) { return !connection->is_warm(); });
    const auto found = std::find_if(idle.rbegin(), idle.rend(), [&](const auto& each) { return each->url() == url; });
    if (found == idle.rend()) {
        return std::make_unique<HttpConnection>(settings_, url);
    }
    std::unique_ptr<HttpConnection> connection = std::move(*found);
    idle.erase(std::next(found).base());
    return connection;
}

void Centres::give_back(Caller caller, std::unique_ptr<HttpConnection> connection) {
    if (connection->is_warm()) {
        const std::lock_guard lock(mutex_);
        idle_.at(static_cast<std::size_t>(caller)).push_back(std::move(connection));
    }
}

void Centres::tend(const std::function<bool()>& is_called_off) {
    for (std::size_t place = 0; place < chosen() && zone_.freshness().lead().is_mine(); ++place) {
        std::unique_ptr<HttpConnection> connection = borrow(Caller::background, urls_[place]);
        if (ping(*connection, is_called_off)) {
            choose(place, "it answers again");
        }
        give_back(Caller::background, std::move(connection));
    }
    for (std::size_t i = 0; i < warm_connections && !zone_.freshness().store_is_down(); ++i) {
        std::unique_ptr<HttpConnection> connection = take_cooling();
        if (!connection || !ping(*connection, is_called_off)) {
            return;
        }
        give_back(Caller::visitor, std::move(connection));
    }
}

std::unique_ptr<HttpConnection> Centres::take_cooling() {
    const std::string& url = urls_[chosen()];
    const auto is_cooling = [now = current_instant()](const auto& each) {
        return now - each->used_at() >= ping_interval;
    };
    const std::lock_guard lock(mutex_);
    std::erase_if(idle_.at(static_cast<std::size_t>(Caller::background)), is_cooling);
    Connections& idle = idle_.at(static_cast<std::size_t>(Caller::visitor));
    std::erase_if(idle, [&](const auto& each) { return !each->is_warm() || each->url() != url; });
    while (idle.size() > warm_connections && is_cooling(idle.front())) {
        idle.erase(idle.begin());
    }
    if (idle.size() < warm_connections) {
        return std::make_unique<HttpConnection>(settings_, url);
    }
    if (!is_cooling(idle.front())) {
        return nullptr;
    }
    std::unique_ptr<HttpConnection> connection = std::move(idle.front());
    idle.erase(idle.begin());
    return connection;
}

bool Centres::ping(HttpConnection& connection, const std::function<bool()>& is_called_off) const {
    const HttpReply reply = connection.post({.path = wire::path_of<wire::Lookup>(),
                                             .body = wire::encode(wire::Lookup()),
                                             .longest_silence = settings_.store.timeout,
                                             .is_called_off = is_called_off});
    return reply.status == 200 && wire::decode<wire::LookupReply>(reply.body);
}

}  // namespace shortlink
