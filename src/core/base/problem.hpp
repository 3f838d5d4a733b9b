// Expected refusals, as values that carry a code and a cause. Any thread.
#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace shortlink {

enum class Error {
    invalid_url,
    invalid_code,
    invalid_request,
    missing_key,
    wrong_key,
    blocked,
    forbidden,
    not_found,
    method_not_allowed,
    code_taken,
    conflict,
    gone,
    out_of_date,
    too_large,
    too_many_requests,
    internal,
    unavailable,
};

// How an Error appears on the wire.
struct ErrorText {
    int status;
    std::string_view name;
    std::string_view title;
};

ErrorText describe(Error error);

// A cause in a form that a program can put into any language. docs/reasons.md lists the names, which never change.
struct Reason {
    struct Value {
        Value(std::string_view value_name, std::string_view text) : name(value_name), content(std::string(text)) {}
        Value(std::string_view value_name, std::integral auto number)
            : name(value_name), content(static_cast<std::int64_t>(number)) {}

        std::string_view name;  // A literal.
        std::variant<std::string, std::int64_t> content;
    };

    std::string_view name{};  // A literal. Empty where there is none.
    std::vector<Value> values{};
};

struct Problem {
    Error error;
    std::string detail;
    std::string field{};  // The input that is at fault, where there is one.
    std::chrono::seconds retry_after{};
    Reason reason{};

    // As in `field_problem("title", "is too long").because("too_long", {{"limit", 2000}})`.
    Problem because(std::string_view name, std::vector<Reason::Value> values = {}) &&;
};

// A problem whose detail starts with the field's name: `"title" must be a string`.
Problem field_problem(std::string_view field, std::string_view complaint, Error error = Error::invalid_request);

// Empty when all is well.
using Refusal = std::optional<Problem>;

// A value, or the reason why there is none. It has no conversion to bool, since a Refusal is true for a failure.
template <typename T>
class [[nodiscard]] Result {
public:
    Result(T value) : state_(std::move(value)) {}
    Result(Problem problem) : state_(std::move(problem)) {}

    bool ok() const { return state_.index() == 0; }
    T& operator*() { return std::get<0>(state_); }
    const T& operator*() const { return std::get<0>(state_); }
    T* operator->() { return &**this; }
    const T* operator->() const { return &**this; }
    const Problem& problem() const { return std::get<1>(state_); }

private:
    std::variant<T, Problem> state_;
};

// Moves a result's value into `target`, or hands on its problem.
template <typename Target, typename T>
[[nodiscard]] Refusal assign(Target& target, Result<T> result) {
    if (!result.ok()) {
        return result.problem();
    }
    target = std::move(*result);
    return {};
}

}  // namespace shortlink
