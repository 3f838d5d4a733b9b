// The two directions of the edges' protocol, behind the same three calls, so that one list of fields serves both.
//
// A number, a time or an enumerator is a varint. A string or a list follows its size, and an optional a 0 or a 1.
#pragma once

#include <algorithm>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/text/bytes.hpp"

namespace shortlink::wire {

// Of a struct: `static void list(auto& io, auto& value)`, which passes its fields to `io`.
template <typename T>
struct Fields;

class Encoder {
public:
    explicit Encoder(std::string_view start) { out_.raw(start); }

    void operator()(const auto&... values) { (put(values), ...); }
    // `last` is the enum's highest value.
    template <typename Enum>
    void choice(Enum value, Enum /*last*/) {
        out_.number(static_cast<std::uint64_t>(value));
    }
    void require(bool /*is_sound*/) {}

    std::string take() { return out_.take(); }

private:
    template <std::integral T>
    void put(const T& value) {
        out_.number(static_cast<std::uint64_t>(value));
    }
    void put(const std::string& text) { out_.text(text); }
    template <typename Rep, typename Period>
    void put(const std::chrono::duration<Rep, Period>& time) {
        put(time.count());
    }
    template <typename Clock, typename Duration>
    void put(const std::chrono::time_point<Clock, Duration>& time) {
        put(time.time_since_epoch());
    }
    template <typename T>
    void put(const std::optional<T>& value) {
        value ? (*this)(true, *value) : put(false);
    }
    template <typename T>
    void put(const std::vector<T>& items) {
        put(items.size());
        for (const T& item : items) {
            put(item);
        }
    }
    template <typename Key, typename T>
    void put(const std::map<Key, T>& items) {
        put(items.size());
        for (const auto& [key, item] : items) {
            (*this)(key, item);
        }
    }
    template <typename T>
    void put(const T& value) {
        Fields<T>::list(*this, value);
    }

    ByteWriter out_;
};

class Decoder {
public:
    // An item of one byte takes far more memory than that, so their number has a limit of its own.
    Decoder(std::string_view bytes, std::size_t most_items) : in_(bytes), items_left_(most_items) {}

    void operator()(auto&... values) { (take(values), ...); }
    template <typename Enum>
    void choice(Enum& value, Enum last) {
        value = static_cast<Enum>(number_up_to(static_cast<std::uint64_t>(last)));
    }
    void require(bool is_sound) { is_sound_ = is_sound_ && is_sound; }

    bool is_whole() const { return is_sound_ && in_.ok() && in_.at_end(); }

private:
    std::uint64_t number_up_to(std::uint64_t most) {
        const std::uint64_t number = in_.number();
        require(number <= most);
        return number <= most ? number : 0;
    }
    std::size_t take_size() {
        const std::size_t size = number_up_to(std::min(items_left_, in_.rest().size()));
        items_left_ -= size;
        return size;
    }

    template <std::integral T>
    void take(T& value) {
        value = static_cast<T>(number_up_to(std::numeric_limits<T>::max()));
    }
    void take(std::string& text) { text = in_.text(); }
    template <typename Rep, typename Period>
    void take(std::chrono::duration<Rep, Period>& time) {
        using Duration = std::chrono::duration<Rep, Period>;
        // No sum of two times can overflow.
        constexpr auto longest = std::chrono::duration_cast<Duration>(std::chrono::microseconds::max() / 4);
        time = Duration(number_up_to(longest.count()));
    }
    template <typename Clock, typename Duration>
    void take(std::chrono::time_point<Clock, Duration>& time) {
        Duration since_epoch{};
        take(since_epoch);
        time = std::chrono::time_point<Clock, Duration>(since_epoch);
    }
    template <typename T>
    void take(std::optional<T>& value) {
        if (number_up_to(1) == 1) {
            take(value.emplace(T{}));
        }
    }
    template <typename T>
    void take(std::vector<T>& items) {
        items.resize(take_size());
        for (T& item : items) {
            take(item);
        }
    }
    template <typename Key, typename T>
    void take(std::map<Key, T>& items) {
        for (std::size_t left = take_size(); left > 0; --left) {
            Key key{};
            take(key);
            take(items[key]);
        }
    }
    template <typename T>
    void take(T& value) {
        Fields<T>::list(*this, value);
    }

    ByteReader in_;
    std::size_t items_left_;
    bool is_sound_ = true;
};

}  // namespace shortlink::wire
