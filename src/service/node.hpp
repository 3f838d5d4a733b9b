// Everything that one worker process runs, apart from nginx itself. Any thread, unless a member says otherwise.
#pragma once

#include <memory>

#include "cache/zone.hpp"
#include "core/settings.hpp"
#include "service/event_loop.hpp"
#include "service/lane.hpp"
#include "service/threads.hpp"
#include "store/store.hpp"

namespace shortlink {

class Access;
class ClickPipeline;
class CodeGenerator;
class Committer;
class LogFollower;

class Node {
public:
    // Starts no thread and opens no connection.
    Node(Settings node_settings, std::span<std::byte> shared_memory, std::size_t worker, EventLoop& event_loop);
    Node(const Node&) = delete;
    Node& operator=(const Node&) = delete;
    ~Node();

    // On the event loop. `redis_tier` may be null.
    void start(RedisTier* redis_tier);
    // On the event loop. False if a thread is still blocked, in which case the node must not be destroyed.
    bool stop();

    const Settings settings;
    EventLoop& loop;
    RedisTier* redis = nullptr;  // Event loop only.
    Zone zone;
    Store store;
    Threads threads;
    Lane lookup_lane;    // Reads of links for redirects.
    Lane visitor_lane;   // Other work that a visitor waits for.
    Lane password_lane;  // Checks of link passwords, which are slow on purpose.
    Lane api_lane;
    const std::unique_ptr<LogFollower> follower;
    const std::unique_ptr<Committer> committer;
    const std::unique_ptr<CodeGenerator> codes;
    const std::unique_ptr<Access> access;
    const std::unique_ptr<ClickPipeline> clicks;
};

}  // namespace shortlink
