#include "nginx/main_directives.hpp"

#include <algorithm>
#include <charconv>

#include "cache/zone.hpp"
#include "nginx/arguments.hpp"
#include "redis/tls.hpp"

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

std::string read_password(const Arguments& arguments) {
    const std::optional<Argument> password = arguments.option("password");
    const std::optional<Argument> file = arguments.option("password_file");
    if (password && file) {
        file->refuse("give password= or password_file=, not both");
    }
    if (file) {
        return file->secret_from_file();
    }
    return password ? password->text() : "";
}

// The path in ssl_ca=, or nothing.
std::string read_authorities(const Arguments& arguments) {
    const std::optional<Argument> file = arguments.option("ssl_ca");
    if (!file) {
        return {};
    }
    std::string path = file->readable_path();
    try {
        const TlsTrust trust(path);
    } catch (const std::runtime_error&) {
        file->refuse("name a file of PEM certificates");
    }
    return path;
}

// Leaves the default alone where the option is not given.
template <typename Target, typename Read, typename... Bounds>
void read_option(const Arguments& arguments, std::string_view name, Target& target, Read read, Bounds... bounds) {
    if (const std::optional<Argument> option = arguments.option(name)) {
        target = static_cast<Target>(((*option).*read)(bounds...));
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
    const Arguments arguments(cf, {"database", "user", "password", "password_file", "ssl_ca", "connections", "timeout",
                                   "replica", "migrate"});
    MysqlSettings& server = store.mysql.emplace();
    server.addresses = read_addresses(arguments);
    server.database = arguments.required("database").text();
    server.user = arguments.required("user").text();
    server.password = read_password(arguments);
    server.ssl_ca = read_authorities(arguments);
    read_option(arguments, "replica", server.replica, &Argument::address);
    read_option(arguments, "connections", store.connections, &Argument::integer, 1, 64);
    read_option(arguments, "timeout", store.timeout, &Argument::time);
    read_option(arguments, "migrate", store.migrate, &Argument::flag);
}

void redis(ngx_conf_t* cf, MainConf& conf) {
    const Arguments arguments(
        cf, {"mode", "master", "user", "password", "password_file", "db", "prefix", "ttl", "timeout", "ssl_ca"});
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
    tier.ssl_ca = read_authorities(arguments);
    if (tier.mode == RedisMode::sentinel) {
        tier.master = arguments.required("master").text();
    } else if (const std::optional<Argument> master = arguments.option("master")) {
        master->refuse("add mode=sentinel");
    }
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

void state_path(ngx_conf_t* cf, MainConf& conf) {
    const Arguments arguments(cf, {"max_size"});
    conf.settings.state_path = arguments.first().data_path();
    if (arguments.plain().size() > 1) {
        arguments.plain()[1].refuse("name one folder, and its cap as max_size=");
    }
    read_option(arguments, "max_size", conf.settings.spool_size, &Argument::size, std::size_t{1024});
}

void admin_key_file(ngx_conf_t* cf, MainConf& conf) {
    conf.settings.admin_key = Arguments(cf).first().secret_from_file();
}

void poll_interval(ngx_conf_t* cf, MainConf& conf) { conf.settings.poll_interval = Arguments(cf).first().time(); }

void stale(ngx_conf_t* cf, MainConf& conf) {
    const Argument time = Arguments(cf).first();
    conf.settings.stale = time.is("off") ? std::chrono::milliseconds(0) : time.time();
}

void purge(ngx_conf_t* cf, MainConf& conf) {
    const Arguments arguments(cf, {"expired", "idle", "click_log", "change_log"});
    arguments.refuse_plain();
    read_option(arguments, "expired", conf.settings.purge.expired, &Argument::seconds_or_off);
    read_option(arguments, "idle", conf.settings.purge.idle, &Argument::seconds_or_off);
    read_option(arguments, "click_log", conf.settings.purge.click_log, &Argument::seconds_or_off);
    read_option(arguments, "change_log", conf.settings.log_retention, &Argument::seconds);
    if (conf.settings.purge.idle == std::chrono::seconds(0)) {
        arguments.required("idle").refuse("that would delete every link; use a time such as 365d, or off");
    }
}

}  // namespace shortlink::directive
