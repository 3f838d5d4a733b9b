#include "service/resolver.hpp"

#include "redis/value.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_lookups = 16384;

bool may_serve(Trust trust) { return trust == Trust::fresh || trust == Trust::stale; }

}  // namespace

Resolver::Resolver(Node& node)
    : node_(node),
      freshness_(node.zone.freshness()),
      store_(node, [this](Lookup& lookup, const StoreRead& read) { on_store_read(lookup, read); }) {}

std::optional<Answer> Resolver::from_memory(HashedKey key, Instant now) {
    freshness_.prefetch(key.hash);
    const std::optional<Stamped> cached = node_.zone.links().find(key, now, buffer_);
    const Trust trust = cached ? freshness_.judge(key.hash, cached->as_of, now) : Trust::outdated;
    if (!may_serve(trust)) {
        return std::nullopt;
    }
    return Answer{Answer::Kind::found, Source::memory, cached->record, trust == Trust::stale};
}

bool Resolver::look_up(HashedKey key, Waiter& waiter) {
    auto found = lookups_.find(key.text);
    if (found == lookups_.end()) {
        if (lookups_.size() >= most_lookups) {
            return false;
        }
        auto started = std::make_unique<Lookup>(std::string(key.text), key.hash);
        const std::string_view name = started->key;
        found = lookups_.emplace(name, std::move(started)).first;
        node_.zone.counters().set(Gauge::lookup_queue, lookups_.size());
        ask_redis(*found->second);
    }
    Lookup& lookup = *found->second;
    lookup.fills_memory = lookup.fills_memory || !waiter.bypasses_memory;
    (lookup.reading ? lookup.latecomers : lookup.waiters).add(waiter);
    return true;
}

void Resolver::ask_redis(Lookup& lookup) {
    const auto receiver = [this, &lookup](std::string_view bytes) { on_redis_value(lookup, bytes); };
    if (node_.redis == nullptr || !node_.redis->get(lookup.key, receiver)) {
        store_.ask(lookup);
    }
}

void Resolver::on_redis_value(Lookup& lookup, std::string_view bytes) {
    const std::optional<RedisValue> value = decode_redis_value(bytes);
    const bool ours = value && (value->store_id == freshness_.store_id() || freshness_.store_id() == 0);
    const Trust trust = ours ? freshness_.judge(lookup.hash, value->as_of, current_instant()) : Trust::outdated;
    if (may_serve(trust)) {
        fill_memory(lookup, {value->record, value->as_of});
        finish(lookup, {Answer::Kind::found, Source::redis, value->record, trust == Trust::stale});
        return;
    }
    if (trust == Trust::unverified) {
        lookup.fallback = value->record;
        lookup.fallback_as_of = value->as_of;
    }
    store_.ask(lookup);
}

void Resolver::on_store_read(Lookup& lookup, const StoreRead& read) {
    if (read.kind == Answer::Kind::unavailable) {
        const bool has_fallback = !lookup.fallback.empty() && freshness_.judge(lookup.hash, lookup.fallback_as_of,
                                                                               current_instant()) != Trust::outdated;
        finish(lookup,
               has_fallback ? Answer{Answer::Kind::found, Source::redis, lookup.fallback, true} : Answer{read.kind});
        return;
    }
    const Answer answer{read.kind, Source::store, read.record};
    const bool current = read.kind == Answer::Kind::found && !freshness_.is_overtaken(lookup.hash, read.as_of);
    if (current) {
        fill_memory(lookup, {read.record, read.as_of});
        if (node_.redis != nullptr) {
            node_.redis->set(lookup.key, encode_redis_value({freshness_.store_id(), read.as_of, read.record}));
        }
    }
    if (current || lookup.latecomers.empty()) {
        finish(lookup, answer);
        return;
    }
    // A "no", or a link that was edited meanwhile, is true only for those who came before the read began.
    Waiters early;
    early.take_all(lookup.waiters);
    lookup.waiters.take_all(lookup.latecomers);
    store_.ask(lookup);
    early.answer_all(answer);
}

void Resolver::fill_memory(const Lookup& lookup, Stamped value) {
    if (lookup.fills_memory) {
        node_.zone.counters().add(Counter::evictions, node_.zone.links().put({lookup.key, lookup.hash}, value));
    }
}

void Resolver::finish(Lookup& lookup, const Answer& answer) {
    // Out of the table first: an answered request may ask for the same key again, through error_page.
    const auto owner = lookups_.extract(lookup.key);
    node_.zone.counters().set(Gauge::lookup_queue, lookups_.size());
    lookup.waiters.answer_all(answer);
    lookup.latecomers.answer_all(answer);
}

}  // namespace shortlink
