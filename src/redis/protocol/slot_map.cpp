#include "redis/protocol/slot_map.hpp"

#include <algorithm>
#include <array>

#include "core/text/text.hpp"
#include "redis/protocol/announced_address.hpp"

namespace shortlink {
namespace {

// CRC-16/XMODEM, as the cluster's specification asks.
constexpr std::array<std::uint16_t, 256> crc16_table = [] {
    std::array<std::uint16_t, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte) {
        unsigned crc = byte << 8U;
        for (int bit = 0; bit < 8; ++bit) {
            crc = (crc << 1U) ^ ((crc & 0x8000U) != 0 ? 0x1021U : 0U);
        }
        table[byte] = static_cast<std::uint16_t>(crc);
    }
    return table;
}();

std::string_view hashed_part(std::string_view key) {
    const std::size_t open = key.find('{');
    const std::size_t close = key.find('}', open);
    return close == std::string_view::npos || close == open + 1 ? key : key.substr(open + 1, close - open - 1);
}

bool is_hash_slot(std::int64_t number) { return number >= 0 && number < static_cast<std::int64_t>(hash_slot_count); }

std::optional<Address> cluster_address(std::string_view host, std::int64_t port, const Address& replier) {
    return announced_address(host.empty() ? replier.host : host, port);
}

// [host, port, ...]. The host "?" stands for one that is not known.
std::optional<Address> read_cluster_node(const Reply& node, const Address& replier) {
    return node.items.size() < 2 ? std::nullopt : cluster_address(node.items[0].text, node.items[1].integer, replier);
}

std::size_t find_or_append(std::vector<Address>& list, const Address& address) {
    const auto index = static_cast<std::size_t>(std::find(list.begin(), list.end(), address) - list.begin());
    if (index == list.size()) {
        list.push_back(address);
    }
    return index;
}

}  // namespace

HashSlot hash_slot(std::string_view key) {
    unsigned crc = 0;
    for (const char byte : hashed_part(key)) {
        crc = (crc << 8U) ^ crc16_table[((crc >> 8U) ^ static_cast<unsigned char>(byte)) & 0xffU];
    }
    return static_cast<HashSlot>(crc % hash_slot_count);
}

std::optional<Redirection> parse_redirection(std::string_view error, const Address& replier) {
    const std::vector<std::string_view> words = split(error, ' ');
    if (words.size() != 3 || (words[0] != "MOVED" && words[0] != "ASK")) {
        return std::nullopt;
    }
    const std::int64_t slot = parse_integer(words[1]).value_or(-1);
    const std::size_t colon = words[2].rfind(':');
    if (!is_hash_slot(slot) || colon == std::string_view::npos) {
        return std::nullopt;
    }
    std::optional<Address> target =
        cluster_address(words[2].substr(0, colon), parse_integer(words[2].substr(colon + 1)).value_or(0), replier);
    if (!target) {
        return std::nullopt;
    }
    return Redirection{words[0] == "ASK" ? Redirection::Kind::ask : Redirection::Kind::moved,
                       static_cast<HashSlot>(slot), std::move(*target)};
}

std::optional<SlotMap> SlotMap::parse(const Reply& reply, const Address& replier) {
    SlotMap map;
    for (const Reply& range : reply.items) {
        // [first, last, master, replica...]
        const std::vector<Reply>& part = range.items;
        if (part.size() < 3 || part[0].kind != Reply::Kind::integer || part[1].kind != Reply::Kind::integer ||
            !is_hash_slot(part[0].integer) || !is_hash_slot(part[1].integer) || part[0].integer > part[1].integer) {
            return std::nullopt;
        }
        if (const std::optional<Address> master = read_cluster_node(part[2], replier)) {
            map.assign(static_cast<HashSlot>(part[0].integer), static_cast<HashSlot>(part[1].integer), *master);
        }
        for (std::size_t i = 3; i < part.size(); ++i) {
            if (const std::optional<Address> replica = read_cluster_node(part[i], replier)) {
                find_or_append(map.replicas_, *replica);
            }
        }
    }
    return map.masters_.empty() ? std::nullopt : std::optional(std::move(map));
}

std::optional<std::size_t> SlotMap::master_of(HashSlot slot) const {
    return owners_[slot] == unserved ? std::nullopt : std::optional<std::size_t>(owners_[slot]);
}

void SlotMap::assign(HashSlot first, HashSlot last, const Address& master) {
    std::fill(owners_.begin() + first, owners_.begin() + last + 1,
              static_cast<std::uint32_t>(find_or_append(masters_, master)));
}

bool SlotMap::is_complete() const { return std::find(owners_.begin(), owners_.end(), unserved) == owners_.end(); }

}  // namespace shortlink
