#include "api/account_json.hpp"

#include <nlohmann/json.hpp>

#include "core/password.hpp"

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

Result<std::string> read_new_password(const Json& value, std::string_view field) {
    Result<std::string> password = read_string(value, field);
    if (password && (password->empty() || password->size() > longest_password)) {
        return field_problem(field, concat("must have 1 to ", longest_password, " bytes"));
    }
    return password;
}

Result<std::string> read_imported_key(const Json& value, std::string_view field) {
    Result<std::string> key = read_string(value, field);
    const Refusal refusal = key ? check_imported_key(*key) : Refusal();
    return refusal ? *refusal : key;
}

Result<Time> read_future_time(const Json& value, std::string_view field) {
    const Result<Time> time = read_time(value, field);
    return time && *time <= current_time() ? field_problem(field, "must lie in the future") : time;
}

Result<QuotaPeriod> read_quota_period(const Json& value, std::string_view field) {
    if (const std::optional<QuotaPeriod> period = parse_period(value.is_string() ? value.get<std::string>() : "")) {
        return *period;
    }
    return field_problem(field, "must be minute, hour, day or month");
}

Result<Quota> read_quota(const Json& value, std::string_view field) {
    Quota quota;
    OptionalFields fields(value, field, {"creates", "redirects", "period"});
    fields.read("creates", quota.creates, read_integer, 0, largest_quota);
    fields.read("redirects", quota.redirects, read_integer, 1, largest_quota);
    fields.read("period", quota.period, read_quota_period);
    const Result<Quota> read = fields.yield(quota);
    return read && !quota.is_set() ? field_problem(field, R"(needs "creates" or "redirects")") : read;
}

Json allowance_to_json(std::optional<std::int64_t> number) { return number ? Json(*number) : Json(); }

}  // namespace

Result<std::string> read_required_text(const Json& fields, const char* name) {
    return fields.contains(name) ? read_string(fields[name], name) : field_problem(name, "is required");
}

Result<UserChange> read_user_change(const Json& fields) {
    UserChange change;
    OptionalFields reader(fields, "", {"name", "password", "admin", "blocked"});
    if (fields.contains("password")) {
        change.password = "";
    }
    reader.read("password", change.password, read_new_password);
    reader.read("admin", change.admin, read_boolean);
    reader.read("blocked", change.blocked, read_boolean);
    return reader.yield(change);
}

Result<KeyRequest> read_key_request(const Json& fields) {
    KeyRequest request;
    OptionalFields reader(fields, "", {"label", "expires_at", "quota", "key", "timed_signatures"});
    reader.read("label", request.label, read_line, longest_remark);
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
    if (const Result<bool> read = reader.yield(true); !read) {
        return read.problem();
    }
    if (range.has_value() == domain.has_value()) {
        return Problem{Error::invalid_request, R"(a block needs either "ip" or "domain")"};
    }
    Result<Block> block = range ? address_block(*range) : domain_block(domain.value_or(""));
    if (block) {
        block->reason = reason;
    }
    return block;
}

Json user_to_json(const User& user) {
    return {{"name", user.name},
            {"admin", user.admin},
            {"blocked", user.blocked},
            {"has_password", !user.password_hash.empty()},
            {"created_at", format_time(user.created_at)}};
}

Json key_to_json(const KeyUsage& usage) {
    const ApiKey& key = usage.key;
    Json json{{"id", key.id},
              {"label", null_if_empty(key.label)},
              {"created_at", format_time(key.created_at)},
              {"expires_at", key.expires_at ? Json(format_time(*key.expires_at)) : Json()},
              {"timed_signatures", !key.signing_token.empty()},
              {"quota", nullptr},
              {"usage", nullptr}};
    if (key.quota.is_set()) {
        json["quota"] = {{"creates", allowance_to_json(key.quota.creates)},
                         {"redirects", allowance_to_json(key.quota.redirects)},
                         {"period", name_of(key.quota.period)}};
        json["usage"] = {{"creates", key.quota.creates ? Json(usage.creates) : Json()},
                         {"redirects", key.quota.redirects ? Json(usage.redirects) : Json()},
                         {"resets_at", format_time(end_of(key.quota.period, current_time()))}};
    }
    return json;
}

Json block_to_json(const Block& block) {
    return {{"id", block.id()},
            {block.kind == Block::Kind::address ? "ip" : "domain", block.value},
            {"reason", null_if_empty(block.reason)},
            {"created_at", format_time(block.created_at)}};
}

}  // namespace shortlink
