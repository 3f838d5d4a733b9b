#include "api/rest/idempotency.hpp"

#include <nlohmann/json.hpp>

#include "api/formats/link_json.hpp"
#include "core/base/crypto.hpp"
#include "core/base/password.hpp"
#include "core/text/bytes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::size_t longest_idempotency_key = 255;

KeyedRequest::Part request_part_of(Json fields) {
    KeyedRequest::Part part;
    if (fields.contains("password")) {
        part.password = fields["password"].is_string() ? fields["password"].get<std::string>() : "";
        fields["password"] = sets_password(fields);
    }
    part.fields_digest = digest({dump_json(fields)});
    return part;
}

}  // namespace

// Keys and digests are stored, so what goes into them must stay as it is.
Result<Idempotency> Idempotency::of(const Call& call, CreateRoute route, std::span<const Json> links) {
    const std::string_view key = call.request.header("idempotency-key");
    if (key.size() > longest_idempotency_key) {
        return field_problem("Idempotency-Key", concat("has more than ", longest_idempotency_key, " characters"));
    }
    Idempotency idempotency;
    if (key.empty()) {
        return idempotency;
    }
    const bool is_batch = route == CreateRoute::batch;
    const std::string sender = call.caller.name.empty() ? "@" + call.request.client : call.caller.name;
    const auto key_at = [&](std::string_view place) { return digest({call.request.scope.space, sender, key, place}); };

    KeyedRequest request{key_at(""), ""};
    // A batch from 1.0.0 has no receipt as a whole, so it is found by the first place that this request lacks.
    request.parts = {{request.key, {}}, {key_at(concat(is_batch ? links.size() : 0)), {}}};
    ByteWriter fields;
    ByteWriter passwords;
    bool has_password = false;
    for (std::size_t place = 0; place < links.size(); ++place) {
        idempotency.receipt_keys_.push_back(is_batch ? key_at(concat(place)) : request.key);
        const auto& part = request.parts[idempotency.receipt_keys_.back()] = request_part_of(links[place]);
        fields.text(part.fields_digest);
        passwords.text(part.password);
        has_password = has_password || !part.password.empty();
    }
    request.digest = digest({request.key, concat(static_cast<int>(route)), fields.bytes()});
    if (has_password) {
        // A quick digest of a password could be cracked. With this one, a guess costs as much as at the link's hash.
        request.digest = digest({hash_password(passwords.bytes(), request.digest)});
    }
    if (Refusal refusal = is_batch || has_password ? call.links().check_repeat(request) : Refusal()) {
        return *refusal;
    }
    idempotency.request_ = std::make_shared<const KeyedRequest>(std::move(request));
    return idempotency;
}

void Idempotency::mark(Draft& draft, std::size_t place) const {
    if (request_) {
        draft.request = request_;
        draft.receipt_key = receipt_keys_.at(place);
    }
}

}  // namespace shortlink
