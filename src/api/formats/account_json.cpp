#include "api/formats/account_json.hpp"

#include <nlohmann/json.hpp>

#include "core/text/text.hpp"
#include "service/access/password_rule.hpp"

namespace shortlink {
namespace {

constexpr std::size_t longest_remark = 255;
constexpr std::int64_t largest_quota = 1'000'000'000'000'000;

// Reads an object's fields until one is refused. A field that is missing or null leaves its target alone.
class OptionalFields {
public:
    OptionalFields(const Json& object, std::string_view name, std::initializer_list<std::string_view> known)
        : object_(object),
          prefix_(name.empty() ? "" : concat(name, ".")),
          refusal_(check_object(object, name, known)) {}

    template <typename Target, typename Read, typename... Limits>
    void read(const char* name, Target& target, Read reader, Limits... limits) {
        if (!refusal_ && object_.contains(name) && !object_[name].is_null()) {
            refusal_ = assign(target, reader(object_[name], prefix_ + name, limits...));
        }
    }

    template <typename T>
    Result<T> yield(T value) const {
        return refusal_ ? Result<T>(*refusal_) : Result<T>(std::move(value));
    }

private:
    const Json& object_;
    std::string prefix_;
    Refusal refusal_;
};

// Accounts checks the length of any other. To it, an empty one would mean that the password is taken away.
Result<std::string> read_new_password(const Json& value, std::string_view field) {
    Result<std::string> password = read_string(value, field);
    return password.ok() && password->empty() ? *check_new_password(*password) : password;
}

Result<std::string> read_imported_key(const Json& value, std::string_view field) {
    Result<std::string> key = read_string(value, field);
    const Refusal refusal = key.ok() ? check_imported_key(*key) : Refusal();
    return refusal ? *refusal : key;
}

Result<Time> read_future_time(const Json& value, std::string_view field) {
    const Result<Time> time = read_time(value, field);
    return time.ok() && *time <= current_time()
               ? field_problem(field, "must lie in the future").because("not_in_future")
               : time;
}

Result<QuotaPeriod> read_quota_period(const Json& value, std::string_view field) {
    if (const std::optional<QuotaPeriod> period = parse_period(value.is_string() ? value.get<std::string>() : "")) {
        return *period;
    }
    return field_problem(field, "must be minute, hour, day or month")
        .because("not_a_choice", {{"choices", "minute, hour, day, month"}});
}

Result<Quota> read_quota(const Json& value, std::string_view field) {
    Quota quota;
    OptionalFields fields(value, field, {"creates", "redirects", "period"});
    fields.read("creates", quota.creates, read_integer, 0, largest_quota);
    fields.read("redirects", quota.redirects, read_integer, 1, largest_quota);
    fields.read("period", quota.period, read_quota_period);
    const Result<Quota> read = fields.yield(quota);
    return read.ok() && !quota.is_set() ? field_problem(field, R"(needs "creates" or "redirects")").because("required")
                                        : read;
}

Result<KeyScope> read_key_scope(const Json& value, std::string_view field) {
    if (const std::optional<KeyScope> scope = parse_key_scope(value.is_string() ? value.get<std::string>() : "")) {
        return *scope;
    }
    return field_problem(field, "must be all, links, read or create")
        .because("not_a_choice", {{"choices", "all, links, read, create"}});
}

Result<Role> read_role(const Json& value, std::string_view field) {
    if (const std::optional<Role> role = parse_role(value.is_string() ? value.get<std::string>() : "")) {
        return *role;
    }
    return field_problem(field, "must be viewer, editor or manager")
        .because("not_a_choice", {{"choices", "viewer, editor, manager"}});
}

// A null removes the quota.
void read_owner_quota(OptionalFields& reader, const Json& fields, std::optional<Quota>& quota) {
    if (fields.contains("quota")) {
        quota.emplace();
    }
    reader.read("quota", quota, read_quota);
}

void add_balance(Json& json, const QuotaBalance& balance) {
    const Quota& quota = balance.quota;
    json["quota"] = quota_to_json(quota);
    json["usage"] = nullptr;
    if (quota.is_set()) {
        json["usage"] = {{"creates", quota.creates ? Json(balance.creates) : Json()},
                         {"redirects", quota.redirects ? Json(balance.redirects) : Json()},
                         {"resets_at", format_time(end_of(quota.period, current_time()))}};
    }
}

}  // namespace

Result<std::string> read_required_text(const Json& fields, const char* name) {
    return fields.contains(name) ? read_string(fields[name], name)
                                 : field_problem(name, "is required").because("required");
}

Result<UserChange> read_user_change(const Json& fields) {
    UserChange change;
    OptionalFields reader(fields, "", {"name", "password", "admin", "blocked", "quota"});
    if (fields.contains("password")) {
        change.password = "";
    }
    reader.read("password", change.password, read_new_password);
    reader.read("admin", change.admin, read_boolean);
    reader.read("blocked", change.blocked, read_boolean);
    read_owner_quota(reader, fields, change.quota);
    return reader.yield(change);
}

Result<std::optional<Quota>> read_team_quota(const Json& fields) {
    std::optional<Quota> quota;
    OptionalFields reader(fields, "", {"name", "quota"});
    read_owner_quota(reader, fields, quota);
    return reader.yield(quota);
}

Result<Role> read_member_role(const Json& fields) {
    const Refusal refusal = check_object(fields, "", {"role"});
    return refusal ? *refusal : read_role(fields.value("role", Json()), "role");
}

Result<KeyRequest> read_key_request(const Json& fields) {
    KeyRequest request;
    OptionalFields reader(fields, "", {"label", "scope", "expires_at", "quota", "key", "timed_signatures"});
    reader.read("label", request.label, read_line, longest_remark);
    reader.read("scope", request.scope, read_key_scope);
    reader.read("expires_at", request.expires_at, read_future_time);
    reader.read("quota", request.quota, read_quota);
    reader.read("key", request.existing_key, read_imported_key);
    reader.read("timed_signatures", request.timed_signatures, read_boolean);
    return reader.yield(request);
}

Result<Block> read_block(const Json& fields) {
    std::optional<std::string> range;
    std::optional<std::string> domain;
    std::string reason;
    OptionalFields reader(fields, "", {"ip", "domain", "reason"});
    reader.read("ip", range, read_string);
    reader.read("domain", domain, read_string);
    reader.read("reason", reason, read_line, longest_remark);
    if (const Result<bool> read = reader.yield(true); !read.ok()) {
        return read.problem();
    }
    if (range.has_value() == domain.has_value()) {
        return Problem{Error::invalid_request, R"(a block needs either "ip" or "domain")"}.because("required");
    }
    Result<Block> block = range ? address_block(*range) : domain_block(domain.value_or(""));
    if (block.ok()) {
        block->reason = reason;
    }
    return block;
}

Json roles_to_json(const Roles& roles) {
    Json list = Json::array();
    for (const auto& [name, role] : roles) {
        list.push_back({{"name", name}, {"role", name_of(role)}});
    }
    return list;
}

Json owner_to_json(const OwnerSummary& summary) {
    const User& owner = summary.owner;
    Json json{{"name", owner.name}};
    if (!owner.is_team) {
        json.update(
            {{"admin", owner.admin}, {"blocked", owner.blocked}, {"has_password", !owner.password_hash.empty()}});
    }
    json["created_at"] = format_time(owner.created_at);
    json["links"] = summary.links;
    json[owner.is_team ? "members" : "teams"] = roles_to_json(summary.roles);
    add_balance(json, summary.balance);
    return json;
}

Json key_to_json(const KeyUsage& usage) {
    const ApiKey& key = usage.key;
    Json json{{"id", key.id},
              {"label", null_if_empty(key.label)},
              {"scope", name_of(key.scope)},
              {"created_at", format_time(key.created_at)},
              {"expires_at", key.expires_at ? Json(format_time(*key.expires_at)) : Json()},
              {"timed_signatures", !key.signing_token.empty()}};
    add_balance(json, usage.balance);
    return json;
}

Json block_to_json(const Block& block) {
    return {{"id", block.id()},
            {block.kind == Block::Kind::address ? "ip" : "domain", block.value},
            {"reason", null_if_empty(block.reason)},
            {"created_at", format_time(block.created_at)}};
}

}  // namespace shortlink
