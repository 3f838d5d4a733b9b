// Logging in and out, and who the caller is.
#include <array>
#include <nlohmann/json.hpp>

#include "api/formats/account_json.hpp"
#include "api/http/credentials.hpp"
#include "api/rest/routes.hpp"

namespace shortlink {
namespace {

Result<Response> get_me(Call& call) {
    constexpr std::array ways{"key", "single_sign_on", "cookie"};
    const char* way = ways.at(static_cast<std::size_t>(sign_in_of(call.request)));
    return json_response(200, {{"name", call.caller.name},
                               {"admin", call.caller.admin},
                               {"scope", name_of(call.caller.scope)},
                               {"teams", roles_to_json(call.caller.teams)},
                               {"signed_in_with", way}});
}

Result<IssuedKey> log_in_with_password(const Call& call, const Json& fields) {
    const Result<std::string> name = read_required_text(fields, "name");
    const Result<std::string> password = name.ok() ? read_required_text(fields, "password") : name;
    const Result<User> user =
        password.ok() ? call.services.passwords().check(*name, *password, call.request.client) : password.problem();
    return user.ok() ? call.services.logins().start_with_password(*user, *password) : user.problem();
}

Result<IssuedKey> log_in_with_key(const Call& call, const Json& fields) {
    if (fields.size() > 1) {
        return field_problem("key", R"(takes the place of "name" and "password"; send the one or the others)");
    }
    const Result<std::string> key = read_required_text(fields, "key");
    const Result<Caller> caller =
        key.ok() ? call.services.authenticator().authenticate(*key, call.request.client) : key.problem();
    return caller.ok() ? call.services.logins().start_with_key(*caller, *key) : caller.problem();
}

// The node then knows an admin from the start, should the store fail before their next call.
Result<Caller> identify_new_login(const Call& call, const std::string& key) {
    return call.services.recent_admins().watch(
        key, false, [&] { return call.services.authenticator().authenticate_new(key, call.request.client); });
}

Result<Response> post_login(Call& call) {
    const Request& request = call.request;
    const bool cross_origin = is_cross_origin(request);
    if (cross_origin && request.scope.policy->cors_origins.empty()) {
        return Problem{Error::forbidden, "a page of another site cannot log in here without shortlink_cors"};
    }
    const Result<Json> fields = call.json();
    if (Refusal refusal = fields.ok() ? check_object(*fields, "", {"name", "password", "key"}) : fields.problem()) {
        return *refusal;
    }
    const Result<IssuedKey> login = (fields->contains("key") ? log_in_with_key : log_in_with_password)(call, *fields);
    const Result<Caller> caller = login.ok() ? identify_new_login(call, login->key) : login.problem();
    if (!caller.ok()) {
        return caller.problem();
    }
    const Time expiry = login->stored.expires_at.value_or(Time());
    Response response = json_response(
        200,
        {{"name", caller->name}, {"admin", caller->admin}, {"key", login->key}, {"expires_at", format_time(expiry)}});
    // Another site must not be able to log a visitor in under a name of its choice.
    if (!cross_origin) {
        response.headers.push_back(login_cookie(request, login->key, expiry - login->stored.created_at));
    }
    return response;
}

// A blocked user can do this too, or the login would work again once the block is lifted.
Result<Response> post_logout(Call& call) {
    const Result<Caller> caller = identify(call.services, call.request, Needs::identity);
    if (!caller.ok() && caller.problem().error != Error::blocked) {
        return caller.problem();
    }
    if (!caller.ok() || caller->login_id != 0) {
        const std::string_view key = credentials_in(call.request).key();
        call.services.logins().end(key);
        call.services.recent_admins().forget(key);
    }
    return Response{204, {}, {}, {login_cookie(call.request, "", {})}};
}

}  // namespace

std::span<const Route> login_routes() {
    static constexpr std::array routes{
        Route{"GET", "v1/me", Needs::identity, get_me, true},
        Route{"POST", "v1/login", Needs::nothing, post_login},
        Route{"POST", "v1/logout", Needs::nothing, post_logout},
    };
    return routes;
}

}  // namespace shortlink
