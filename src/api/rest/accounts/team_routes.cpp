// Teams and their members.
#include <array>
#include <functional>
#include <nlohmann/json.hpp>

#include "api/formats/account_json.hpp"
#include "api/rest/accounts/owner_calls.hpp"
#include "api/rest/routes.hpp"

namespace shortlink {
namespace {

Result<Response> post_team(Call& call) {
    const Result<Json> fields = call.json();
    const Result<std::optional<Quota>> quota = fields.ok() ? read_team_quota(*fields) : fields.problem();
    const Result<std::string> name = quota.ok() ? read_required_text(*fields, "name") : quota.problem();
    return owner_response(201, name.ok() ? call.teams().add(*name, quota->value_or(Quota())) : name.problem());
}

Result<Response> get_teams(Call& call) {
    return page_of_owners(call, "teams", std::bind_front(&Teams::list, call.teams()));
}

Result<Response> get_team(Call& call) { return owner_response(200, call.teams().get(call.arguments[0])); }

Result<Response> patch_team(Call& call) {
    const Result<Json> fields = read_owner_patch(call);
    const Result<std::optional<Quota>> quota = fields.ok() ? read_team_quota(*fields) : fields.problem();
    return owner_response(200, quota.ok() ? call.teams().edit(call.arguments[0], *quota) : quota.problem());
}

Result<Response> delete_team(Call& call) {
    const Result<LinkFate> fate = read_link_fate(call);
    return removal_response(fate.ok() ? call.teams().remove(call.arguments[0], *fate) : fate.problem());
}

Result<Response> put_member(Call& call) {
    const std::string& user = call.arguments[1];
    const Result<Json> fields = call.json();
    const Result<Role> role = fields.ok() ? read_member_role(*fields) : fields.problem();
    if (Refusal refusal = role.ok() ? call.teams().set_member(call.arguments[0], user, *role) : role.problem()) {
        return *refusal;
    }
    return json_response(200, {{"name", user}, {"role", name_of(*role)}});
}

Result<Response> remove_team_member(Call& call) {
    return no_content_unless(call.teams().remove_member(call.arguments[0], call.arguments[1]));
}

}  // namespace

// Teams asks for an admin only once it has told a stranger that there is no such team.
std::span<const Route> team_routes() {
    static constexpr std::array routes{
        Route{"POST", "v1/teams", Needs::admin, post_team},
        Route{"GET", "v1/teams", Needs::read_account, get_teams},
        Route{"GET", "v1/teams/{name}", Needs::read_account, get_team},
        Route{"PATCH", "v1/teams/{name}", Needs::write_account, patch_team},
        Route{"DELETE", "v1/teams/{name}", Needs::write_account, delete_team},
        Route{"PUT", "v1/teams/{name}/members/{user}", Needs::write_account, put_member},
        Route{"DELETE", "v1/teams/{name}/members/{user}", Needs::write_account, remove_team_member},
    };
    return routes;
}

}  // namespace shortlink
