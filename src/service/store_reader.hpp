// Sends waiting lookups to the store together, on pool threads. Event loop only.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "service/link_reader.hpp"
#include "service/lookup.hpp"
#include "service/node.hpp"

namespace shortlink {

class StoreReader {
public:
    // The only part that runs on a pool thread.
    using Read = std::function<std::vector<StoreRead>(const LinkBatch&)>;
    using Receiver = std::function<void(Lookup&, const StoreRead&)>;

    StoreReader(Node& node, std::size_t most_batches, Read read, Receiver receiver);

    // The receiver hears of `lookup` once, later. The lookup must live until then.
    void ask(Lookup& lookup);

private:
    void dispatch();
    // How long after the last batch the next one may go out.
    std::chrono::milliseconds patience() const;
    bool send_batch();
    void deliver(const std::vector<Lookup*>& batch, const std::vector<StoreRead>& reads);

    Node& node_;
    std::size_t most_batches_;
    Read read_;
    Receiver receiver_;
    std::unique_ptr<Timer> timer_;
    std::deque<Lookup*> waiting_;
    std::size_t batches_out_ = 0;
    std::size_t futile_batches_ = 0;  // How many in a row found fewer than half of their keys.
    Instant last_sent_;
};

}  // namespace shortlink
