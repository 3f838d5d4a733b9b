#include "api/credentials.hpp"

#include "service/access.hpp"

namespace shortlink {

Result<Caller> identify(Node& node, const Request& request, Needs /*needs*/) {
    const std::string_view authorization = request.header("authorization");
    const bool bearer = equals_ignoring_case(authorization.substr(0, 7), "bearer ");
    return node.access->authenticate(trim(bearer ? authorization.substr(7) : request.header("x-api-key")),
                                     request.client);
}

}  // namespace shortlink
