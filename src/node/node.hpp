// Builds and owns all that one worker process runs, apart from nginx itself. No part is handed the node: each takes
// what it uses.
#pragma once

#include "node/centre_parts.hpp"
#include "node/redirect_parts.hpp"
#include "node/store_parts.hpp"
#include "origin/http/http_origin.hpp"
#include "origin/no_origin.hpp"
#include "service/services.hpp"

namespace shortlink {

class Node {
public:
    // Starts no thread and opens no connection.
    Node(Settings node_settings, std::span<std::byte> shared_memory, std::size_t worker, EventLoop& event_loop);
    Node(const Node&) = delete;
    Node& operator=(const Node&) = delete;

    // Both on the event loop. stop() is false if a thread is still blocked, and then the node must not be destroyed.
    void start();
    bool stop();
    // For a worker that a reload has replaced, or that is to exit.
    void retire();

    const Settings settings;
    EventLoop& loop;
    Zone zone;
    Threads threads;
    StateFile state;
    const std::unique_ptr<StoreParts> database;  // Null without a store.
    const std::unique_ptr<HttpOrigin> remote;    // Null unless the node is an edge.
    NoOrigin no_origin;
    RedirectParts redirects;
    // Both are null without a store.
    const std::unique_ptr<CentreParts> centre;
    const std::unique_ptr<const Services> api;

private:
    std::unique_ptr<StoreParts> make_database();
    std::unique_ptr<Services> make_api();
    Origin& origin();
    // Any thread.
    NodeReport report();

    // Where the two halves meet. Neither is for the event loop.
    void apply_commit(LogEntry entry);
    std::optional<RedisHealth> await_redis_health();

    std::string id_;
};

}  // namespace shortlink
