#include "service/accounts/account_events.hpp"

#include <nlohmann/json.hpp>

#include "core/history/event.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

std::string event_type_for(const User& owner, std::string_view verb) {
    return concat(owner.is_team ? "team." : "user.", verb);
}

Json history_of(const OwnerSettings& settings) {
    const User& owner = settings.owner;
    Json json{{"quota", quota_to_json(settings.quota)}};
    if (!owner.is_team) {
        json.update(
            {{"admin", owner.admin}, {"blocked", owner.blocked}, {"has_password", !owner.password_hash.empty()}});
    }
    return json;
}

Json history_of(const ApiKey& key) {
    return {{"owner", key.owner},
            {"label", null_if_empty(key.label)},
            {"scope", name_of(key.scope)},
            {"expires_at", key.expires_at ? Json(format_time(*key.expires_at)) : Json()},
            {"quota", quota_to_json(key.quota)},
            {"timed_signatures", !key.signing_token.empty()}};
}

Json history_of(const std::string& member, std::optional<Role> role) {
    return role ? Json{{member, name_of(*role)}} : Json();
}

}  // namespace

void AccountEvents::owner_created(const OwnerSettings& created) {
    transaction_.record({event_type_for(created.owner, "created"), actor_, created.owner.name,
                         changes_between({}, history_of(created))});
}

void AccountEvents::owner_updated(const OwnerSettings& before, const OwnerSettings& after) {
    Json now = history_of(after);
    const std::string& hash = after.owner.password_hash;
    if (!hash.empty() && hash != before.owner.password_hash) {
        now["new_password"] = true;
    }
    if (std::string changes = changes_between(history_of(before), now); !changes.empty()) {
        transaction_.record({event_type_for(after.owner, "updated"), actor_, after.owner.name, std::move(changes)});
    }
}

void AccountEvents::owner_deleted(const User& owner) {
    transaction_.record({event_type_for(owner, "deleted"), actor_, owner.name});
}

void AccountEvents::key_created(const ApiKey& key) {
    transaction_.record({"key.created", actor_, concat(key.id), changes_between({}, history_of(key))});
}

void AccountEvents::key_revoked(const ApiKey& key) {
    transaction_.record({"key.revoked", actor_, concat(key.id), changes_between(history_of(key), {})});
}

void AccountEvents::member_changed(const std::string& team, const std::string& user, std::optional<Role> before,
                                   std::optional<Role> after) {
    if (before != after) {
        const char* type = !before ? "team.member_added" : (after ? "team.member_updated" : "team.member_removed");
        transaction_.record({type, actor_, team, changes_between(history_of(user, before), history_of(user, after))});
    }
}

}  // namespace shortlink
