#include "nginx/directives/main_directives.hpp"

#include <algorithm>
#include <charconv>

#include "cache/zone.hpp"
#include "core/text/text.hpp"
#include "nginx/directives/arguments.hpp"
#include "redis/protocol/tls.hpp"

namespace shortlink::directive {
namespace {

void refuse_second_store(const StoreSettings& store) {
    if (store.mysql || !store.sqlite_path.empty()) {
        throw ConfigError(R"(name exactly one store: "shortlink_sqlite" or "shortlink_mysql")");
    }
}

std::vector<Address> read_addresses(const Arguments& arguments) {
    arguments.first();
    std::vector<Address> addresses;
    for (const Argument& argument : arguments.plain()) {
        const Address address = argument.address();
        if (std::find(addresses.begin(), addresses.end(), address) != addresses.end()) {
            argument.refuse("list each server once");
        }
        addresses.push_back(address);
    }
    return addresses;
}

std::string read_password(const Arguments& arguments, std::string_view name = "password") {
    const std::optional<Argument> password = arguments.option(name);
    const std::optional<Argument> file = arguments.option(concat(name, "_file"));
    if (password && file) {
        file->refuse(concat("give ", name, "= or ", name, "_file=, not both"));
    }
    if (file) {
        return file->secret_from_file();
    }
    return password ? password->text() : "";
}

// Leaves the default alone where the option is not given.
template <typename Target, typename Read, typename... Bounds>
void read_option(const Arguments& arguments, std::string_view name, Target& target, Read read, Bounds... bounds) {
    if (const std::optional<Argument> option = arguments.option(name)) {
        target = static_cast<Target>(((*option).*read)(bounds...));
    }
}

void read_client_certificate(const Arguments& arguments, RedisSettings& tier) {
    if (!arguments.option("ssl_cert") && !arguments.option("ssl_key")) {
        return;
    }
    const std::string authorities = arguments.required("ssl_ca").readable_path();
    tier.client_certificate = arguments.required("ssl_cert").text_from_file();
    tier.client_key = arguments.required("ssl_key").text_from_file();
    try {
        TlsTrust(authorities).identify_as(tier.client_certificate, tier.client_key);
    } catch (const std::runtime_error& error) {
        arguments.required("ssl_cert").refuse(error.what());
    }
}

void read_sentinel_options(const Arguments& arguments, RedisSettings& tier) {
    if (tier.mode != RedisMode::sentinel) {
        // The message shows no value, since that may be a password.
        for (const std::string_view name : {"master", "sentinel_user", "sentinel_password", "sentinel_password_file"}) {
            if (arguments.option(name)) {
                throw ConfigError(concat(name, R"(= in "shortlink_redis" is for Sentinels: add mode=sentinel)"));
            }
        }
        return;
    }
    tier.master = arguments.required("master").text();
    tier.sentinel_password = read_password(arguments, "sentinel_password");
    read_option(arguments, "sentinel_user", tier.sentinel_user, &Argument::text);
    if (!tier.sentinel_user.empty() && tier.sentinel_password.empty()) {
        arguments.required("sentinel_user").refuse("add sentinel_password= or sentinel_password_file=");
    }
}

}  // namespace

void sqlite(ngx_conf_t* cf, MainConf& conf) {
    refuse_second_store(conf.settings.store);
    const Argument path = Arguments(cf).first();
    conf.settings.store.sqlite_path = path.data_path();
    struct stat status {};
    if (path.is(":memory:") || path.text().ends_with('/') ||
        (stat(path.data_path().c_str(), &status) == 0 && S_ISDIR(status.st_mode))) {
        path.refuse("name a file, such as /var/lib/shortlink/links.db");
    }
}

void mysql(ngx_conf_t* cf, MainConf& conf) {
    StoreSettings& store = conf.settings.store;
    refuse_second_store(store);
    const Arguments arguments(cf, {"database", "user", "password", "password_file", "ssl_ca", "ssl_verify",
                                   "connections", "timeout", "replica", "migrate"});
    MysqlSettings& server = store.mysql.emplace();
    server.addresses = read_addresses(arguments);
    server.database = arguments.required("database").text();
    server.user = arguments.required("user").text();
    server.password = read_password(arguments);
    read_option(arguments, "ssl_ca", server.ssl_ca, &Argument::authorities_path);
    if (const std::optional<Argument> mode = arguments.option("ssl_verify")) {
        server.checks_name = mode->choice({"identity", "ca"}) == 0;
        if (server.ssl_ca.empty()) {
            mode->refuse("name the authority with ssl_ca=");
        }
    }
    read_option(arguments, "replica", server.replica, &Argument::address);
    read_option(arguments, "connections", store.connections, &Argument::integer, 1, 64);
    read_option(arguments, "timeout", store.timeout, &Argument::time);
    read_option(arguments, "migrate", store.migrate, &Argument::flag);
}

void redis(ngx_conf_t* cf, MainConf& conf) {
    const Arguments arguments(
        cf, {"mode", "master", "user", "password", "password_file", "db", "prefix", "ttl", "timeout", "ssl_ca",
             "ssl_cert", "ssl_key", "sentinel_user", "sentinel_password", "sentinel_password_file"});
    RedisSettings& tier = conf.settings.redis.emplace();
    tier.addresses = read_addresses(arguments);
    tier.password = read_password(arguments);
    if (const std::optional<Argument> mode = arguments.option("mode")) {
        tier.mode = static_cast<RedisMode>(mode->choice({"ring", "sentinel", "cluster"}));
    }
    read_option(arguments, "user", tier.user, &Argument::text);
    read_option(arguments, "db", tier.db, &Argument::integer, 0, 65535);
    read_option(arguments, "prefix", tier.prefix, &Argument::text);
    read_option(arguments, "ttl", tier.ttl, &Argument::seconds);
    read_option(arguments, "timeout", tier.timeout, &Argument::time);
    read_option(arguments, "ssl_ca", tier.ssl_ca, &Argument::authorities_path);
    read_client_certificate(arguments, tier);
    read_sentinel_options(arguments, tier);
    if (tier.mode == RedisMode::cluster && tier.db != 0) {
        arguments.required("db").refuse("Redis Cluster has only database 0");
    }
    if (!tier.user.empty() && tier.password.empty()) {
        arguments.required("user").refuse("add password= or password_file=");
    }
}

void zone(ngx_conf_t* cf, MainConf& conf) { conf.settings.zone_size = Arguments(cf).first().size(smallest_zone); }

void bloom(ngx_conf_t* cf, MainConf& conf) {
    const Arguments arguments(cf, {"links", "error"});
    if (cf->args->nelts == 2 && !arguments.plain().empty() && arguments.first().is("off")) {
        return;
    }
    arguments.refuse_plain();
    BloomSettings& filter = conf.settings.bloom.emplace();
    filter.links = static_cast<std::uint64_t>(arguments.required("links").integer(1, 100'000'000'000));
    if (const std::optional<Argument> error = arguments.option("error")) {
        const std::string text = error->text();
        const char* end = std::from_chars(text.data(), text.data() + text.size(), filter.error).ptr;
        if (text.empty() || end != text.data() + text.size() || !(filter.error >= 1e-6 && filter.error <= 0.5)) {
            error->refuse("use a fraction from 0.000001 to 0.5");
        }
    }
}

void copy(ngx_conf_t* cf, MainConf& conf) {
    const Arguments arguments(cf, {"max_size"});
    const bool is_on = arguments.first().flag();
    if (arguments.plain().size() > 1) {
        arguments.plain()[1].refuse("give on or off, and the cap as max_size=");
    }
    conf.settings.copy.is_on = is_on;
    if (const std::optional<Argument> size = arguments.option("max_size"); size && is_on) {
        conf.settings.copy.max_size = size->size(std::size_t{16} << 10U);
    } else if (size) {
        size->refuse("a copy that is off has no size");
    }
}

void state_path(ngx_conf_t* cf, MainConf& conf) {
    const Arguments arguments(cf, {"max_size"});
    conf.settings.state_path = arguments.first().data_path();
    if (arguments.plain().size() > 1) {
        arguments.plain()[1].refuse("name one folder, and its cap as max_size=");
    }
    read_option(arguments, "max_size", conf.settings.spool_size, &Argument::size, std::size_t{1024});
}

void admin_key_file(ngx_conf_t* cf, MainConf& conf) {
    conf.settings.admin_keys = Arguments(cf).first().keys_from_file();
}

void poll_interval(ngx_conf_t* cf, MainConf& conf) { conf.settings.poll_interval = Arguments(cf).first().time(); }

void stale(ngx_conf_t* cf, MainConf& conf) {
    const Argument time = Arguments(cf).first();
    conf.settings.stale = time.is("off") ? std::chrono::milliseconds(0) : time.time();
}

void purge(ngx_conf_t* cf, MainConf& conf) {
    const Arguments arguments(cf, {"expired", "idle", "click_log", "change_log", "history"});
    arguments.refuse_plain();
    for (const PurgeOption& option : purge_options) {
        if (const std::optional<Argument> age = arguments.option(option.name)) {
            conf.settings.purge.*option.age =
                option.age == &PurgeAges::change_log ? age->seconds() : age->seconds_or_off().value_or(for_ever);
        }
    }
    if (conf.settings.purge.idle == std::chrono::seconds(0)) {
        arguments.required("idle").refuse("that would delete every link; use a time such as 365d, or off");
    }
}

}  // namespace shortlink::directive
