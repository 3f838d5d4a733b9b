// shortlink_metrics: the node's counters in Prometheus' text format.
#include <charconv>

#include "api/health.hpp"
#include "nginx/handlers.hpp"
#include "nginx/response.hpp"
#include "nginx/visit.hpp"
#include "nginx/worker.hpp"
#include "service/request_counters.hpp"

namespace shortlink {
namespace {

std::string shortest_decimal(double value) {
    std::array<char, 64> text{};
    return {text.data(), std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed).ptr};
}

// Label values are the module's own words, so none needs escaping.
std::string metric_label(std::string_view name, std::string_view value) { return concat(name, "=\"", value, "\""); }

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
        for (const Source source : {Source::memory, Source::redis, Source::store, Source::none}) {
            out.sample(counters.total(request_counter(outcome, source)),
                       concat(metric_label("result", outcome_names.at(outcome)), ",", tier_label(source)));
        }
    }
    out.family("histogram", "lookup_duration_seconds", "Waits after a miss in shared memory.");
    for (const Source source : {Source::redis, Source::store, Source::none}) {
        const std::string tier = tier_label(source);
        std::uint64_t count = 0;
        for (std::size_t index = 0; index <= lookup_bounds.size(); ++index) {
            count += counters.total(lookup_counter(source, index));
            const std::string bound = index < lookup_bounds.size() ? shortest_decimal(lookup_bounds.at(index)) : "+Inf";
            out.sample(count, concat(tier, ",", metric_label("le", bound)), "_bucket");
        }
        const auto microseconds = static_cast<double>(counters.total(lookup_counter(source, lookup_sum)));
        out.sample(shortest_decimal(microseconds / 1e6), tier, "_sum").sample(count, tier, "_count");
    }
    out.gauge("queue_depth", "Codes being looked up, and API calls that wait for a thread.")
        .sample(counters.total(Gauge::lookup_queue), metric_label("queue", "lookup"))
        .sample(counters.total(Gauge::api_queue), metric_label("queue", "api"));
    out.counter("overloads_total", "Requests refused because a queue was full.")
        .sample(counters.total(Counter::overloads));
}

void expose_tiers(Exposition& out, Node& node) {
    const Counters& counters = node.zone.counters();
    const LinkCache::Usage usage = node.zone.links().usage();
    const RedisTier::Health redis = redis_health(node);
    out.gauge("cache_links", "Links in shared memory.").sample(usage.links);
    out.gauge("cache_used_bytes", "The size of the links in shared memory.").sample(usage.bytes);
    out.gauge("cache_capacity_bytes", "The room for links in shared memory.").sample(usage.capacity);
    out.counter("cache_evictions_total", "Links that made way for others.").sample(counters.total(Counter::evictions));
    out.gauge("redis_servers", "Redis servers that are known.").sample(redis.servers);
    out.gauge("redis_servers_down", "Redis servers that are being skipped.").sample(redis.servers_down);
    out.gauge("store_up", "Zero if the last poll of the change log failed.")
        .sample(node.zone.freshness().store_is_down() ? 0 : 1);
    out.gauge("poll_age_seconds", "Time since the change log was last read to its end.")
        .sample(shortest_decimal(poll_age_in_seconds(node)));
    out.counter("store_reads_total", "Reads of the store that looked up links for redirects.")
        .sample(counters.total(Counter::store_reads));
    out.counter("backend_errors_total", "Failures of the store and of Redis.")
        .sample(counters.total(Counter::store_errors), metric_label("backend", "store"))
        .sample(counters.total(Counter::redis_errors), metric_label("backend", "redis"));
}

void expose_clicks(Exposition& out, Node& node) {
    const Counters& counters = node.zone.counters();
    out.gauge("spool_bytes", "The size of the click spool.").sample(counters.spool().bytes.load());
    out.gauge("spool_capacity_bytes", "The click spool's cap.").sample(node.settings.spool_size);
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
    expose_tiers(out, node);
    expose_clicks(out, node);
    return send_response(r, {200, "text/plain; version=0.0.4; charset=utf-8", out.take()});
}

}  // namespace shortlink
