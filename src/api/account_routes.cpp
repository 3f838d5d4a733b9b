// Logins, users, keys and blocks.
#include <nlohmann/json.hpp>

#include "api/account_json.hpp"
#include "api/credentials.hpp"
#include "api/route.hpp"
#include "service/access.hpp"
#include "service/blocking.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_blocks_in_batch = 1000;

Accounts accounts_of(const Call& call) { return {call.node, call.caller}; }

Result<Response> no_content_unless(const Refusal& refusal) {
    return refusal ? Result<Response>(*refusal) : Response{204};
}

Result<Response> user_response(int status, const Result<User>& user) {
    return user ? Result<Response>(json_response(status, user_to_json(*user))) : user.problem();
}

struct AccountPaging {
    std::string cursor;
    std::size_t limit;
};

Result<AccountPaging> read_account_paging(const Call& call) {
    const Result<Form> query = call.query({"limit", "cursor"});
    const Result<std::int64_t> limit = query ? integer_parameter(*query, "limit", 100, 1, 1000) : query.problem();
    if (!limit) {
        return limit.problem();
    }
    return AccountPaging{std::string(find_field(*query, "cursor").value_or("")), static_cast<std::size_t>(*limit)};
}

Result<Response> get_me(Call& call) {
    return json_response(200, {{"name", call.caller.name}, {"admin", call.caller.admin}});
}

Result<Response> post_login(Call& call) {
    const Request& request = call.request;
    const bool cross_origin = is_cross_origin(request);
    if (cross_origin && request.scope.policy->cors_origins.empty()) {
        return Problem{Error::forbidden, "a page of another site cannot log in here without shortlink_cors"};
    }
    const Result<Json> fields = call.json();
    if (Refusal refusal = fields ? check_object(*fields, "", {"name", "password"}) : fields.problem()) {
        return *refusal;
    }
    const Result<std::string> name = read_required_text(*fields, "name");
    const Result<std::string> password = name ? read_required_text(*fields, "password") : name;
    const Result<User> user =
        password ? call.node.access->check_password(*name, *password, request.client) : password.problem();
    const Result<IssuedKey> login = user ? accounts_of(call).log_in(*user) : user.problem();
    if (!login) {
        return login.problem();
    }
    const Time expiry = login->stored.expires_at.value_or(Time());
    Response response = json_response(
        200, {{"name", user->name}, {"admin", user->admin}, {"key", login->key}, {"expires_at", format_time(expiry)}});
    // Another site must not be able to log a visitor in under a name of its choice.
    if (!cross_origin) {
        response.headers.push_back(login_cookie(request, login->key, expiry - login->stored.created_at));
    }
    return response;
}

Result<Response> post_logout(Call& call) {
    accounts_of(call).log_out();
    return Response{204, {}, {}, {login_cookie(call.request, "", {})}};
}

Result<Response> post_user(Call& call) {
    const Result<Json> fields = call.json();
    const Result<UserChange> settings = fields ? read_user_change(*fields) : fields.problem();
    const Result<std::string> name = settings ? read_required_text(*fields, "name") : settings.problem();
    return user_response(201, name ? accounts_of(call).add_user(*name, *settings) : name.problem());
}

Result<Response> get_users(Call& call) {
    const Result<AccountPaging> paging = read_account_paging(call);
    if (!paging) {
        return paging.problem();
    }
    const std::vector<User> users = accounts_of(call).list_users(paging->cursor, paging->limit + 1);
    Json page = Json::array();
    for (const User& user : std::span(users).first(std::min(users.size(), paging->limit))) {
        page.push_back(user_to_json(user));
    }
    const Json next = users.size() > paging->limit ? page.back()["name"] : Json();
    return json_response(200, {{"users", std::move(page)}, {"next_cursor", next}});
}

Result<Response> get_user(Call& call) { return user_response(200, accounts_of(call).get_user(call.arguments[0])); }

Result<Response> patch_user(Call& call) {
    const Result<Json> fields = call.json();
    const Result<UserChange> change = fields ? read_user_change(*fields) : fields.problem();
    if (change && fields->contains("name") && (*fields)["name"] != call.arguments[0]) {
        return field_problem("name", "cannot be changed");
    }
    return user_response(200, change ? accounts_of(call).edit_user(call.arguments[0], *change) : change.problem());
}

Result<Response> delete_user(Call& call) { return no_content_unless(accounts_of(call).delete_user(call.arguments[0])); }

Result<Response> post_key(Call& call) {
    const Result<Json> fields = trim(call.request.body).empty() ? Json::object() : call.json();
    const Result<KeyRequest> request = fields ? read_key_request(*fields) : fields.problem();
    const Result<IssuedKey> issued =
        request ? accounts_of(call).add_key(call.arguments[0], *request) : request.problem();
    if (!issued) {
        return issued.problem();
    }
    Json json = key_to_json({issued->stored});
    json["key"] = issued->key;
    return json_response(201, json);
}

Result<Response> get_keys(Call& call) {
    const Result<std::vector<KeyUsage>> keys = accounts_of(call).list_keys(call.arguments[0]);
    if (!keys) {
        return keys.problem();
    }
    Json list = Json::array();
    std::transform(keys->begin(), keys->end(), std::back_inserter(list), key_to_json);
    return json_response(200, {{"keys", std::move(list)}});
}

Result<Response> delete_key(Call& call) {
    return no_content_unless(accounts_of(call).revoke(call.arguments[0], parse_integer(call.arguments[1]).value_or(0)));
}

Result<Response> post_block(Call& call) {
    const Result<Json> fields = call.json();
    const Result<Block> block = fields ? read_block(*fields) : fields.problem();
    const Result<std::vector<AddedBlock>> added = block ? add_blocks(call.node, {*block}) : block.problem();
    if (!added) {
        return added.problem();
    }
    return json_response(added->front().existed ? 200 : 201, block_to_json(added->front().block));
}

Result<std::vector<Block>> read_block_batch(const Call& call) {
    const Result<Json> body = call.json();
    if (Refusal refusal = body ? check_object(*body, "", {"blocks"}) : body.problem()) {
        return *refusal;
    }
    if (!body->contains("blocks") || !(*body)["blocks"].is_array()) {
        return field_problem("blocks", "must be a list of blocks");
    }
    std::vector<Block> blocks;
    for (const Json& item : (*body)["blocks"]) {
        if (blocks.size() == most_blocks_in_batch) {
            return field_problem("blocks", concat("may hold ", most_blocks_in_batch, " at most"), Error::too_large);
        }
        const Result<Block> block = read_block(item);
        if (!block) {
            return field_problem(concat("blocks[", blocks.size(), "]"), "is wrong: " + block.problem().detail);
        }
        blocks.push_back(*block);
    }
    return blocks;
}

Result<Response> post_block_batch(Call& call) {
    const Result<std::vector<Block>> blocks = read_block_batch(call);
    const Result<std::vector<AddedBlock>> added = blocks ? add_blocks(call.node, *blocks) : blocks.problem();
    if (!added) {
        return added.problem();
    }
    Json list = Json::array();
    for (const AddedBlock& outcome : *added) {
        list.push_back(block_to_json(outcome.block));
    }
    return json_response(200, {{"blocks", std::move(list)}});
}

Result<std::optional<BlockCursor>> read_block_cursor(std::string_view text) {
    if (text.empty()) {
        return std::optional<BlockCursor>();
    }
    const std::vector<std::string_view> parts = split(text, '-');
    const std::optional<std::int64_t> position = parse_integer(parts.front());
    const std::optional<std::int64_t> id = parse_integer(parts.back());
    if (parts.size() != 2 || !position || !id) {
        return field_problem("cursor", "must be the next_cursor of an earlier page");
    }
    return std::optional(BlockCursor{static_cast<Position>(*position), *id});
}

Result<Response> get_blocks(Call& call) {
    const Result<AccountPaging> paging = read_account_paging(call);
    const Result<std::optional<BlockCursor>> before = paging ? read_block_cursor(paging->cursor) : paging.problem();
    if (!before) {
        return before.problem();
    }
    return call.node.store.read(Purpose::general, [&](Connection& db) {
        const BlockPage page = load_newest_blocks(db, *before, paging->limit);
        const bool more = page.blocks.size() == paging->limit && !load_newest_blocks(db, page.end, 1).blocks.empty();
        Json list = Json::array();
        std::transform(page.blocks.begin(), page.blocks.end(), std::back_inserter(list), block_to_json);
        return json_response(200, {{"blocks", std::move(list)},
                                   {"next_cursor", more ? Json(concat(page.end.position, "-", page.end.id)) : Json()}});
    });
}

Result<Response> delete_block(Call& call) {
    return no_content_unless(lift_block(call.node, parse_integer(call.arguments[0]).value_or(-1)));
}

}  // namespace

std::span<const Route> account_routes() {
    static constexpr std::array routes{
        Route{"GET", "v1/me", Needs::key, get_me},
        Route{"POST", "v1/login", Needs::nothing, post_login},
        Route{"POST", "v1/logout", Needs::key, post_logout},
        Route{"POST", "v1/users", Needs::admin, post_user},
        Route{"GET", "v1/users", Needs::admin, get_users},
        Route{"GET", "v1/users/{name}", Needs::key, get_user},
        Route{"PATCH", "v1/users/{name}", Needs::key, patch_user},
        Route{"DELETE", "v1/users/{name}", Needs::admin, delete_user},
        Route{"POST", "v1/users/{name}/keys", Needs::key, post_key},
        Route{"GET", "v1/users/{name}/keys", Needs::key, get_keys},
        Route{"DELETE", "v1/users/{name}/keys/{id}", Needs::key, delete_key},
        Route{"POST", "v1/blocks", Needs::admin, post_block},
        Route{"GET", "v1/blocks", Needs::admin, get_blocks},
        Route{"POST", "v1/blocks/batch", Needs::admin, post_block_batch},
        Route{"DELETE", "v1/blocks/{id}", Needs::admin, delete_block},
    };
    return routes;
}

}  // namespace shortlink
