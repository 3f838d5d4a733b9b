// A lookup that is under way, and the requests that wait for it. Event loop only.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/link.hpp"

namespace shortlink {

enum class Source { none, memory, redis, store };

struct Answer {
    enum class Kind { found, absent, unavailable };

    Kind kind;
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
    Lookup(std::string link_key, std::uint64_t key_hash) : key(std::move(link_key)), hash(key_hash) {}

    std::string key;
    std::uint64_t hash;
    Instant asked_at;  // When the last request joined.
    bool fills_memory = false;
    bool reading = false;  // The store's read has begun.
    Waiters waiters;
    // Came after the read began, so its "no" is not good enough for them: the link may be brand new.
    Waiters latecomers;
    // From Redis, and not known to be outdated. Served as stale if the store fails.
    std::string fallback;
    Position fallback_as_of = 0;
};

}  // namespace shortlink
