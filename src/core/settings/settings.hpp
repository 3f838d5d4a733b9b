// What the directives of the http block say. Read-only once nginx has parsed them, so any thread.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/net/address.hpp"
#include "core/settings/purge_ages.hpp"

namespace shortlink {

struct MysqlSettings {
    std::vector<Address> addresses;
    std::optional<Address> replica;
    std::string database;
    std::string user;
    std::string password;
    std::string ssl_ca;
    bool checks_name = true;  // Of the certificate, beside its authority.
};

struct StoreSettings {
    // What tells this store's files under the state path from those of another. Its addresses may change.
    const std::string& name() const { return mysql ? mysql->database : sqlite_path; }

    // At most one of the two is set.
    std::string sqlite_path;
    std::optional<MysqlSettings> mysql;

    // These two hold for an edge's origin as well.
    std::size_t connections = 4;
    std::chrono::milliseconds timeout = std::chrono::seconds(2);
    bool migrate = true;
    std::size_t workers = 1;  // They share the node's connections.
};

// Where an edge finds the centre.
struct OriginSettings {
    std::vector<std::string> urls;  // Each ends in a slash.
    std::string key;
    std::string ssl_ca;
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
    std::string client_certificate;  // PEM text, as is the key.
    std::string client_key;
    std::string sentinel_user;
    std::string sentinel_password;
};

struct BloomSettings {
    std::uint64_t links = 0;
    double error = 0.01;
};

struct CopySettings {
    std::optional<bool> is_on;  // Empty for the default, which depends on the rest.
    std::optional<std::uint64_t> max_size;
    // Each is true if it holds in some location.
    bool is_tried = false;
    bool ignores_case = false;
    bool has_path_codes = false;
};

struct Settings {
    bool has_store() const { return store.mysql || !store.sqlite_path.empty(); }
    // Without one, all links live in the configuration, and the node has no thread and writes no file.
    bool has_origin() const { return has_store() || origin; }

    StoreSettings store;
    std::optional<OriginSettings> origin;  // In place of a store.
    std::optional<RedisSettings> redis;
    std::optional<BloomSettings> bloom;
    CopySettings copy;
    PurgeAges purge;
    std::size_t zone_size = std::size_t{32} << 20U;
    std::string state_path;
    std::uint64_t spool_size = std::uint64_t{1} << 30U;
    std::string node_name;
    bool serves_api = false;  // Some location has shortlink_api.
    std::vector<std::string> admin_keys;
    std::chrono::milliseconds poll_interval{100};
    std::chrono::milliseconds stale = std::chrono::hours(24);  // Zero means "off".
};

}  // namespace shortlink
