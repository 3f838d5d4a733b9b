#include "node/store_parts.hpp"

#include <algorithm>

#include "service/access/permission.hpp"
#include "service/upkeep/folder.hpp"
#include "service/upkeep/housekeeping.hpp"
#include "service/upkeep/index_keeper.hpp"
#include "service/upkeep/purge.hpp"
#include "service/upkeep/store_watch.hpp"

namespace shortlink {
namespace {

// API threads mostly wait for a shared commit, so the number that one caller gets is their largest group of single
// creates.
constexpr Lane::Limits api_limits{
    .threads = 80, .capacity = 4096, .yields = true, .threads_of_party = 64, .capacity_of_party = 3072};

// They leave one connection to the short calls, and a user leaves one thread to the other users.
Lane::Limits bulk_limits(const StoreSettings& store) {
    const std::size_t threads = std::max<std::size_t>(store.connections, 3) - 1;
    return {.threads = threads,
            .capacity = 1024,
            .yields = true,
            .threads_of_party = threads - 1,
            .capacity_of_party = 256};
}

Store::Hooks store_hooks_for(Zone& zone, StateFile& state) {
    const Freshness& freshness = zone.freshness();
    const auto seen = [&freshness] {
        const std::uint64_t store_id = freshness.store_id();
        return LogHead{freshness.head(), store_id};
    };
    // Test::Nginx clears the state path along with the store before it reloads, and that asks for a new store.
    const auto had_file = [&] { return freshness.cursor() != 0 && state.recall_log().store_id != 0; };
    return with_reporting({.is_down = [&freshness] { return freshness.store_is_down(); },
                           .servers = {seen, std::bind_front(&StateFile::recall_server, &state),
                                       std::bind_front(&StateFile::save_server, &state), &zone.server_choice()},
                           .had_file = had_file},
                          zone);
}

}  // namespace

StoreParts::StoreParts(const Settings& settings, Zone& zone, Threads& threads, StateFile& state, Committer::Hooks hooks)
    : store(settings.store, store_hooks_for(zone, state)),
      index(settings),
      committer(store, zone, std::move(hooks)),
      retention(settings, zone, store, committer),
      codes(store),
      authenticator(settings.admin_keys, store, zone),
      passwords(authenticator, store, zone),
      single_sign_on(store, committer, authenticator, zone),
      origin(store, zone, std::bind_front(&Committer::commit, &committer),
             std::bind_front(&StoreParts::user_of_key, this)),
      webhooks(store, zone, threads),
      backups(settings, store, zone.freshness(), threads),
      api_lane(threads, "sl-api", api_limits,
               [&zone](std::size_t depth) { zone.counters().set(Gauge::api_queue, depth); }),
      bulk_lane(threads, "sl-bulk", bulk_limits(settings.store)),
      settings_(settings),
      zone_(zone),
      threads_(threads) {}

void StoreParts::start() {
    committer.start(threads_);
    retention.start(threads_);
    webhooks.start();
    start_write_watch(store, zone_, threads_);
    start_housekeeping(settings_, retention, store, threads_);
    start_folder(store, threads_, [this] { return retention.leads() && !zone_.freshness().store_is_down(); });
    if (settings_.serves_api) {
        start_index_keeper(index, store, zone_.freshness(), threads_);
    } else {
        index.remove_files();
    }
    start_purge(settings_.purge, {store, committer, retention, zone_.freshness(), threads_});
}

void StoreParts::stop() {
    committer.stop();
    webhooks.stop();
    backups.stop();
    api_lane.close();
    bulk_lane.close();
}

Result<std::string> StoreParts::user_of_key(std::string_view key, std::string_view client) {
    const Result<Caller> caller = authenticator.authenticate(key, client);
    if (Refusal refusal = caller.ok() ? authorize(*caller, Needs::read) : caller.problem()) {
        return *refusal;
    }
    return caller->name;
}

}  // namespace shortlink
