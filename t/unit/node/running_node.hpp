// A started Node without nginx. The test's own thread is its event loop.
#pragma once

#include "node/node.hpp"
#include "test_loop.hpp"
#include "test_worker.hpp"
#include "unit.hpp"

namespace shortlink::unit {

struct RunningNode {
    explicit RunningNode(const StoreSettings& store) : worker(store), node(worker.settings, worker.memory(), 0, loop) {
        node.start();
    }

    // Call before anything that the node's threads use goes away.
    void stop() { EXPECT(node.stop() || node.threads.stop(std::chrono::minutes(1))); }

    TestWorker worker;
    TestLoop loop;
    Node node;
};

}  // namespace shortlink::unit
