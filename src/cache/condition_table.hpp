// All that can be wrong with a node for a while. A row gives a condition its word in the health check, its series of
// the metric shortlink_condition, and its lines in the log. docs/monitoring.md and the alert rules list them too.
#pragma once

#include <array>
#include <chrono>
#include <string_view>

#include "cache/conditions.hpp"
#include "core/base/log.hpp"

namespace shortlink {

// Of those that hold, the first gives its part the word.
enum class Condition : std::size_t {
    store_refuses,
    store_down,
    writes_failing,
    server_down,
    replica_down,
    redis_unwritable,
    sentinels_down,
    copy_failing,
    state_path_unwritable,
    clicks_dropped,
    uploads_failing,
    requests_unserved,
};

struct ConditionRow {
    Condition condition;
    std::string_view name;
    std::string_view part;  // In the health check. Without one, the condition leaves the node `ok`.
    std::string_view word;
    Severity severity;
    std::string_view start;
    std::string_view end;
    std::chrono::seconds lapse{};  // It ends once it has not been raised for this long. With zero, only by clear().
    std::string_view unit{};       // What is summed up, if anything.
};

inline constexpr auto condition_table = std::to_array<ConditionRow>({
    {Condition::store_refuses, "store_refuses", "store", "down", Severity::error, "the store refuses this node",
     "the store admits this node"},
    {Condition::store_down, "store_down", "store", "down", Severity::error, "the store is unavailable",
     "the store answers again"},
    {Condition::writes_failing, "writes_failing", "store", "unwritable", Severity::error, "the store takes no writes",
     "the store takes writes again"},
    {Condition::server_down, "server_down", "store", "degraded", Severity::warning,
     "one of the store's servers cannot be used", "all of the store's servers can be used again"},
    {Condition::replica_down, "replica_down", "store", "degraded", Severity::warning, "the replica is skipped",
     "the replica answers again"},
    {Condition::redis_unwritable, "redis_unwritable", "redis", "unwritable", Severity::error, "Redis takes no writes",
     "Redis takes writes again", std::chrono::seconds(3)},
    {Condition::sentinels_down, "sentinels_down", "redis", "degraded", Severity::error, "no Sentinel answers",
     "a Sentinel answers again", std::chrono::seconds(3)},
    {Condition::copy_failing, "copy_failing", "copy", "unwritable", Severity::error, "the copy cannot be written",
     "the copy can be written again"},
    {Condition::state_path_unwritable, "state_path_unwritable", "spool", "unwritable", Severity::error,
     "the state path cannot be written", "the state path can be written again"},
    {Condition::clicks_dropped, "clicks_dropped", "spool", "dropping", Severity::error, "clicks are being dropped",
     "no more clicks are dropped", std::chrono::seconds(5), "clicks lost"},
    {Condition::uploads_failing, "uploads_failing", "spool", "stuck", Severity::warning,
     "clicks stay in the spool for now", "clicks reach the store again"},
    {Condition::requests_unserved, "requests_unserved", "", "", Severity::error, "requests are not served",
     "all requests are served again", std::chrono::seconds(10), "requests got 503"},
});

}  // namespace shortlink
