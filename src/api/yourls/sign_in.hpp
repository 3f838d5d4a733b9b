// The three ways in which a YOURLS client proves who it is. On an API thread.
#pragma once

#include "api/http/http.hpp"
#include "core/net/form.hpp"
#include "service/services.hpp"

namespace shortlink::yourls {

// By a timed signature, a signature, or a user's name and password. Error::missing_key if none of them came.
Result<Caller> sign_in(const Services& services, const Request& request, const Form& parameters);

}  // namespace shortlink::yourls
