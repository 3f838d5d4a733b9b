// Sends waiting lookups to the store together, on pool threads. Event loop only.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/log.hpp"
#include "service/lookup.hpp"
#include "service/node.hpp"

namespace shortlink {

struct StoreRead {
    Answer::Kind kind = Answer::Kind::unavailable;
    std::string record{};
    Position as_of = 0;
};

class StoreReader {
public:
    using Receiver = std::function<void(Lookup&, const StoreRead&)>;

    StoreReader(Node& node, Receiver receiver);

    // The receiver hears of `lookup` once, later. The lookup must live until then.
    void ask(Lookup& lookup);

private:
    void dispatch();
    void send_batch();
    void deliver(const std::vector<Lookup*>& batch, const std::vector<StoreRead>& reads);
    // The only part that runs on a pool thread.
    std::vector<StoreRead> read_links(const std::vector<std::string>& keys);

    Node& node_;
    Receiver receiver_;
    std::unique_ptr<Timer> timer_;
    std::deque<Lookup*> waiting_;
    std::size_t batches_out_ = 0;
    Instant last_sent_;
    ThrottledLog complain_;
};

}  // namespace shortlink
