// Notices a URL in a query or a form whose own `&` was not escaped, which would cut it short. Any thread.
#pragma once

#include <functional>
#include <string_view>

#include "core/net/form.hpp"

namespace shortlink {

// What a parameter that follows an unescaped URL says about where the URL ends.
enum class Follower {
    ends_url,  // The request cannot do without it, so it is not the URL's.
    harmless,  // It is the API's, but the URL might go on after it.
    doubtful,  // It may just as well be a part of the URL.
};

// `encoded` is a query or a URL-encoded form, as it was sent. Refuses it if the URL in the parameter `name` came
// unescaped, and may go on in what follows. Without `judge`, every parameter is doubtful.
Refusal check_url_is_whole(std::string_view encoded, std::string_view name,
                           const std::function<Follower(const FormField&)>& judge = {});

// The same for a body. The parts of a multipart body need no escapes.
Refusal check_posted_url_is_whole(std::string_view content_type, std::string_view body, std::string_view name,
                                  const std::function<Follower(const FormField&)>& judge = {});

}  // namespace shortlink
