// A backup of the whole store, and its restore.
#include <array>
#include <nlohmann/json.hpp>

#include "api/rest/routes.hpp"
#include "service/access/permission.hpp"
#include "service/backup/backups.hpp"

namespace shortlink {
namespace {

// A backup holds keys, and a restore makes them, so a key with an expiry or a quota could get round its limits.
Refusal check_backup_call(const Call& call) {
    const Result<Form> query = call.query({});
    return query.ok() ? check_may_grant(call.caller, std::nullopt) : query.problem();
}

Result<Response> post_backup(Call& call) {
    if (Refusal refusal = check_backup_call(call)) {
        return *refusal;
    }
    // An nginx in front would keep the secrets in its own temporary files.
    Response response{.content_type = "application/octet-stream", .headers = {{"X-Accel-Buffering", "no"}}};
    if (Refusal refusal = assign(response.growing_body, call.services.backups().start())) {
        return *refusal;
    }
    return response;
}

Result<Response> post_restore(Call& call) {
    const Refusal refusal = check_backup_call(call);
    const Result<RestoreStage> stage = refusal ? *refusal : call.services.backups().restore(call.request.body);
    if (!stage.ok()) {
        return stage.problem();
    }
    constexpr std::array names{"emptying", "loading", "done"};
    return json_response(200, {{"stage", names.at(static_cast<std::size_t>(*stage))}});
}

}  // namespace

std::span<const Route> backup_routes() {
    static constexpr std::array routes{
        Route{"POST", "v1/backup", Needs::admin, post_backup},
        Route{"POST", "v1/restore", Needs::admin, post_restore},
    };
    return routes;
}

}  // namespace shortlink
