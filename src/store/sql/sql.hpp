// A statement with its values kept apart from its text, and the rows that come back. Any thread.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/time.hpp"

namespace shortlink {

// Bytes for a `{bytes}` or `{blob}` column. Other strings are text.
struct Blob {
    std::string_view bytes;
};

inline std::vector<Blob> as_blobs(std::span<const std::string> values) {
    std::vector<Blob> blobs;
    for (const std::string& value : values) {
        blobs.push_back({value});
    }
    return blobs;
}

// Keeps an `IN (...)` list short. Never calls `work` with an empty chunk.
template <typename T, typename Work>
void for_each_chunk(std::span<T> items, std::size_t size, Work work) {
    for (; !items.empty(); items = items.subspan(size)) {
        size = std::min(size, items.size());
        work(items.first(size));
    }
}

// Stores an empty string or a zero as NULL, which Row reads back as the same.
template <typename T>
std::optional<T> or_null(const T& value) {
    return value == T() ? std::nullopt : std::optional(value);
}

class Sql {
public:
    struct Value {
        enum class Kind { null, integer, text, blob };
        Kind kind = Kind::null;
        std::int64_t integer = 0;
        std::string bytes{};

        bool operator==(const Value&) const = default;
    };

    Sql() = default;

    // Every `?` in the text takes the next value. What users wrote goes into values, never into the text.
    template <typename... Values>
    explicit Sql(std::string_view text, const Values&... values) {
        add(text, values...);
    }

    template <typename... Values>
    Sql& add(std::string_view text, const Values&... values) {
        text_ += text;
        (bind(values), ...);
        return *this;
    }

    Sql& add_sql(const Sql& more) {
        text_ += more.text_;
        values_.insert(values_.end(), more.values_.begin(), more.values_.end());
        value_bytes_ += more.value_bytes_;
        return *this;
    }

    Sql& add_value(std::string_view text, Value value) {
        text_ += text;
        value_bytes_ += value.bytes.size();
        values_.push_back(std::move(value));
        return *this;
    }

    // `(?,?,?)`. The range must not be empty.
    template <typename Range>
    Sql& add_list(const Range& values) {
        std::string_view lead = "(?";
        for (const auto& value : values) {
            add(std::exchange(lead, ",?"), value);
        }
        return add(")");
    }

    // `(?,?,?)`, from values of different types.
    template <typename First, typename... Rest>
    Sql& add_row(const First& first, const Rest&... rest) {
        add("(?", first);
        (add(",?", rest), ...);
        return add(")");
    }

    const std::string& text() const { return text_; }
    const std::vector<Value>& values() const { return values_; }
    std::vector<Value> take_values() && { return std::move(values_); }
    std::size_t value_bytes() const { return value_bytes_; }

private:
    void bind(std::integral auto value) { values_.push_back({Value::Kind::integer, static_cast<std::int64_t>(value)}); }
    void bind(Time value) { bind(to_unix(value)); }
    void bind(PreciseTime value) { bind(value.time_since_epoch().count()); }
    void bind(std::string_view value) { bind_bytes(Value::Kind::text, value); }
    void bind(Blob value) { bind_bytes(Value::Kind::blob, value.bytes); }
    void bind(std::nullopt_t /*null*/) { values_.emplace_back(); }

    template <typename T>
    void bind(const std::optional<T>& value) {
        value ? bind(*value) : bind(std::nullopt);
    }

    void bind_bytes(Value::Kind kind, std::string_view bytes) {
        values_.push_back({kind, 0, std::string(bytes)});
        value_bytes_ += bytes.size();
    }

    std::string text_;
    std::vector<Value> values_;
    std::size_t value_bytes_ = 0;
};

// One result row, whose columns are taken in order. NULL reads as empty or zero.
class Row {
public:
    explicit Row(std::vector<std::string> columns) : columns_(std::move(columns)) {}

    std::string text() { return std::move(columns_.at(next_++)); }
    std::optional<std::int64_t> optional_integer();
    std::int64_t integer() { return optional_integer().value_or(0); }
    std::uint64_t natural() { return static_cast<std::uint64_t>(integer()); }
    std::optional<Time> optional_time();
    Time time() { return from_unix(integer()); }
    PreciseTime precise_time() { return PreciseTime(std::chrono::microseconds(integer())); }

    // Whether a column that was taken as a number held something else, which SQLite allows. It read as NULL.
    bool is_misread() const { return is_misread_; }

private:
    std::vector<std::string> columns_;
    std::size_t next_ = 0;
    bool is_misread_ = false;
};

using Rows = std::vector<Row>;

}  // namespace shortlink
