#include "service/resolver.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_lookups = 16384;

bool may_serve(Trust trust) { return trust == Trust::fresh || trust == Trust::stale; }

}  // namespace

Resolver::Resolver(Node& node)
    : node_(node),
      freshness_(node.zone.freshness()),
      links_(node),
      store_(node, node.settings.store.connections, std::bind_front(&LinkReader::read, &links_),
             std::bind_front(&Resolver::on_store_read, this)),
      unlikely_(node, 1, std::bind_front(&LinkReader::read_unlikely, &links_),
                std::bind_front(&Resolver::on_store_read, this)) {}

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
    lookup.asked_at = current_instant();
    lookup.fills_memory = lookup.fills_memory || !waiter.bypasses_memory;
    (lookup.reading ? lookup.latecomers : lookup.waiters).add(waiter);
    return true;
}

void Resolver::ask_redis(Lookup& lookup) {
    const auto receiver = [this, &lookup](std::string_view bytes) { on_redis_value(lookup, bytes); };
    const bool in_vain = node_.zone.filter_lacks(lookup.hash) && freshness_.is_current(current_instant());
    if (node_.redis == nullptr || in_vain || !node_.redis->get(lookup.key, receiver)) {
        ask_store(lookup);
    }
}

void Resolver::on_redis_value(Lookup& lookup, std::string_view bytes) {
    const std::optional<RedisValue> value = decode_redis_value(bytes);
    const Trust trust = value ? judge_redis_value(lookup, *value) : Trust::outdated;
    if (may_serve(trust)) {
        fill_memory(lookup, {value->record, value->as_of});
        finish(lookup, {Answer::Kind::found, Source::redis, value->record, trust == Trust::stale});
        return;
    }
    if (trust == Trust::unverified) {
        lookup.fallback = value->record;
        lookup.fallback_as_of = value->as_of;
    }
    ask_store(lookup);
}

Trust Resolver::judge_redis_value(const Lookup& lookup, const RedisValue& value) {
    if (value.store_id != freshness_.store_id() && freshness_.store_id() != 0) {
        return Trust::outdated;
    }
    const Trust trust = freshness_.judge(lookup.hash, value.as_of, current_instant());
    return may_serve(trust) && freshness_.doubts(value.as_of) ? Trust::unverified : trust;
}

void Resolver::ask_store(Lookup& lookup) { (node_.zone.filter_lacks(lookup.hash) ? unlikely_ : store_).ask(lookup); }

void Resolver::on_store_read(Lookup& lookup, const StoreRead& read) {
    if (read.kind == Answer::Kind::unavailable) {
        const bool has_fallback = !lookup.fallback.empty() && freshness_.judge(lookup.hash, lookup.fallback_as_of,
                                                                               current_instant()) != Trust::outdated;
        finish(lookup,
               has_fallback ? Answer{Answer::Kind::found, Source::redis, lookup.fallback, true} : Answer{read.kind});
        return;
    }
    const Answer answer{read.kind, Source::store, read.record, read.stale};
    const bool current = read.kind == Answer::Kind::found && !freshness_.is_overtaken(lookup.hash, read.as_of);
    if (current) {
        fill_memory(lookup, {read.record, read.as_of});
        if (node_.redis != nullptr && !read.stale) {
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
    ask_store(lookup);
    early.answer_all(answer);
}

void Resolver::fill_memory(const Lookup& lookup, Stamped value) {
    // Before the node has joined the log, it cannot tell which database a record is from.
    if (lookup.fills_memory && freshness_.cursor() != 0) {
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
