#include "api/health.hpp"

#include <nlohmann/json.hpp>

#include "service/request_counters.hpp"

namespace shortlink {
namespace {

const char* store_status(Contact contact) {
    switch (contact) {
        case Contact::none_yet: return "starting";
        case Contact::following: return "ok";
        case Contact::catching_up: return "catching_up";
        default: return "down";
    }
}

const char* redis_status(const Node& node, RedisTier::Health redis) {
    if (!node.settings.redis) {
        return "off";
    }
    if (redis.servers_down == 0) {
        return "ok";
    }
    return redis.servers_down < redis.servers ? "degraded" : "down";
}

Json health_to_json(Node& node, RedisTier::Health redis, const LinkCache::Usage& memory) {
    const Freshness& freshness = node.zone.freshness();
    const Contact contact = freshness.contact();
    const SpoolLevel& spool = node.zone.counters().spool();
    const bool spool_full = spool.bytes >= node.settings.spool_size - node.settings.spool_size / 20;
    const bool caches_serve =
        freshness.may_serve_stale(current_instant()) && (memory.links > 0 || redis.servers_down < redis.servers);
    const char* status = contact == Contact::lost || redis.servers_down > 0 || spool_full ? "degraded" : "ok";
    return {
        {"status", contact == Contact::lost && !caches_serve ? "down" : status},
        {"memory", {{"status", "ok"}, {"links", memory.links}}},
        {"redis",
         {{"status", redis_status(node, redis)}, {"servers", redis.servers}, {"servers_down", redis.servers_down}}},
        {"store", {{"status", store_status(contact)}, {"poll_age_seconds", poll_age_in_seconds(node)}}},
        {"spool",
         {{"status", spool_full ? "full" : "ok"}, {"bytes", spool.bytes.load()}, {"files", spool.files.load()}}},
    };
}

}  // namespace

double poll_age_in_seconds(Node& node) {
    const Instant polled_at = node.zone.freshness().polled_at();
    return std::chrono::duration<double>(current_instant() - polled_at).count();
}

Response health_response(Node& node, RedisTier::Health redis) {
    const Json health = health_to_json(node, redis, node.zone.links().usage());
    return json_response(health["status"] == "down" ? 503 : 200, health);
}

Response node_response(Node& node, RedisTier::Health redis) {
    const Counters& counters = node.zone.counters();
    const LinkCache::Usage memory = node.zone.links().usage();
    Json state = health_to_json(node, redis, memory);
    std::uint64_t requests = requests_answered_by(counters, Source::none);
    for (const auto& [name, source] :
         {std::pair("memory", Source::memory), std::pair("redis", Source::redis), std::pair("store", Source::store)}) {
        const std::uint64_t answered = requests_answered_by(counters, source);
        state[name]["requests"] = answered;
        requests += answered;
    }
    state["version"] = SHORTLINK_VERSION;
    state["requests"] = requests;
    state["memory"]["used_bytes"] = memory.bytes;
    state["memory"]["capacity_bytes"] = memory.capacity;
    state["memory"]["evictions"] = counters.total(Counter::evictions);
    state["redis"]["errors"] = counters.total(Counter::redis_errors);
    state["store"]["errors"] = counters.total(Counter::store_errors);
    state["store"]["kind"] = node.settings.store.mysql ? "mysql" : "sqlite";
    state["spool"]["dropped_clicks"] =
        counters.total(Counter::clicks_dropped_buffer_full) + counters.total(Counter::clicks_dropped_spool_full) +
        counters.total(Counter::clicks_dropped_write_failed) + counters.total(Counter::clicks_dropped_damaged);
    return json_response(200, state);
}

}  // namespace shortlink
