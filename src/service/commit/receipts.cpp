#include "service/commit/receipts.hpp"

#include <map>

#include "core/base/password.hpp"
#include "store/tables/history/renames.hpp"
#include "store/tables/links/link_table.hpp"

namespace shortlink {
namespace {

constexpr std::string_view idempotency_header = "Idempotency-Key";

Problem misused_key() { return field_problem(idempotency_header, "was already used for a different request"); }

}  // namespace

Receipts load_current_receipts(Connection& db, std::span<const std::string> keys) {
    Receipts receipts = load_receipts(db, keys);
    std::vector<std::string> link_keys;
    for (const auto& [key, receipt] : receipts) {
        if (!receipt.space.empty()) {
            link_keys.push_back(link_key(receipt.space, receipt.code));
        }
    }
    std::map<std::pair<std::string, PreciseTime>, std::string> new_codes;
    for (const Rename& rename : load_renames_from(db, link_keys)) {
        new_codes[{rename.old_key, rename.link_created_at}] = code_of(rename.new_key);
    }
    for (auto& [key, receipt] : receipts) {
        const auto renamed = new_codes.find({link_key(receipt.space, receipt.code), receipt.link_created_at});
        if (renamed != new_codes.end()) {
            receipt.code = renamed->second;
        }
    }
    return receipts;
}

Refusal check_receipts(const KeyedRequest& request, const Receipts& receipts) {
    for (const auto& [key, part] : request.parts) {
        const auto receipt = receipts.find(key);
        if (receipt != receipts.end() && receipt->second.request != request.digest &&
            receipt->second.request != part.fields_digest) {
            return misused_key();
        }
    }
    return {};
}

Refusal check_stored_receipts(Store& store, std::string_view space, const KeyedRequest& request) {
    std::vector<std::string> keys;
    for (const auto& [key, part] : request.parts) {
        keys.push_back(key);
    }
    const Receipts receipts = store.run(Purpose::general, load_receipts, keys);
    if (Refusal refusal = check_receipts(request, receipts)) {
        return refusal;
    }
    // A receipt that holds only a part's digest knows nothing of the password, but its link does.
    for (const auto& [key, receipt] : receipts) {
        const std::string& password = request.parts.at(key).password;
        if (receipt.request == request.digest || password.empty()) {
            continue;
        }
        const std::optional<Link> link = store.run(Purpose::general, load_link, link_key(space, receipt.code));
        if (link && link->state != LinkState::deleted && !verify_password(password, link->password_hash)) {
            return misused_key();
        }
    }
    return {};
}

bool is_misused_key(const Problem& problem) { return problem.field == idempotency_header; }

}  // namespace shortlink
