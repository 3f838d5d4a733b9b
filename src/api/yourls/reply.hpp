// A reply of the YOURLS API, and its four formats. Any thread.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "api/http/http.hpp"
#include "core/net/form.hpp"

namespace shortlink::yourls {

// Json sorts its keys, but clients take `link_1` to `link_10` in the order in which they come.
using Fields = nlohmann::ordered_json;

struct Answer {
    int status = 200;
    Fields fields = Fields::object();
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
