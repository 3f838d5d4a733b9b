// shortlink_metrics: the node's counters in Prometheus' text format.
#include <charconv>
#include <numeric>

#include "api/rest/health.hpp"
#include "cache/api_calls.hpp"
#include "cache/condition_table.hpp"
#include "core/text/text.hpp"
#include "nginx/handlers/handlers.hpp"
#include "nginx/http/response.hpp"
#include "nginx/worker/worker.hpp"
#include "service/resolve/request_counters.hpp"
#include "service/visit/visit.hpp"

namespace shortlink {
namespace {

std::string shortest_decimal(double value) {
    std::array<char, 64> text{};
    return {text.data(), std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed).ptr};
}

std::string metric_label(std::string_view name, std::string_view value) {
    std::string label = concat(name, "=\"");
    for (const char c : value) {
        label.append(c == '"' || c == '\\' ? "\\" : "").push_back(c);
    }
    return label + '"';
}

class Exposition {
public:
    Exposition& family(std::string_view type, std::string_view name, std::string_view help) {
        name_ = concat("shortlink_", name);
        text_ += concat("# HELP ", name_, " ", help, "\n# TYPE ", name_, " ", type, "\n");
        return *this;
    }
    Exposition& counter(std::string_view name, std::string_view help) { return family("counter", name, help); }
    Exposition& gauge(std::string_view name, std::string_view help) { return family("gauge", name, help); }

    template <typename Value>
    Exposition& sample(const Value& value, std::string_view labels = {}, std::string_view suffix = {}) {
        text_ += concat(name_, suffix, labels.empty() ? "" : concat("{", labels, "}"), " ", value, "\n");
        return *this;
    }

    // `count_in` gives the count of each bucket alone, and of what lies beyond the last bound.
    template <typename CountIn>
    void histogram_samples(std::string_view labels, std::span<const double> bounds, CountIn count_in,
                           std::uint64_t microseconds) {
        std::uint64_t count = 0;
        for (std::size_t index = 0; index <= bounds.size(); ++index) {
            count += count_in(index);
            const std::string bound = index < bounds.size() ? shortest_decimal(bounds[index]) : "+Inf";
            sample(count, concat(labels, ",", metric_label("le", bound)), "_bucket");
        }
        sample(shortest_decimal(static_cast<double>(microseconds) / 1e6), labels, "_sum");
        sample(count, labels, "_count");
    }

    std::string take() { return std::move(text_); }

private:
    std::string name_;
    std::string text_;
};

std::string tier_label(Source source) {
    return metric_label("tier", source == Source::none ? "none" : source_names.at(static_cast<std::size_t>(source)));
}

void expose_requests(Exposition& out, const Counters& counters) {
    out.counter("requests_total", "Requests for short URLs, by result and by the tier that answered.");
    for (std::size_t outcome = 1; outcome < outcome_names.size(); ++outcome) {
        for (const Source source :
             {Source::config, Source::memory, Source::copy, Source::redis, Source::store, Source::none}) {
            out.sample(counters.total(request_counter(outcome, source)),
                       concat(metric_label("result", outcome_names.at(outcome)), ",", tier_label(source)));
        }
    }
    out.family("histogram", "lookup_duration_seconds", "Waits after a miss in shared memory.");
    for (const Source source : {Source::copy, Source::redis, Source::store, Source::none}) {
        const auto count_in = [&](std::size_t index) { return counters.total(lookup_counter(source, index)); };
        out.histogram_samples(tier_label(source), lookup_bounds, count_in, count_in(lookup_sum));
    }
    out.gauge("queue_depth", "Codes being looked up, and API calls that wait for a thread.")
        .sample(counters.total(Gauge::lookup_queue), metric_label("queue", "lookup"))
        .sample(counters.total(Gauge::api_queue), metric_label("queue", "api"));
    out.counter("overloads_total", "Requests refused because a queue was full.")
        .sample(counters.total(Counter::overloads));
}

void expose_api_calls(Exposition& out, const ApiCalls& calls) {
    out.counter("api_requests_total", "Calls of the APIs, by route and status.");
    for (const ApiCalls::Series& series : calls.series()) {
        if (!series.labels().empty()) {
            out.sample(std::accumulate(series.buckets.begin(), series.buckets.end(), std::uint64_t{0}),
                       series.labels());
        }
    }
    out.family("histogram", "api_request_duration_seconds", "From a call's first byte to its answer.");
    for (const ApiCalls::Series& series : calls.series()) {
        if (!series.labels().empty()) {
            const auto count_in = [&](std::size_t index) { return series.buckets.at(index).load(); };
            out.histogram_samples(series.labels(), ApiCalls::bounds, count_in, series.microseconds);
        }
    }
}

void expose_conditions(Exposition& out, const Conditions& conditions) {
    out.gauge("condition", "One while the condition of that name holds.");
    for (const ConditionRow& row : condition_table) {
        out.sample(conditions.holds(row.condition) ? 1 : 0, metric_label("name", row.name));
    }
}

void expose_servers(Exposition& out, const Settings& settings, Zone& zone) {
    out.counter("store_failovers_total", "Changes of the address in use, returns included.")
        .sample(zone.counters().total(Counter::failovers));
    if (const std::optional<MysqlSettings>& mysql = settings.store.mysql) {
        out.gauge("store_address_active", "One for the address in use.");
        const Address& active = active_address(*mysql, zone);
        for (const Address& address : mysql->addresses) {
            out.sample(address == active ? 1 : 0, metric_label("address", format_address(address)));
        }
    }
    if (settings.origin) {
        out.gauge("store_address_active", "One for the address in use.");
        const std::vector<std::string>& urls = settings.origin->urls;
        for (std::size_t place = 0; place < urls.size(); ++place) {
            out.sample(place == zone.server_choice() % urls.size() ? 1 : 0, metric_label("address", urls[place]));
        }
    }
    if (settings.has_store()) {
        out.gauge("nodes", "The store's nodes and edges, by their status in v1/nodes.")
            .sample(zone.counters().total(Gauge::nodes_ok), metric_label("status", "ok"))
            .sample(zone.counters().total(Gauge::nodes_behind), metric_label("status", "behind"))
            .sample(zone.counters().total(Gauge::nodes_lost), metric_label("status", "lost"));
    }
}

void expose_tiers(Exposition& out, Zone& zone, RedisHealth redis) {
    const Counters& counters = zone.counters();
    const LinkCache::Usage usage = zone.links().usage();
    out.gauge("cache_links", "Links in shared memory.").sample(usage.links);
    out.gauge("cache_used_bytes", "The size of the links in shared memory.").sample(usage.bytes);
    out.gauge("cache_capacity_bytes", "The room for links in shared memory.").sample(usage.capacity);
    out.counter("cache_evictions_total", "Links that made way for others.").sample(counters.total(Counter::evictions));
    out.gauge("redis_servers", "Redis servers that are known.").sample(redis.servers);
    out.gauge("redis_servers_down", "Redis servers that are being skipped.").sample(redis.servers_down);
    out.gauge("store_up", "Zero if the last poll of the change log failed.")
        .sample(zone.freshness().store_is_down() ? 0 : 1);
    out.gauge("poll_age_seconds", "Time since the change log was last read to its end.")
        .sample(shortest_decimal(poll_age_in_seconds(zone)));
    out.gauge("clock_skew_seconds", "How far this machine's clock is ahead of the store's.")
        .sample(shortest_decimal(clock_skew_in_seconds()));
    out.counter("store_reads_total", "Reads of the store that looked up links for redirects.")
        .sample(counters.total(Counter::store_reads));
    out.counter("backend_errors_total", "Failures of the store and of Redis.")
        .sample(counters.total(Counter::store_errors), metric_label("backend", "store"))
        .sample(counters.total(Counter::redis_errors), metric_label("backend", "redis"));
}

void expose_copy(Exposition& out, const CopyStatus& copy) {
    out.gauge("copy_on", "One if the node keeps a copy of the links on disk.").sample(copy.is_on ? 1 : 0);
    out.gauge("copy_links", "Links in the copy, without the deleted ones.").sample(copy.links);
    out.gauge("copy_bytes", "The size of the copy's files.").sample(copy.bytes);
    out.gauge("copy_complete", "One if the copy holds every link.").sample(copy.is_complete ? 1 : 0);
}

void expose_clicks(Exposition& out, const Counters& counters, std::uint64_t spool_size) {
    out.gauge("spool_bytes", "The size of the click spool.").sample(counters.spool().bytes.load());
    out.gauge("spool_capacity_bytes", "The click spool's cap.").sample(spool_size);
    out.gauge("spool_files", "Spool files that wait for upload.").sample(counters.spool().files.load());
    out.counter("spool_errors_total", "Failures to write, read or upload spool files.")
        .sample(counters.total(Counter::spool_write_errors), metric_label("kind", "write"))
        .sample(counters.total(Counter::spool_damaged_files), metric_label("kind", "damaged"))
        .sample(counters.total(Counter::upload_errors), metric_label("kind", "upload"));
    out.counter("clicks_spooled_total", "Clicks written to the spool.").sample(counters.total(Counter::clicks_spooled));
    out.counter("clicks_stored_total", "Clicks committed to the store.").sample(counters.total(Counter::clicks_stored));
    out.counter("clicks_dropped_total", "Clicks that were lost.")
        .sample(counters.total(Counter::clicks_dropped_buffer_full), metric_label("reason", "buffer_full"))
        .sample(counters.total(Counter::clicks_dropped_spool_full), metric_label("reason", "spool_full"))
        .sample(counters.total(Counter::clicks_dropped_write_failed), metric_label("reason", "write_failed"))
        .sample(counters.total(Counter::clicks_dropped_damaged), metric_label("reason", "damaged"));
}

void expose_webhooks(Exposition& out, const Counters& counters) {
    out.counter("webhook_attempts_total", "Messages that this node has sent to webhooks.")
        .sample(counters.total(Counter::webhook_successes), metric_label("result", "delivered"))
        .sample(counters.total(Counter::webhook_failures), metric_label("result", "failed"));
    out.counter("webhook_messages_dropped_total", "Messages that were given up after 30 days.")
        .sample(counters.total(Counter::webhook_expiries));
    out.gauge("webhook_delay_seconds", "The age of the oldest message that waits for any webhook.")
        .sample(counters.total(Gauge::webhook_delay));
}

}  // namespace

ngx_int_t serve_metrics(ngx_http_request_t* r) {
    if ((r->method & (NGX_HTTP_GET | NGX_HTTP_HEAD)) == 0) {
        add_header(r, "Allow", "GET, HEAD");
        return NGX_HTTP_NOT_ALLOWED;
    }
    Node& node = this_worker->node;
    Exposition out;
    out.gauge("build_info", "The module's version.").sample(1, metric_label("version", SHORTLINK_VERSION));
    expose_requests(out, node.zone.counters());
    expose_api_calls(out, ApiCalls(node.zone.api_call_memory()));
    expose_conditions(out, node.zone.conditions());
    expose_servers(out, node.settings, node.zone);
    expose_tiers(out, node.zone, node.redirects.redis_health());
    expose_copy(out, node.redirects.copy.status());
    expose_clicks(out, node.zone.counters(), node.settings.spool_size);
    expose_webhooks(out, node.zone.counters());
    return send_response(r, {200, "text/plain; version=0.0.4; charset=utf-8", out.take()});
}

}  // namespace shortlink
