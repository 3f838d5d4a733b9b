// A lookup that is under way, and the requests that wait for it. Event loop only.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "cache/link_cache.hpp"
#include "core/link/any_case.hpp"
#include "origin/origin.hpp"

namespace shortlink {

// $shortlink_source.
enum class Source { none, memory, copy, redis, store, config };
inline constexpr std::array<std::string_view, 6> source_names{"", "memory", "copy", "redis", "store", "config"};

struct Answer {
    Presence presence;
    Source source = Source::none;
    std::string_view record{};  // Valid only during the call that delivers it.
    bool stale = false;
};

// A member of a ring of waiters, which it can leave at any time without the ring's owner knowing.
class RingLink {
public:
    RingLink() = default;
    RingLink(const RingLink&) = delete;
    RingLink& operator=(const RingLink&) = delete;

    void leave() {
        previous_->next_ = next_;
        next_->previous_ = previous_;
        previous_ = next_ = this;
    }

protected:
    ~RingLink() = default;

private:
    friend class Waiters;
    RingLink* previous_ = this;
    RingLink* next_ = this;
};

// Lives with its request. A lookup never points to a request in any other way, so an abort only has to leave().
class Waiter : public RingLink {
public:
    virtual void on_answer(const Answer& answer) noexcept = 0;

    bool bypasses_memory = false;
    bool ignores_case = false;

protected:
    ~Waiter() = default;
};

class Waiters : private RingLink {
public:
    Waiters() = default;
    Waiters(const Waiters&) = delete;
    Waiters& operator=(const Waiters&) = delete;
    ~Waiters() { leave(); }

    bool empty() const { return next_ == this; }

    void add(Waiter& waiter) {
        waiter.previous_ = previous_;
        waiter.next_ = this;
        previous_->next_ = &waiter;
        previous_ = &waiter;
    }

    void take_all(Waiters& other) {
        while (!other.empty()) {
            add(other.pop());
        }
    }

    void answer_all(const Answer& answer) {
        while (!empty()) {
            pop().on_answer(answer);
        }
    }

private:
    Waiter& pop() {
        auto& first = static_cast<Waiter&>(*next_);
        first.leave();
        return first;
    }
};

struct Lookup {
    HashedKey as_written() const { return {without_any_case_mark(key), hash}; }
    HashedKey for_all_spellings() const { return {all_spellings_key, folded_hash}; }

    void set_fallback(Source source, HashedKey judged_by, Stamped value) {
        fallback = value.record;
        fallback_source = source;
        fallback_as_of = value.as_of;
        fallback_key = judged_by;
    }

    std::string key;  // As the origin is asked: a link_key(), or an any_case_key().
    std::uint64_t hash = 0;
    std::uint64_t folded_hash = 0;
    std::string all_spellings_key;  // Where the caches keep the code's only link. Empty if case matters.
    Instant asked_at;               // When the last request joined.
    bool fills_memory = false;
    bool reading = false;  // The origin's read has begun.
    std::function<void(const LinkRead&)> on_read;
    Waiters waiters;
    // Came after the read began, so its "no" is not good enough for them: the link may be brand new.
    Waiters latecomers;
    // From the copy or Redis, and not known to be outdated. Served as stale if the store fails.
    std::string fallback;
    Source fallback_source = Source::none;
    Position fallback_as_of = 0;
    HashedKey fallback_key{};
};

}  // namespace shortlink
