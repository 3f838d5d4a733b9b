#include "node/node.hpp"

#include <algorithm>
#include <future>

#include "core/link/any_case.hpp"
#include "service/fleet/node_identity.hpp"

namespace shortlink {
namespace {

// nginx follows SIGTERM with SIGKILL after about 1.5 s.
constexpr std::chrono::milliseconds stop_patience{1000};
constexpr std::chrono::seconds loop_patience{5};

}  // namespace

Node::Node(Settings node_settings, std::span<std::byte> shared_memory, std::size_t worker, EventLoop& event_loop)
    : settings(std::move(node_settings)),
      loop(event_loop),
      zone(shared_memory, settings, worker),
      state(settings),
      database(settings.has_store() ? make_database() : nullptr),
      remote(settings.origin
                 ? std::make_unique<HttpOrigin>(settings, zone, threads, std::bind_front(&Node::report, this))
                 : nullptr),
      redirects(settings, zone, loop, threads, origin(), state,
                [this] { return database && database->store.has_replica(); }),
      centre(database ? std::make_unique<CentreParts>(settings, zone, loop, threads, *database, redirects.log,
                                                      std::bind_front(&Node::report, this))
                      : nullptr),
      api(database ? make_api() : nullptr) {}

std::unique_ptr<StoreParts> Node::make_database() {
    return std::make_unique<StoreParts>(
        settings, zone, threads, state,
        Committer::Hooks{[this] { redirects.log.ensure_started(); }, std::bind_front(&Node::apply_commit, this)});
}

std::unique_ptr<Services> Node::make_api() {
    return std::make_unique<Services>(
        LinkParts{database->store, database->index, zone, database->committer, database->codes, redirects.blocks,
                  redirects.log, zone.purge_notes().keeps_idle_links},
        database->authenticator, database->passwords, database->single_sign_on, centre->nodes, database->backups,
        NodeState{settings, zone, redirects.copy, std::bind_front(&Node::await_redis_health, this)});
}

Origin& Node::origin() {
    if (database) {
        return database->origin;
    }
    return remote ? static_cast<Origin&>(*remote) : no_origin;
}

NodeReport Node::report() {
    const CopyStatus copy = redirects.copy.status();
    return {.id = id_,
            .is_edge = !database,
            .name = settings.node_name,
            .version = SHORTLINK_VERSION,
            .applied = zone.freshness().durable_cursor(),
            .autonomy = std::min<std::chrono::milliseconds>(zone.freshness().autonomy(), longest_autonomy),
            .spool_bytes = zone.counters().spool().bytes,
            .copy_links = copy.links,
            .copy_is_complete = copy.is_complete};
}

void Node::start() {
    zone.counters().clear_gauges();
    if (centre) {
        redirects.log.on_first_join([this] { centre->reports.enrol_newcomers(); });
    }
    if (settings.has_origin()) {
        id_ = node_id(settings);
        redirects.start();
    }
    if (remote) {
        remote->start();
    }
    if (database) {
        database->start();
        centre->start();
    }
}

bool Node::stop() {
    if (settings.has_origin()) {
        redirects.stop();
    }
    if (database) {
        centre->stop();
        database->stop();
    }
    const bool all_ended = threads.stop(stop_patience);
    zone.counters().clear_gauges();
    return all_ended;
}

void Node::retire() {
    redirects.log.retire();
    if (centre) {
        centre->feed.retire();
    }
}

void Node::apply_commit(LogEntry entry) {
    redirects.log.note_commit(entry);
    // Floors already void these keys. Dropping them helps a node that is cut off from the store, and leaves nothing of
    // an erased link.
    std::erase_if(entry.changes, [](const Change& change) { return change.kind != Change::Kind::edited; });
    if (redirects.redis && !entry.changes.empty()) {
        loop.post([this, edits = std::move(entry.changes)] {
            for (const Change& edit : edits) {
                redirects.redis->drop(edit.key);
                redirects.redis->drop(any_case_key(folded_key(edit.key)));
            }
        });
    }
}

std::optional<RedisHealth> Node::await_redis_health() {
    const auto asked = std::make_shared<std::promise<RedisHealth>>();
    std::future<RedisHealth> health = asked->get_future();
    loop.post([this, asked] { asked->set_value(redirects.redis_health()); });
    return health.wait_for(loop_patience) == std::future_status::ready ? std::optional(health.get()) : std::nullopt;
}

}  // namespace shortlink
