#include "service/sign_in/recent_admins.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <span>
#include <string>

#include "core/base/crypto.hpp"
#include "core/text/bytes.hpp"
#include "service/access/permission.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {
namespace {

// Its bytes are a note and its seal. The seal fits only the one proof, and no note that two writers have torn. So there
// is no lock, and the proof itself is not kept.
struct AdminSlot {
    std::atomic<std::uint64_t> proof_hash;
    std::atomic<Instant> written_at;
    std::array<std::atomic<char>, 240> bytes;
};

constexpr std::size_t admin_slots_in_bucket = 16;

// The slot that has this hash, or else the one in its bucket that has been left alone longest.
AdminSlot& admin_slot_for(Zone& zone, std::uint64_t proof_hash) {
    using Bucket = std::array<AdminSlot, admin_slots_in_bucket>;
    const std::span<std::byte> memory = zone.admin_memory();
    Bucket& bucket = reinterpret_cast<Bucket*>(memory.data())[proof_hash % (memory.size() / sizeof(Bucket))];
    return *std::ranges::min_element(bucket, {}, [&](const AdminSlot& slot) {
        return slot.proof_hash == proof_hash ? Instant::min() : slot.written_at.load();
    });
}

void write_admin_slot(Zone& zone, std::string_view proof, std::string_view bytes) {
    const std::uint64_t proof_hash = zone.hash(proof);
    AdminSlot& slot = admin_slot_for(zone, proof_hash);
    slot.written_at = current_instant();
    slot.proof_hash = proof_hash;
    for (std::size_t i = 0; std::atomic<char> & byte : slot.bytes) {
        byte.store(i < bytes.size() ? bytes[i++] : '\0', std::memory_order_relaxed);
    }
}

std::string read_admin_slot(Zone& zone, std::string_view proof) {
    const std::uint64_t proof_hash = zone.hash(proof);
    const AdminSlot& slot = admin_slot_for(zone, proof_hash);
    return slot.proof_hash == proof_hash ? std::string(slot.bytes.begin(), slot.bytes.end()) : std::string();
}

std::string seal_of_note(std::string_view proof, std::string_view note) { return digest({"admin", proof, note}); }

}  // namespace

Result<Caller> RecentAdmins::watch(std::string_view proof, bool may_recall,
                                   const std::function<Result<Caller>()>& check) {
    const Position version = zone_.freshness().access_version();
    try {
        Result<Caller> caller = check();
        if (caller.ok() && caller->admin && !authorize(*caller, Needs::admin_read)) {
            note(proof, *caller, version);
        } else if (caller.ok() || caller.problem().error != Error::too_many_requests) {
            forget(proof);
        }
        return caller;
    } catch (const StoreError&) {
        if (std::optional<Caller> admin = may_recall ? recall(proof) : std::nullopt) {
            return std::move(*admin);
        }
        throw;
    }
}

void RecentAdmins::note(std::string_view proof, const Caller& admin, Position version) {
    const Time end = std::min<Time>(current_time() + login_lifetime, admin.signed_in_until.value_or(latest_time));
    const std::string note =
        ByteWriter().text(admin.name).number(version).number(static_cast<std::uint64_t>(to_unix(end))).take();
    write_admin_slot(zone_, proof, ByteWriter().text(note).text(seal_of_note(proof, note)).take());
}

void RecentAdmins::forget(std::string_view proof) {
    if (recall(proof)) {
        write_admin_slot(zone_, proof, {});
    }
}

std::optional<Caller> RecentAdmins::recall(std::string_view proof) const {
    const std::string bytes = read_admin_slot(zone_, proof);
    ByteReader slot(bytes);
    const std::string_view note = slot.text();
    if (note.empty() || !secrets_equal(slot.text(), seal_of_note(proof, note))) {
        return std::nullopt;
    }
    ByteReader fields(note);
    Caller admin{.name = std::string(fields.text()), .admin = true, .scope = KeyScope::read};
    admin.may_be_outdated = fields.number() != zone_.freshness().access_version();
    const bool has_ended = static_cast<std::int64_t>(fields.number()) <= to_unix(current_time());
    return has_ended ? std::nullopt : std::optional(admin);
}

}  // namespace shortlink
