// Blocking addresses and domains, and lifting such blocks. Any thread but the event loop; throws StoreError.
#pragma once

#include <vector>

#include "core/account.hpp"
#include "service/node.hpp"

namespace shortlink {

struct AddedBlock {
    Block block;
    bool existed;  // Then it stays as it was.
};

// All or none; one outcome for each, in order.
Result<std::vector<AddedBlock>> add_blocks(Node& node, const std::vector<Block>& blocks);

Refusal lift_block(Node& node, std::int64_t id);

}  // namespace shortlink
