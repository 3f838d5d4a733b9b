// A block on an address, a domain or a user. Plain data, so any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/account/quota.hpp"
#include "core/base/problem.hpp"
#include "core/link/link.hpp"

namespace shortlink {

struct Block {
    // The numbers are stored. A reader skips a kind that it does not know.
    enum class Kind {
        address = 0,
        domain = 1,
        user = 2,
        deleted_user = 3,  // Can no longer be a viewer, even by shortlink_viewer.
        quota = 4,  // On the redirects of an owner's links. As a block, it reaches every node, and is saved there.
        team = 5,   // A name that is a team's, and so no visitor's, whatever shortlink_viewer says.
    };

    Kind kind;
    std::string value;  // In canonical form.
    std::string reason{};
    Time created_at{};
    bool lifted = false;
    std::int64_t stored_id = 0;  // Of its row, by which even a block whose value is damaged can be lifted.

    // Follows from the kind and the value, and is exact as a number in JavaScript. Stored.
    std::int64_t id() const;
};

Result<Block> address_block(std::string_view range);
Result<Block> domain_block(std::string_view domain);

struct OwnerQuota {
    std::string owner;
    Quota quota;  // Only its redirects and its period count.
};

// The value of a block of the kind `quota`, such as `sales 1000 month`. Stored.
std::string format_quota_block(const OwnerQuota& block);
std::optional<OwnerQuota> parse_quota_block(std::string_view value);

// A stored block in canonical form, or why it cannot be enforced.
Result<Block> canonical_block(Block block);

// A place in the order in which blocks were last changed.
struct BlockCursor {
    Position position = 0;
    std::int64_t id = 0;
};

struct BlockPage {
    std::vector<Block> blocks;
    BlockCursor end;  // The last block's, or where the read began.
};

}  // namespace shortlink
