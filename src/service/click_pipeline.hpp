// Carries clicks from the redirect to the store.
#pragma once

#include "service/node.hpp"

namespace shortlink {

class ClickPipeline {
public:
    explicit ClickPipeline(Node& /*node*/) {}

    // Both on the event loop; stop() comes before the worker's threads are told to end.
    void start() {}
    void stop() {}
};

}  // namespace shortlink
