// Redis Cluster's hash slots: which slot a key is in, which master serves it, and the replies that correct us.
// One thread for each SlotMap.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/net/address.hpp"
#include "redis/protocol/protocol.hpp"

namespace shortlink {

using HashSlot = std::uint16_t;
inline constexpr std::size_t hash_slot_count = 16384;

// Honours a `{hash tag}`.
HashSlot hash_slot(std::string_view key);

struct Redirection {
    enum class Kind {
        moved,  // For good.
        ask,    // For this one command, while the slot migrates.
    };

    Kind kind;
    HashSlot slot;
    Address target;
};

// Here and below, a server that is given without a host is on the host of the one that replied.
std::optional<Redirection> parse_redirection(std::string_view error, const Address& replier);

class SlotMap {
public:
    // From a reply to CLUSTER SLOTS. Empty if it is malformed or names no master.
    static std::optional<SlotMap> parse(const Reply& reply, const Address& replier);

    // An index into masters().
    std::optional<std::size_t> master_of(HashSlot slot) const;
    void assign(HashSlot first, HashSlot last, const Address& master);

    const std::vector<Address>& masters() const { return masters_; }
    const std::vector<Address>& replicas() const { return replicas_; }
    bool is_complete() const;

private:
    static constexpr std::uint32_t unserved = UINT32_MAX;

    std::vector<std::uint32_t> owners_ = std::vector<std::uint32_t>(hash_slot_count, unserved);
    std::vector<Address> masters_;
    std::vector<Address> replicas_;
};

}  // namespace shortlink
