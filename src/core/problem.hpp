// Expected refusals, as values that carry a code and a cause. Any thread.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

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

struct Problem {
    Error error;
    std::string detail;
    std::string field{};  // The input that is at fault, where there is one.
    std::chrono::seconds retry_after{};
};

// A problem whose detail starts with the field's name: `"title" must be a string`.
Problem field_problem(std::string_view field, std::string_view complaint, Error error = Error::invalid_request);

// Empty when all is well.
using Refusal = std::optional<Problem>;

// A value, or the reason why there is none.
template <typename T>
class [[nodiscard]] Result {
public:
    Result(T value) : state_(std::move(value)) {}
    Result(Problem problem) : state_(std::move(problem)) {}

    explicit operator bool() const { return state_.index() == 0; }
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
    if (!result) {
        return result.problem();
    }
    target = std::move(*result);
    return {};
}

}  // namespace shortlink
