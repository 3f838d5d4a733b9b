#include "nginx/directives/shared_zone.hpp"

#include "cache/zone.hpp"
#include "core/base/crypto.hpp"
#include "core/link/record.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "nginx/base/boundary.hpp"
#include "nginx/directives/arguments.hpp"
#include "nginx/worker/huge_pages.hpp"

namespace shortlink {
namespace {

// nginx reuses a zone on its name and size alone, so the name holds all else that its content depends on.
std::string zone_name(const Settings& settings) {
    std::string identity = settings.origin ? "an origin" : settings.store.sqlite_path;
    if (settings.store.mysql) {
        identity = settings.store.mysql->database;
        for (const Address& address : settings.store.mysql->addresses) {
            identity += " " + format_address(address);
        }
    }
    const std::string filter =
        settings.bloom ? concat(settings.bloom->links, " ", std::to_string(settings.bloom->error)) : "";
    return concat("shortlink_", zone_layout, "_", record_format, "_",
                  to_hex(digest({identity, filter, concat(settings.zone_size)})).substr(0, 16));
}

// Also runs under `nginx -t`, and before a reload commits, so it changes nothing in a zone that is in use.
ngx_int_t init_shared_zone(ngx_shm_zone_t* zone, void* previous) noexcept {
    return guarded<ngx_int_t>(zone->shm.log, NGX_ERROR, [&] {
        auto& conf = *static_cast<MainConf*>(zone->data);
        if (previous != nullptr) {
            conf.shared_memory = static_cast<MainConf*>(previous)->shared_memory;
            return NGX_OK;
        }
        // All of the slab in one piece. Fresh pages are zeros, and take no memory until they are touched.
        auto* slab = reinterpret_cast<ngx_slab_pool_t*>(zone->shm.addr);
        const std::size_t size = slab->pfree * ngx_pagesize;
        conf.shared_memory = {static_cast<std::byte*>(checked(ngx_slab_alloc(slab, size))), size};
        prepare_huge_pages(conf.shared_memory);
        Zone(conf.shared_memory, conf.settings, 0).format();
        return NGX_OK;
    });
}

}  // namespace

void add_shared_zone(ngx_conf_t* cf, MainConf& conf) {
    start_crypto();
    ngx_str_t name = to_ngx(pool_text(cf->pool, zone_name(conf.settings)));
    ngx_shm_zone_t* zone = ngx_shared_memory_add(cf, &name, Zone::size_for(conf.settings), &ngx_http_shortlink_module);
    if (zone == nullptr) {
        throw ConfigError("cannot add the shared memory zone");
    }
    zone->init = init_shared_zone;
    zone->data = &conf;
}

}  // namespace shortlink
