// The state of the node that answers, and all nodes of the store: listing them, forgetting one, and waiting for them.
#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "api/rest/health.hpp"
#include "api/rest/routes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

Result<Response> get_node(Call& call) {
    const NodeState& node = call.services.node();
    const std::optional<RedisHealth> redis = node.redis_health();
    if (!redis) {
        return Problem{Error::unavailable, "the worker is too busy to report its state"};
    }
    if (call.caller.may_be_outdated) {
        Json problem = problem_to_json({Error::unavailable, "the store cannot say whether you are still an admin"});
        problem["health"] = Json::parse(health_response(node.settings, node.zone, *redis, node.copy.status()).body);
        return Response{503, "application/problem+json", dump_json(problem)};
    }
    return node_response(node.settings, node.zone, *redis, node.copy.status());
}

constexpr std::chrono::seconds default_sync_timeout{10};

Json listed_node_to_json(const ListedNode& listed) {
    const NodeReport& node = listed.seen.report;
    return {{"id", node.id},
            {"name", node.name},
            {"kind", node.is_edge ? "edge" : "store"},
            {"version", node.version},
            {"status", node_status_names.at(static_cast<std::size_t>(listed.status))},
            {"last_seen", format_time(whole_seconds(listed.seen.seen_at))},
            {"spool_bytes", node.spool_bytes},
            {"copy", {{"links", node.copy_links}, {"complete", node.copy_is_complete}}}};
}

Result<Response> get_nodes(Call& call) {
    if (const Result<Form> query = call.query({}); !query.ok()) {
        return query.problem();
    }
    Json list = Json::array();
    std::ranges::transform(call.services.nodes().list(), std::back_inserter(list), listed_node_to_json);
    return json_response(200, {{"nodes", std::move(list)}});
}

Result<Response> delete_node(Call& call) { return no_content_unless(call.services.nodes().forget(call.arguments[0])); }

Result<std::chrono::milliseconds> read_sync_timeout(const Call& call) {
    const Result<Json> body = call.request.body.empty() ? Json::object() : call.json();
    if (Refusal refusal = body.ok() ? check_object(*body, "", {"timeout"}) : body.problem()) {
        return *refusal;
    }
    const Json seconds = body->value("timeout", Json(default_sync_timeout.count()));
    if (!seconds.is_number() || seconds < 0 || seconds > longest_sync.count()) {
        return field_problem("timeout", concat("must be a number of seconds from 0 to ", longest_sync.count()));
    }
    return std::chrono::round<std::chrono::milliseconds>(std::chrono::duration<double>(seconds.get<double>()));
}

Result<Response> post_sync(Call& call) {
    const Result<std::chrono::milliseconds> timeout = read_sync_timeout(call);
    const Result<std::vector<std::string>> late =
        timeout.ok() ? call.services.nodes().sync(*timeout) : timeout.problem();
    if (!late.ok()) {
        return late.problem();
    }
    return json_response(200, {{"synced", late->empty()}, {"waiting_for", *late}});
}

}  // namespace

std::span<const Route> node_routes() {
    static constexpr std::array routes{
        Route{"GET", "v1/node", Needs::admin_read, get_node, true},
        Route{"GET", "v1/nodes", Needs::admin_read, get_nodes},
        Route{"DELETE", "v1/nodes/{id}", Needs::admin, delete_node},
        Route{"POST", "v1/sync", Needs::admin_write, post_sync},
    };
    return routes;
}

}  // namespace shortlink
