// A reply of the YOURLS API, and its four formats. Any thread.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "api/http.hpp"
#include "core/form.hpp"

namespace shortlink::yourls {

struct Field;
// Not Json, which sorts its keys: clients take `link_1` to `link_10` in the order in which they come.
using Fields = std::vector<Field>;

struct Field {
    std::string name;
    std::variant<std::string, std::int64_t, Fields> value;
};

struct Answer {
    int status = 200;
    Fields fields{};
    std::string simple{};  // The whole body with format=simple.
    std::string cause{};   // Of an error, for the log.
};

// An error with nothing more to it than a message.
Answer failure(int status, const std::string& message);

// A JSONP callback may only be a dotted name, since the browser runs it.
bool has_sound_callback(const Form& parameters);

// In the format that `parameters` ask for.
Response render(Answer answer, const Form& parameters);

}  // namespace shortlink::yourls
