// Query strings and HTML form bodies. Any thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/problem.hpp"

namespace shortlink {

struct FormField {
    std::string name;
    std::string value;
};

// Fields in the order sent. A name may repeat.
using Form = std::vector<FormField>;

inline constexpr std::size_t most_form_fields = 1000;

Result<Form> parse_query(std::string_view query);

// Multipart where `content_type` says so, and URL-encoded otherwise.
Result<Form> parse_form(std::string_view content_type, std::string_view body);

// The last field of that name.
std::optional<std::string_view> find_field(const Form& form, std::string_view name);

}  // namespace shortlink
