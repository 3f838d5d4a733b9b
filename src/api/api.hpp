// The API's entry points, one for each kind of location. Each is one blocking call on an API thread.
#pragma once

#include "api/http.hpp"
#include "service/node.hpp"

namespace shortlink {

// How a location speaks.
struct Protocol {
    Response (*serve)(Node&, const Request&);
    // Puts a refusal into this protocol's words. On any thread; the request may lack its body.
    Response (*refuse)(const Request&, const Problem&);
};

extern const Protocol rest_protocol;
extern const Protocol create_protocol;
extern const Protocol yourls_protocol;
extern const Protocol shlink_protocol;

}  // namespace shortlink
