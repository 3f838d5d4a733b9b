// Sends a list of items in as few requests as the server's limit on a body allows. One thread at a time.
#pragma once

#include <cstdint>
#include <span>

#include "cli/base/client.hpp"

namespace shortlink::cli {

// The limit is not known in advance, so each 413 halves the size of this and all later batches.
// An item's `size()` is the number of bytes that it adds to a body.
class BatchSender {
public:
    // Calls `send_batch` with one part of the items after another, in their order. An item that is too large even
    // alone goes to `refuse_item`, with the ApiError.
    template <typename Item>
    void send(std::span<const Item> items, const auto& send_batch, const auto& refuse_item) {
        while (!items.empty()) {
            std::size_t count = 1;
            std::size_t bytes = items.front().size();
            while (count < items.size() && bytes + items[count].size() <= largest_batch_) {
                bytes += items[count++].size();
            }
            try {
                send_batch(items.first(count));
            } catch (const ApiError& error) {
                if (error.status != 413) {
                    throw;
                }
                if (count > 1) {
                    largest_batch_ = bytes / 2;
                    continue;
                }
                refuse_item(items.front(), error);
            }
            items = items.subspan(count);
        }
    }

private:
    std::size_t largest_batch_ = SIZE_MAX;  // In bytes.
};

}  // namespace shortlink::cli
