#include "service/resolve/resolver.hpp"

#include "core/link/record.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_lookups = 16384;

}  // namespace

bool Resolver::look_up(HashedKey key, Waiter& waiter) {
    const std::string marked = waiter.ignores_case ? any_case_key(key.text) : std::string();
    const std::string_view asked = waiter.ignores_case ? std::string_view(marked) : key.text;
    auto found = lookups_.find(asked);
    if (found == lookups_.end()) {
        if (lookups_.size() >= most_lookups) {
            return false;
        }
        freshness_.prefetch(key.hash);
        std::unique_ptr<Lookup> started = new_lookup(asked, key.hash);
        const std::string_view name = started->key;
        found = lookups_.emplace(name, std::move(started)).first;
        zone_.counters().set(Gauge::lookup_queue, lookups_.size());
        ask_copy(*found->second);
    }
    Lookup& lookup = *found->second;
    lookup.asked_at = current_instant();
    lookup.fills_memory = lookup.fills_memory || !waiter.bypasses_memory;
    (lookup.reading ? lookup.latecomers : lookup.waiters).add(waiter);
    return true;
}

std::unique_ptr<Lookup> Resolver::new_lookup(std::string_view name, std::uint64_t hash) {
    auto lookup = std::make_unique<Lookup>();
    lookup->key = name;
    lookup->hash = hash;
    lookup->folded_hash = zone_.folded_hash(name);
    if (is_any_case_key(name)) {
        lookup->all_spellings_key = any_case_key(folded_key(without_any_case_mark(name)));
    }
    return lookup;
}

void Resolver::ask_copy(Lookup& lookup) {
    lookup.on_read = [this, &lookup](const LinkRead& read) { on_copy_read(lookup, read); };
    if (copy_ == nullptr || !copy_->ask(lookup)) {
        ask_beyond_copy(lookup);
    }
}

void Resolver::on_copy_read(Lookup& lookup, const LinkRead& read) {
    const HashedKey key = copy_->judged_key(lookup.as_written(), read.record);
    const Trust trust =
        read.presence == Presence::found ? zone_.judge(key, read.as_of, current_instant()) : Trust::outdated;
    if (may_serve(trust)) {
        if (key.hash == lookup.hash) {
            fill_memory(lookup, key, {read.record, read.as_of});
        }
        finish(lookup, {Presence::found, Source::copy, read.record, trust == Trust::stale});
        return;
    }
    if (trust == Trust::unverified) {
        lookup.set_fallback(Source::copy, key, {read.record, read.as_of});
    }
    lookup.reading = false;
    lookup.waiters.take_all(lookup.latecomers);
    ask_beyond_copy(lookup);
}

void Resolver::ask_beyond_copy(Lookup& lookup) {
    lookup.on_read = [this, &lookup](const LinkRead& read) { on_origin_read(lookup, read); };
    ask_redis(lookup, is_any_case_key(lookup.key) ? lookup.for_all_spellings() : lookup.as_written());
}

void Resolver::ask_redis(Lookup& lookup, HashedKey key) {
    // Two pointers, which a std::function holds without an allocation.
    const auto for_all = [this, &lookup](std::string_view bytes) {
        on_redis_value(lookup, lookup.for_all_spellings(), bytes);
    };
    const auto for_one = [this, &lookup](std::string_view bytes) {
        on_redis_value(lookup, lookup.as_written(), bytes);
    };
    const bool in_vain = zone_.filter_lacks(lookup.folded_hash) && freshness_.is_current(current_instant());
    if (redis_ == nullptr || in_vain ||
        !redis_->get(key.text, is_any_case_key(key.text) ? RedisReceiver(for_all) : RedisReceiver(for_one))) {
        origin_.ask(lookup);
    }
}

void Resolver::on_redis_value(Lookup& lookup, HashedKey key, std::string_view bytes) {
    const std::optional<RedisValue> value = decode_redis_value(bytes);
    const Trust trust = value ? judge_redis_value(key, *value) : Trust::outdated;
    if (may_serve(trust)) {
        fill_memory(lookup, key, {value->record, value->as_of});
        finish(lookup, {Presence::found, Source::redis, value->record, trust == Trust::stale});
        return;
    }
    if (trust == Trust::unverified) {
        lookup.set_fallback(Source::redis, key, {value->record, value->as_of});
    }
    if (is_any_case_key(key.text)) {
        ask_redis(lookup, lookup.as_written());
    } else {
        origin_.ask(lookup);
    }
}

Trust Resolver::judge_redis_value(HashedKey key, const RedisValue& value) {
    if (value.store_id != freshness_.store_id()) {
        return Trust::outdated;
    }
    const Trust trust = zone_.judge(key, value.as_of, current_instant());
    return may_serve(trust) && freshness_.doubts(value.as_of) ? Trust::unverified : trust;
}

void Resolver::on_origin_read(Lookup& lookup, const LinkRead& read) {
    if (read.presence == Presence::unknown) {
        const bool has_fallback = !lookup.fallback.empty() && zone_.judge(lookup.fallback_key, lookup.fallback_as_of,
                                                                          current_instant()) != Trust::outdated;
        finish(lookup, has_fallback ? Answer{Presence::found, lookup.fallback_source, lookup.fallback, true}
                                    : Answer{read.presence});
        return;
    }
    const Answer answer{read.presence, Source::store, read.record, read.stale};
    const bool current = read.presence == Presence::found && fill_tiers(lookup, read);
    if (current || lookup.latecomers.empty()) {
        finish(lookup, answer);
        return;
    }
    // A "no", or a link that was edited meanwhile, is true only for those who came before the read began.
    Waiters early;
    early.take_all(lookup.waiters);
    lookup.waiters.take_all(lookup.latecomers);
    origin_.ask(lookup);
    early.answer_all(answer);
}

bool Resolver::fill_tiers(const Lookup& lookup, const LinkRead& read) {
    Record record;
    const bool is_only_spelling =
        is_any_case_key(lookup.key) && decode_record(read.record, record) && !record.code.empty();
    const HashedKey key = is_only_spelling ? lookup.for_all_spellings() : lookup.as_written();
    if (zone_.is_overtaken(key, read.as_of)) {
        return false;
    }
    fill_memory(lookup, key, {read.record, read.as_of});
    if (redis_ != nullptr && !read.stale) {
        const std::string value = encode_redis_value({freshness_.store_id(), read.as_of, read.record});
        redis_->set(key.text, value);
        // A node that starts later can trust only this copy.
        if (is_only_spelling) {
            redis_->set(link_key(space_of(lookup.as_written().text), record.code), value);
        }
    }
    return true;
}

void Resolver::fill_memory(const Lookup& lookup, HashedKey key, Stamped value) {
    if (lookup.fills_memory) {
        memory_.fill(key, value);
    }
}

void Resolver::finish(Lookup& lookup, const Answer& answer) {
    // Out of the table first: an answered request may ask for the same key again, through error_page.
    const auto owner = lookups_.extract(lookup.key);
    zone_.counters().set(Gauge::lookup_queue, lookups_.size());
    lookup.waiters.answer_all(answer);
    lookup.latecomers.answer_all(answer);
}

}  // namespace shortlink
