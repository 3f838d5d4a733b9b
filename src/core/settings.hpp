// What the directives of the http block say. Read-only once nginx has parsed them, so any thread.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/address.hpp"

namespace shortlink {

struct MysqlSettings {
    std::vector<Address> addresses;
    std::optional<Address> replica;
    std::string database;
    std::string user;
    std::string password;
    std::string ssl_ca;
};

struct StoreSettings {
    // Exactly one of the two is set.
    std::string sqlite_path;
    std::optional<MysqlSettings> mysql;

    std::size_t connections = 4;
    std::chrono::milliseconds timeout = std::chrono::seconds(2);
    bool migrate = true;
};

enum class RedisMode { ring, sentinel, cluster };

struct RedisSettings {
    std::vector<Address> addresses;
    RedisMode mode = RedisMode::ring;
    std::string master;
    std::string user;
    std::string password;
    std::int64_t db = 0;
    std::string prefix = "shortlink:";
    std::chrono::seconds ttl = std::chrono::hours(24);
    std::chrono::milliseconds timeout{250};
    std::string ssl_ca;
};

struct BloomSettings {
    std::uint64_t links = 0;
    double error = 0.01;
};

// An empty age means "off".
struct PurgeSettings {
    std::optional<std::chrono::seconds> expired = std::chrono::days(30);
    std::optional<std::chrono::seconds> idle;
    std::optional<std::chrono::seconds> click_log = std::chrono::days(30);
};

struct Settings {
    StoreSettings store;
    std::optional<RedisSettings> redis;
    std::optional<BloomSettings> bloom;
    PurgeSettings purge;
    std::size_t zone_size = std::size_t{32} << 20U;
    std::string state_path;
    std::uint64_t spool_size = std::uint64_t{1} << 30U;
    std::string admin_key;
    std::chrono::milliseconds poll_interval{100};
    std::chrono::milliseconds stale = std::chrono::hours(24);  // Zero means "off".
    std::chrono::seconds log_retention = std::chrono::days(7);
};

}  // namespace shortlink
