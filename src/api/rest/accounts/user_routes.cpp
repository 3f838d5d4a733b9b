// Adding, listing, editing and deleting users.
#include <array>
#include <functional>
#include <nlohmann/json.hpp>

#include "api/formats/account_json.hpp"
#include "api/rest/accounts/owner_calls.hpp"
#include "api/rest/routes.hpp"

namespace shortlink {
namespace {

Result<Response> post_user(Call& call) {
    const Result<Json> fields = call.json();
    const Result<UserChange> settings = fields.ok() ? read_user_change(*fields) : fields.problem();
    const Result<std::string> name = settings.ok() ? read_required_text(*fields, "name") : settings.problem();
    return owner_response(201, name.ok() ? call.accounts().add_user(*name, *settings) : name.problem());
}

Result<Response> get_users(Call& call) {
    return page_of_owners(call, "users", std::bind_front(&Accounts::list_users, call.accounts()));
}

Result<Response> get_user(Call& call) { return owner_response(200, call.accounts().get_user(call.arguments[0])); }

Result<Response> patch_user(Call& call) {
    const Result<Json> fields = read_owner_patch(call);
    const Result<UserChange> change = fields.ok() ? read_user_change(*fields) : fields.problem();
    const Caller& caller = call.caller;
    // Accounts refuses all others who would block themselves.
    if (change.ok() && change->blocked == true && caller.admin && caller.name == call.arguments[0] &&
        caller.name != admin_name) {
        if (Refusal refusal = check_forced(call.request.query, "this would block your own account", "blocks_oneself")) {
            return *refusal;
        }
    }
    return owner_response(200, change.ok() ? call.accounts().edit_user(call.arguments[0], *change) : change.problem());
}

Result<Response> delete_user(Call& call) {
    const Result<LinkFate> fate = read_link_fate(call);
    return removal_response(fate.ok() ? call.accounts().delete_user(call.arguments[0], *fate) : fate.problem());
}

}  // namespace

std::span<const Route> user_routes() {
    static constexpr std::array routes{
        Route{"POST", "v1/users", Needs::admin, post_user},
        Route{"GET", "v1/users", Needs::admin_read, get_users},
        Route{"GET", "v1/users/{name}", Needs::read_account, get_user},
        Route{"PATCH", "v1/users/{name}", Needs::write_account, patch_user},
        Route{"DELETE", "v1/users/{name}", Needs::admin, delete_user},
    };
    return routes;
}

}  // namespace shortlink
