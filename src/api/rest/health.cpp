#include "api/rest/health.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cache/condition_table.hpp"
#include "core/base/store_clock.hpp"
#include "service/resolve/request_counters.hpp"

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

const char* redis_status(const Settings& settings, RedisHealth redis) {
    if (!settings.redis) {
        return "off";
    }
    if (redis.servers_down == 0) {
        return "ok";
    }
    return redis.servers_down < redis.servers ? "degraded" : "down";
}

const char* copy_status(const CopyStatus& copy) {
    if (!copy.is_on) {
        return "off";
    }
    if (copy.is_full) {
        return "full";
    }
    if (!copy.is_complete) {
        return "building";
    }
    return copy.is_behind ? "behind" : "ok";
}

const char* clock_status() {
    if (!knows_store_time()) {
        return "unknown";
    }
    return is_clock_skewed() ? "skewed" : "ok";
}

bool serves_links(const Settings& settings, Zone& zone, bool holds_links) {
    const Freshness& freshness = zone.freshness();
    const Contact contact = freshness.contact();
    if (!settings.has_origin() || contact == Contact::following || contact == Contact::catching_up) {
        return true;
    }
    // Waiting will not mend that, so such a node must not take the place of one that works.
    const bool was_only_refused = freshness.cursor() == 0 && zone.conditions().holds(Condition::store_refuses);
    return !was_only_refused && freshness.store_id() != 0 && freshness.may_serve_stale(current_instant()) &&
           holds_links;
}

void add_conditions(Json& health, const Conditions& conditions) {
    health["conditions"] = Json::array();
    for (const ConditionRow& row : condition_table) {
        if (row.part.empty() || !conditions.holds(row.condition)) {
            continue;
        }
        health["status"] = "degraded";
        health["conditions"].push_back(row.name);
        // A copy that cannot be written is behind or incomplete as well.
        if (Json& status = health[row.part]["status"]; status == "ok" || row.condition == Condition::copy_failing) {
            status = row.word;
        }
    }
}

Json health_to_json(const Settings& settings, Zone& zone, RedisHealth redis, const CopyStatus& copy,
                    const LinkCache::Usage& memory) {
    const Contact contact = zone.freshness().contact();
    const SpoolLevel& spool = zone.counters().spool();
    const bool spool_full = spool.bytes >= settings.spool_size - settings.spool_size / 20;
    const bool is_degraded = contact == Contact::lost || redis.servers_down > 0 || spool_full || is_clock_skewed();
    Json health{
        {"status", is_degraded ? "degraded" : "ok"},
        {"memory", {{"status", "ok"}, {"links", memory.links}}},
        {"copy", {{"status", copy_status(copy)}, {"links", copy.links}, {"bytes", copy.bytes}}},
        {"redis",
         {{"status", redis_status(settings, redis)}, {"servers", redis.servers}, {"servers_down", redis.servers_down}}},
        {"store",
         {{"status", settings.has_origin() ? store_status(contact) : "off"},
          {"poll_age_seconds", poll_age_in_seconds(zone)},
          {"failovers", zone.counters().total(Counter::failovers)}}},
        {"clock", {{"status", clock_status()}, {"skew_seconds", clock_skew_in_seconds()}}},
        {"spool",
         {{"status", spool_full ? "full" : "ok"}, {"bytes", spool.bytes.load()}, {"files", spool.files.load()}}},
    };
    add_conditions(health, zone.conditions());
    if (!serves_links(settings, zone, memory.links > 0 || copy.can_serve || redis.servers_down < redis.servers)) {
        health["status"] = "down";
    }
    return health;
}

}  // namespace

double poll_age_in_seconds(Zone& zone) {
    const Instant polled_at = zone.freshness().polled_at();
    return std::chrono::duration<double>(current_instant() - polled_at).count();
}

double clock_skew_in_seconds() {
    return std::chrono::duration<double>(std::chrono::round<std::chrono::milliseconds>(clock_skew())).count();
}

const Address& active_address(const MysqlSettings& settings, Zone& zone) {
    return settings.addresses.at(std::max<std::size_t>(zone.server_choice(), 1) - 1);
}

Response health_response(const Settings& settings, Zone& zone, RedisHealth redis, const CopyStatus& copy) {
    const Json health = health_to_json(settings, zone, redis, copy, zone.links().usage());
    return json_response(health["status"] == "down" ? 503 : 200, health);
}

Response node_response(const Settings& settings, Zone& zone, RedisHealth redis, const CopyStatus& copy) {
    const Counters& counters = zone.counters();
    const LinkCache::Usage memory = zone.links().usage();
    Json state = health_to_json(settings, zone, redis, copy, memory);
    std::uint64_t requests = requests_answered_by(counters, Source::none);
    for (const auto& [name, source] : {std::pair("memory", Source::memory), std::pair("copy", Source::copy),
                                       std::pair("redis", Source::redis), std::pair("store", Source::store)}) {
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
    state["store"]["kind"] = settings.store.mysql ? "mysql" : "sqlite";
    if (settings.store.mysql) {
        state["store"]["address"] = format_address(active_address(*settings.store.mysql, zone));
    }
    state["spool"]["dropped_clicks"] =
        counters.total(Counter::clicks_dropped_buffer_full) + counters.total(Counter::clicks_dropped_spool_full) +
        counters.total(Counter::clicks_dropped_write_failed) + counters.total(Counter::clicks_dropped_damaged);
    return json_response(200, state);
}

}  // namespace shortlink
