#include "nginx/observe.hpp"

#include "nginx/worker.hpp"
#include "service/click_pipeline.hpp"
#include "service/request_counters.hpp"

namespace shortlink {
namespace {

static_assert(outcome_names.size() <= most_outcomes && source_names.size() == source_count);

// After realip. An IPv4 client of an IPv6 socket is the same visitor as on an IPv4 socket.
std::string_view visitor_address(const ngx_connection_t& connection) {
    if (connection.sockaddr->sa_family == AF_INET) {
        return {reinterpret_cast<const char*>(&reinterpret_cast<const sockaddr_in*>(connection.sockaddr)->sin_addr), 4};
    }
    if (connection.sockaddr->sa_family != AF_INET6) {
        return {};
    }
    const in6_addr* address = &reinterpret_cast<const sockaddr_in6*>(connection.sockaddr)->sin6_addr;
    return std::string_view(reinterpret_cast<const char*>(address), 16).substr(IN6_IS_ADDR_V4MAPPED(address) ? 12 : 0);
}

Click click_of(const Visit& visit) {
    ngx_http_request_t* r = visit.r;
    const Record& record = visit.record;
    Click click{loop_time() + std::chrono::milliseconds(ngx_cached_time->msec), visit.key, record.owner, record.key_id};
    click.campaign = record.campaign;
    click.channel = channel_of(visit);
    click.destination = record.rules.empty() ? std::string_view() : visit.destination;
    click.country = evaluate(r, visit.conf.country);
    click.address = visitor_address(*r->connection);
    click.user_agent = r->headers_in.user_agent != nullptr ? view(r->headers_in.user_agent->value) : "";
    click.referrer = r->headers_in.referer != nullptr ? view(r->headers_in.referer->value) : "";
    for_each_header(r, [&](std::string_view name, std::string_view value) {
        if (name == "accept-language" && click.language.empty()) {
            click.language = value;
        } else if (name == "accept" && click.accept.empty()) {
            click.accept = value;
        }
    });
    click.preview = visit.outcome == Outcome::preview;
    click.logged = visit.conf.policy->clicks == ClickMode::log;
    click.address_mode = visit.conf.policy->click_address;
    return click;
}

}  // namespace

void observe_visit(const Visit& visit) {
    Node& node = this_worker->node;
    node.zone.counters().add(request_counter(static_cast<std::size_t>(visit.outcome), visit.source));
    const bool redirected = visit.outcome == Outcome::ok || visit.outcome == Outcome::stale;
    if (visit.r->method == NGX_HTTP_HEAD || (!redirected && visit.outcome != Outcome::preview)) {
        return;
    }
    if (visit.conf.policy->clicks != ClickMode::off) {
        node.clicks->record(click_of(visit));
    } else if (redirected && visit.record.key_id != 0) {
        node.clicks->record_use(visit.record.key_id, loop_time());
    }
}

void observe_lookup(const Visit& visit, std::chrono::nanoseconds time) {
    count_lookup(this_worker->node.zone.counters(), visit.source, time);
}

}  // namespace shortlink
