// What a worker has read about keys and users, kept until the next change to any of them. Any thread.
// Absence is never kept, so a key works on every node as soon as it is made.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "cache/freshness.hpp"

namespace shortlink {

template <typename Value>
class AccessCache {
public:
    explicit AccessCache(const Freshness& freshness) : freshness_(freshness) {}

    // Null also while the log is not being followed, since a revocation could have been missed.
    std::shared_ptr<const Value> find(const std::string& key) {
        const bool current = freshness_.is_current(current_instant());
        const std::lock_guard lock(mutex_);
        const auto found = values_.find(key);
        return current && version_ == freshness_.access_version() && found != values_.end() ? found->second : nullptr;
    }

    // Calls `read`, which returns an optional Value, and keeps what it finds.
    template <typename Read>
    std::shared_ptr<const Value> fill(const std::string& key, Read read) {
        const Position version = freshness_.access_version();
        std::optional<Value> value = read();
        if (!value) {
            return nullptr;
        }
        auto shared = std::make_shared<const Value>(std::move(*value));
        const std::lock_guard lock(mutex_);
        if (version > version_ || values_.size() >= most_values) {
            values_.clear();
            version_ = std::max(version, version_);
        }
        if (version == version_) {
            values_[key] = shared;
        }
        return shared;
    }

    template <typename Read>
    std::shared_ptr<const Value> find_or_fill(const std::string& key, Read read) {
        const std::shared_ptr<const Value> found = find(key);
        return found ? found : fill(key, read);
    }

private:
    static constexpr std::size_t most_values = 20'000;

    const Freshness& freshness_;
    std::mutex mutex_;
    Position version_ = 0;
    std::unordered_map<std::string, std::shared_ptr<const Value>> values_;
};

}  // namespace shortlink
