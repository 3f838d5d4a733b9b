// A user's keys.
#include <array>
#include <nlohmann/json.hpp>

#include "api/formats/account_json.hpp"
#include "api/rest/routes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {
namespace {

Result<Response> post_key(Call& call) {
    const Result<Json> fields = trim(call.request.body).empty() ? Json::object() : call.json();
    const Result<KeyRequest> request = fields.ok() ? read_key_request(*fields) : fields.problem();
    const Result<IssuedKey> issued =
        request.ok() ? call.accounts().add_key(call.arguments[0], *request) : request.problem();
    if (!issued.ok()) {
        return issued.problem();
    }
    Json json = key_to_json({issued->stored, {issued->stored.quota}});
    json["key"] = issued->key;
    return json_response(201, json);
}

Result<Response> get_keys(Call& call) {
    const Result<std::vector<KeyUsage>> keys = call.accounts().list_keys(call.arguments[0]);
    if (!keys.ok()) {
        return keys.problem();
    }
    Json list = Json::array();
    std::transform(keys->begin(), keys->end(), std::back_inserter(list), key_to_json);
    return json_response(200, {{"keys", std::move(list)}});
}

Result<Response> delete_key(Call& call) {
    return no_content_unless(call.accounts().revoke(call.arguments[0], parse_integer(call.arguments[1]).value_or(0)));
}

}  // namespace

std::span<const Route> key_routes() {
    static constexpr std::array routes{
        Route{"POST", "v1/users/{name}/keys", Needs::write_account, post_key},
        Route{"GET", "v1/users/{name}/keys", Needs::read_account, get_keys},
        Route{"DELETE", "v1/users/{name}/keys/{id}", Needs::write_account, delete_key},
    };
    return routes;
}

}  // namespace shortlink
