// Checks the parameters of a query, and reads their values, for all the APIs. Any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/net/form.hpp"

namespace shortlink {

// Every route takes it, and has its scope in that namespace by the time it runs.
inline constexpr std::string_view namespace_parameter = "namespace";

// Refuses a name that is not `known` with `complaint`, and a value that is not plain text. Drops empty values.
Result<Form> check_query(Form query, std::span<const std::string_view> known, std::string_view complaint);

// A parameter with an empty value counts as not sent.
void drop_empty_values(Form& query);

// Empty if it was not sent.
std::string text_parameter(const Form& query, std::string_view name);
std::optional<std::string> optional_parameter(const Form& query, std::string_view name);

Result<std::int64_t> integer_parameter(const Form& query, std::string_view name, std::int64_t fallback,
                                       std::int64_t least, std::int64_t most);

// Takes true, false, 1 and 0.
Result<bool> boolean_parameter(const Form& query, std::string_view name, bool fallback);

// For a change that would lock its caller out. Refuses it unless `force` is true. `reason` is a literal.
Refusal check_forced(std::string_view sent_query, std::string_view danger, std::string_view reason);

}  // namespace shortlink
